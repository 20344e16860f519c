// What both kinds of .wlt file share: structs to and from a tree of values, and that tree to and from bytes.
#pragma once

#include <nlohmann/json.hpp>

#include "app/files/saved_message.h"
#include "app/files/trace_fields.h"
#include "app/files/trace_file.h"
#include "app/files/trace_validation.h"
#include "sim/core/error.h"

namespace warploom::app::codec {

using Json = nlohmann::json;

enum class Format : uint32_t { runs = 1, program = 2 };

std::string pack(const Json& root, Format format, Packing packing = Packing::quick);
// Throws InputError if the bytes are cut, damaged or of another format.
Json unpack(std::string_view bytes, Format format, uint64_t most_bytes);
// Whether a file starts as one of that format does.
bool has_format(const os::Path& path, Format format);

// Puts the file's name before whatever goes wrong in reading it.
template <typename Read>
auto open(const std::string& name, Read read) try {
  return read();
} catch (const InputError& error) {
  refuse("trace.cannot_open"_id, {{"file", name}, {"problem", error.message}});
} catch (const Json::exception& error) {
  refuse("trace.damaged"_id, {{"file", name}, {"text", error.what()}});
} catch (const std::out_of_range&) {
  refuse("trace.lacks_code"_id, {{"file", name}});
}

template <typename T, template <typename...> typename Template>
constexpr bool kIs = false;
template <template <typename...> typename Template, typename... Arguments>
constexpr bool kIs<Template<Arguments...>, Template> = true;

inline std::string name_of_parts(const char* field) { return std::string(field) + "_parts"; }

// Runs share their code, so it is kept once and referred to by number.
class Writer {
 public:
  template <typename T>
  Json write(const T& value) {
    if constexpr (std::is_same_v<T, FindingKind>) {
      return name_of(value);
    } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, std::string>) {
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
      const auto field = [&](const char* name, const auto& member) { write_field(object, name, member); };
      for_fields(field, const_cast<T&>(value));
      return object;
    }
  }

  Json codes = Json::array();

 private:
  template <typename T>
  void write_field(Json& object, const char* name, const T& member) {
    object[name] = write(member);
  }

  static void write_field(Json& object, const char* name, const Message& message) {
    object[name] = message.english();
    object[name_of_parts(name)] = parts_of(message);
  }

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
  void read(const Json& json, T& value) {
    if constexpr (std::is_same_v<T, FindingKind>) {
      const std::optional<FindingKind> kind = finding_kind_named(json.get<std::string>());
      require_sense(kind.has_value(), "trace.its_findings"_id);
      value = *kind;
    } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<T, std::string>) {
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
      const auto field = [&](const char* name, auto& member) { read_field(json, name, member); };
      for_fields(field, value);
    }
  }

  std::vector<std::shared_ptr<const Code>> codes;

 private:
  template <typename T>
  void read_field(const Json& object, const char* name, T& member) {
    if (const auto found = object.find(name); found != object.end() && !found->is_null()) read(*found, member);
  }

  void read_field(const Json& object, const char* name, Message& message) {
    std::string english;
    read_field(object, name, english);
    const auto parts = object.find(name_of_parts(name));
    const Json none;
    message = messages_.read(english, parts == object.end() ? none : *parts);
  }

  template <typename T>
  void read_list(const Json& json, std::vector<T>& items) {
    if constexpr (kIsBulk<T>) {
      items.resize(json.get_binary().size() / sizeof(T));
      if (!items.empty())
        std::memcpy(static_cast<void*>(items.data()), json.get_binary().data(), items.size() * sizeof(T));
    } else {
      for (const Json& item : json) read(item, items.emplace_back());
    }
  }

  MessageReader messages_;
};

}  // namespace warploom::app::codec
