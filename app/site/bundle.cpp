#include "app/site/bundle.h"

#include <zstd.h>

#include "sim/os/parcel.h"

namespace warploom::app {
namespace {

constexpr int kTightness = 14;
constexpr uint64_t kLargestBundle = 1 << 30;

}  // namespace

std::string Bundle::pack() const {
  os::Parcel parcel;
  for (const auto& [path, bytes] : files) {
    parcel.add("path", path);
    parcel.add("bytes", bytes);
  }
  for (const auto& [path, address] : later) {
    parcel.add("later", path);
    parcel.add("address", address);
  }
  const std::string plain = parcel.pack();
  std::string packed(ZSTD_compressBound(plain.size()), '\0');
  const size_t size = ZSTD_compress(packed.data(), packed.size(), plain.data(), plain.size(), kTightness);
  if (ZSTD_isError(size) != 0) throw std::runtime_error(ZSTD_getErrorName(size));
  packed.resize(size);
  return packed;
}

Bundle Bundle::unpack(std::string_view bytes) {
  const uint64_t size = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
  if (size > kLargestBundle) refuse("site.damaged"_id);
  std::string plain(size, '\0');
  if (ZSTD_decompress(plain.data(), plain.size(), bytes.data(), bytes.size()) != size) refuse("site.damaged"_id);
  const os::Parcel parcel = os::Parcel::unpack(plain);
  const auto pairs = [&](const char* keys, const char* values) {
    std::map<std::string, std::string> all;
    for (const std::string_view key : parcel.list(keys))
      all.emplace(key, parcel.text(fmt::format("{}.{}", values, all.size())));
    return all;
  };
  return {pairs("path", "bytes"), pairs("later", "address")};
}

}  // namespace warploom::app
