#include "app/scenario/data/zip.h"

#include <zip.h>

#include <algorithm>
#include <array>

#include "app/text/encoding.h"
#include "sim/core/error.h"

namespace warploom::app {
namespace {

constexpr zip_int64_t kMostMembers = 100'000;

[[noreturn]] void refuse_archive(const std::string& name, const std::string& words) {
  refuse("zip.unreadable"_id, {{"file", name}, {"words", words}});
}

}  // namespace

Zip::Zip(std::string name, std::string_view bytes) : name_(std::move(name)) {
  zip_error_t error;
  zip_error_init(&error);
  const std::unique_ptr<zip_error_t, decltype(&zip_error_fini)> keeper(&error, zip_error_fini);
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, &error);
  zip_t* archive = source == nullptr ? nullptr : zip_open_from_source(source, ZIP_RDONLY, &error);
  if (archive == nullptr) {
    zip_source_free(source);
    refuse_archive(name_, zip_error_strerror(&error));
  }
  archive_ = {archive, zip_discard};

  const zip_int64_t count = zip_get_num_entries(archive, 0);
  if (count > kMostMembers) refuse("zip.many_files"_id, {{"file", name_}, {"most", kMostMembers}});
  for (zip_int64_t i = 0; i < count; ++i) {
    // Windows writes names in the machine's own encoding, and some of its tools write backslashes.
    const char* raw = zip_get_name(archive, i, ZIP_FL_ENC_RAW);
    std::ranges::replace(names_.emplace_back(decode_text(raw == nullptr ? "" : raw)), '\\', '/');
  }
}

std::string Zip::read(size_t member, uint64_t most_bytes) const {
  const std::string name = name_ + "/" + names_[member];
  const auto require_within = [&](uint64_t bytes) {
    if (bytes > most_bytes) refuse("zip.too_large"_id, {{"file", name}, {"most", most_bytes}});
  };
  if (zip_stat_t claimed; zip_stat_index(archive_.get(), member, 0, &claimed) == 0) require_within(claimed.size);
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(archive_.get(), member, 0), zip_fclose);
  if (!file && zip_error_code_zip(zip_get_error(archive_.get())) == ZIP_ER_COMPNOTSUPP)
    refuse("zip.unknown_packing"_id, {{"file", name_}});
  if (!file) refuse_archive(name, zip_strerror(archive_.get()));
  std::string bytes;
  std::array<char, 16 << 10> chunk;
  while (const zip_int64_t got = zip_fread(file.get(), chunk.data(), chunk.size())) {
    if (got < 0) refuse_archive(name, zip_file_strerror(file.get()));
    require_within(bytes.append(chunk.data(), got).size());
  }
  return bytes;
}

}  // namespace warploom::app
