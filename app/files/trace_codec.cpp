#include "app/files/trace_codec.h"

#include <libdeflate.h>
#include <zstd.h>

#include <fstream>

#include "sim/core/bytes.h"

namespace warploom::app::codec {
namespace {

constexpr std::array<char, 8> kMagic{'W', 'A', 'R', 'P', 'L', 'O', 'O', 'M'};
constexpr int kDeepestNesting = 32;

struct Header {
  std::array<char, 8> magic;
  Format format;
  uint32_t crc32;  // of all that follows the header
  uint64_t unpacked_bytes;
};

// The library's reader recurses once for each level, so the depth is bounded first.
class DepthCheck : public nlohmann::detail::json_sax_acceptor<Json> {
 public:
  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): the parser is a template, and calls these by name
  bool start_object(size_t /*size*/) { return ++depth_ < kDeepestNesting; }
  bool start_array(size_t /*size*/) { return ++depth_ < kDeepestNesting; }
  bool end_object() { return --depth_ >= 0; }
  bool end_array() { return --depth_ >= 0; }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

 private:
  int depth_ = 0;
};

std::string decompress(std::string_view bytes, Format format, uint64_t most_bytes) {
  if (!bytes.starts_with(std::string_view(kMagic.data(), kMagic.size()).substr(0, bytes.size())))
    refuse("trace.not_one"_id);
  if (bytes.size() < sizeof(Header)) refuse("trace.cut"_id);
  const auto header = read_as<Header>(bytes.data());
  bytes.remove_prefix(sizeof(Header));
  if (header.format == Format::program && format == Format::runs) refuse("trace.is_program"_id);
  if (header.format == Format::runs && format == Format::program) refuse("trace.is_scenario"_id);
  if (header.format != format) refuse("trace.too_new"_id, {{"format", uint32_t(header.format)}});
  if (header.crc32 != libdeflate_crc32(0, bytes.data(), bytes.size())) refuse("trace.checksum"_id);
  if (header.unpacked_bytes != ZSTD_getFrameContentSize(bytes.data(), bytes.size())) refuse("trace.sizes"_id);
  if (header.unpacked_bytes > most_bytes) {
    refuse("trace.too_large"_id, {{"size", divide_up(header.unpacked_bytes, 1 << 20)}, {"most", most_bytes >> 20}});
  }
  std::string unpacked(header.unpacked_bytes, '\0');
  if (ZSTD_decompress(unpacked.data(), unpacked.size(), bytes.data(), bytes.size()) != unpacked.size())
    refuse("trace.packing"_id);
  return unpacked;
}

}  // namespace

std::string pack(const Json& root, Format format, Packing packing) {
  const std::vector<uint8_t> unpacked = Json::to_msgpack(root);
  std::string bytes(sizeof(Header) + ZSTD_compressBound(unpacked.size()), '\0');
  char* body = &bytes[sizeof(Header)];
  const int level = unpacked.size() >= (64 << 20) ? 1 : packing == Packing::tight ? 20 : 9;
  const size_t size = ZSTD_compress(body, bytes.size() - sizeof(Header), unpacked.data(), unpacked.size(), level);
  if (ZSTD_isError(size) != 0) throw std::runtime_error(ZSTD_getErrorName(size));
  write_as(bytes.data(), Header{kMagic, format, libdeflate_crc32(0, body, size), unpacked.size()});
  bytes.resize(sizeof(Header) + size);
  return bytes;
}

Json unpack(std::string_view bytes, Format format, uint64_t most_bytes) {
  const std::string unpacked = decompress(bytes, format, most_bytes);
  DepthCheck depth;
  if (!Json::sax_parse(unpacked, &depth, Json::input_format_t::msgpack)) refuse("trace.contents"_id);
  return Json::from_msgpack(unpacked);
}

bool has_format(const os::Path& path, Format format) {
  std::error_code ignored;
  std::array<char, sizeof(Header)> bytes{};
  if (is_regular_file(path, ignored)) std::ifstream(path, std::ios::binary).read(bytes.data(), bytes.size());
  const auto header = read_as<Header>(bytes.data());
  return header.magic == kMagic && header.format == format;
}

}  // namespace warploom::app::codec
