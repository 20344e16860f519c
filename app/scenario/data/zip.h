// A zip archive in memory, read with libzip. Nothing is ever unpacked to disk, so a member's name leads nowhere.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct zip;

namespace warploom::app {

// Everything here throws InputError.
class Zip {
 public:
  // The bytes must outlast it.
  Zip(std::string name, std::string_view bytes);

  // In UTF-8, with / between folders. A folder's own name ends in one.
  const std::vector<std::string>& names() const { return names_; }
  // Stops at `most_bytes`, whatever size the archive claims.
  std::string read(size_t member, uint64_t most_bytes) const;

 private:
  std::string name_;
  std::shared_ptr<zip> archive_;
  std::vector<std::string> names_;
};

}  // namespace warploom::app
