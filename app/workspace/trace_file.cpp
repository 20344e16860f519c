#include "app/workspace/trace_file.h"

#include <libdeflate.h>
#include <zstd.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/workspace/trace_fields.h"
#include "app/workspace/trace_validation.h"
#include "sim/core/bytes.h"
#include "sim/core/error.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

using Json = nlohmann::json;

constexpr uint32_t kFormat = 1;
constexpr std::array<char, 8> kMagic{'W', 'A', 'R', 'P', 'L', 'O', 'O', 'M'};
constexpr int kDeepestNesting = 32;

struct Header {
  std::array<char, 8> magic;
  uint32_t format;
  uint32_t crc32;  // of all that follows the header
  uint64_t unpacked_bytes;
};

template <typename T, template <typename...> typename Template>
constexpr bool kIs = false;
template <template <typename...> typename Template, typename... Arguments>
constexpr bool kIs<Template<Arguments...>, Template> = true;

// Runs share their code, so it is kept once and referred to by number.
class Writer {
 public:
  template <typename T>
  Json write(const T& value) {
    if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, std::string>) {
      return value;
    } else if constexpr (std::is_same_v<T, std::shared_ptr<const Code>>) {
      const auto [entry, is_new] = numbers_.try_emplace(value->key + value->ptx + value->tile_ir, codes.size());
      if (is_new) codes.push_back(write(*value));
      return entry->second;
    } else if constexpr (kIs<T, std::optional> || kIs<T, std::shared_ptr>) {
      return value ? write(*value) : Json();
    } else if constexpr (kIs<T, std::vector>) {
      return write_list(value);
    } else if constexpr (kIs<T, std::map>) {
      Json object = Json::object();
      for (const auto& [key, item] : value) object[key] = write(item);
      return object;
    } else {
      Json object = Json::object();
      const auto field = [&](const char* name, const auto& member) { object[name] = write(member); };
      for_fields(field, const_cast<T&>(value));
      return object;
    }
  }

  Json codes = Json::array();

 private:
  template <typename T>
  Json write_list(const std::vector<T>& items) {
    if constexpr (kIsBulk<T>) {
      const auto* bytes = reinterpret_cast<const uint8_t*>(items.data());
      return Json::binary({bytes, bytes + items.size() * sizeof(T)});
    } else {
      Json list = Json::array();
      for (const T& item : items) list.push_back(write(item));
      return list;
    }
  }

  std::map<std::string, size_t> numbers_;
};

class Reader {
 public:
  template <typename T>
  void read(const Json& json, T& value) const {
    if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, std::string>) {
      json.get_to(value);
    } else if constexpr (std::is_same_v<T, std::shared_ptr<const Code>>) {
      value = codes.at(json.get<size_t>());
    } else if constexpr (std::is_same_v<T, std::shared_ptr<const Side>>) {
      Side side{.is_recorded = true};
      read(json, side);
      validate(side);
      value = std::make_shared<const Side>(std::move(side));
    } else if constexpr (kIs<T, std::optional>) {
      read(json, value.emplace());
    } else if constexpr (kIs<T, std::vector>) {
      read_list(json, value);
    } else if constexpr (kIs<T, std::map>) {
      for (const auto& [key, item] : json.get_ref<const Json::object_t&>()) read(item, value[key]);
    } else {
      const auto field = [&](const char* name, auto& member) {
        if (const auto found = json.find(name); found != json.end() && !found->is_null()) read(*found, member);
      };
      for_fields(field, value);
    }
  }

  std::vector<std::shared_ptr<const Code>> codes;

 private:
  template <typename T>
  void read_list(const Json& json, std::vector<T>& items) const {
    if constexpr (kIsBulk<T>) {
      items.resize(json.get_binary().size() / sizeof(T));
      if (!items.empty())
        std::memcpy(static_cast<void*>(items.data()), json.get_binary().data(), items.size() * sizeof(T));
    } else {
      for (const Json& item : json) read(item, items.emplace_back());
    }
  }
};

// The library's reader recurses once for each level, so the depth is bounded first.
class DepthCheck : public nlohmann::detail::json_sax_acceptor<Json> {
 public:
  bool start_object(size_t /*size*/) { return ++depth_ < kDeepestNesting; }
  bool start_array(size_t /*size*/) { return ++depth_ < kDeepestNesting; }
  bool end_object() { return --depth_ >= 0; }
  bool end_array() { return --depth_ >= 0; }

 private:
  int depth_ = 0;
};

std::string decompress(std::string_view bytes, uint64_t most_bytes) {
  if (!bytes.starts_with(std::string_view(kMagic.data(), kMagic.size()).substr(0, bytes.size())))
    refuse("it is not a Warploom trace");
  if (bytes.size() < sizeof(Header)) refuse("it is cut short");
  const auto header = read_as<Header>(bytes.data());
  bytes.remove_prefix(sizeof(Header));
  if (header.format != kFormat)
    refuse("its format is {}, and this Warploom reads {}. If a newer Warploom made it, update this one", header.format,
           kFormat);
  if (header.crc32 != libdeflate_crc32(0, bytes.data(), bytes.size()))
    refuse("it is cut short or damaged: its checksum does not match");
  if (header.unpacked_bytes != ZSTD_getFrameContentSize(bytes.data(), bytes.size()))
    refuse("it is damaged: its sizes do not match");
  if (header.unpacked_bytes > most_bytes) {
    refuse("it unpacks to {} MiB, and the limit is {}. --max-trace raises it",
           with_commas(divide_up(header.unpacked_bytes, 1 << 20)), with_commas(most_bytes >> 20));
  }
  std::string unpacked(header.unpacked_bytes, '\0');
  if (ZSTD_decompress(unpacked.data(), unpacked.size(), bytes.data(), bytes.size()) != unpacked.size())
    refuse("it is damaged: it does not unpack");
  return unpacked;
}

std::vector<Run> read_runs(const std::string& unpacked) {
  DepthCheck depth;
  if (!Json::sax_parse(unpacked, &depth, Json::input_format_t::msgpack))
    refuse("it is damaged: its contents cannot be read");
  const Json root = Json::from_msgpack(unpacked);
  Reader reader;
  for (const Json& saved : root.at("codes")) {
    auto code = std::make_shared<Code>();
    reader.read(saved, *code);
    code->read();
    reader.codes.push_back(std::move(code));
  }
  Scenario saved;
  std::vector<Run> runs;
  reader.read(root.at("scenario"), saved);
  reader.read(root.at("runs"), runs);
  if (runs.empty()) refuse("it holds no run");
  const std::shared_ptr<const Scenario> scenario = with_edits(saved, {});
  for (Run& run : runs) {
    run.scenario = scenario;
    validate(run);
  }
  return runs;
}

}  // namespace

std::string pack_runs(const std::vector<Run>& runs) {
  Writer writer;
  Json root{{"scenario", writer.write(*runs.front().scenario)}, {"runs", writer.write(runs)}};
  root["codes"] = std::move(writer.codes);
  const std::vector<uint8_t> unpacked = Json::to_msgpack(root);
  std::string bytes(sizeof(Header) + ZSTD_compressBound(unpacked.size()), '\0');
  char* body = &bytes[sizeof(Header)];
  const size_t size = ZSTD_compress(body, bytes.size() - sizeof(Header), unpacked.data(), unpacked.size(), 9);
  if (ZSTD_isError(size) != 0) throw std::runtime_error(ZSTD_getErrorName(size));
  write_as(bytes.data(), Header{kMagic, kFormat, libdeflate_crc32(0, body, size), unpacked.size()});
  bytes.resize(sizeof(Header) + size);
  return bytes;
}

std::vector<Run> unpack_runs(const std::string& name, std::string_view bytes, uint64_t most_bytes) try {
  return read_runs(decompress(bytes, most_bytes));
} catch (const InputError& error) {
  refuse("cannot open {}: {}", name, error.what());
} catch (const Json::exception& error) {
  refuse("cannot open {}: it is damaged ({})", name, error.what());
} catch (const std::out_of_range&) {
  refuse("cannot open {}: it is damaged (it refers to code that it lacks)", name);
}

void save_runs(const host::Path& path, const std::vector<Run>& runs) { host::write_file(path, pack_runs(runs)); }

std::vector<Run> load_runs(const host::Path& path, uint64_t most_bytes) {
  return unpack_runs(path.string(), host::read_file(path, std::max(most_bytes, kLargestTrace)), most_bytes);
}

bool is_trace_file(const host::Path& path) { return lower_case(path.extension().string()) == ".wlt"; }

host::Path recording_path(const host::Path& scenario) { return host::Path(scenario).replace_extension(".wlt"); }

void add_recording(Run& run, const std::vector<Run>& recorded) {
  const auto take = [](Sides& sides, const Sides& saved) {
    if (!sides.measured && sides.fingerprint == saved.fingerprint) sides.measured = saved.measured;
  };
  for (const Run& saved : recorded) {
    take(run.main, saved.main);
    if (run.twin && saved.twin) take(*run.twin, *saved.twin);
    const Sides* saved_tiles = saved.twin ? &*saved.twin : &saved.main;
    const bool has_no_choices =
        std::ranges::all_of(run.choices, [](const TileChoice& it) { return !it.problem.empty(); });
    if (has_no_choices && !saved.choices.empty() && run.tiles() != nullptr &&
        run.tiles()->fingerprint == saved_tiles->fingerprint)
      run.choices = saved.choices;
    if (run.beneath && saved.beneath) take(*run.beneath, *saved.beneath);
  }
}

}  // namespace warploom::app
