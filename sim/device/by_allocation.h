// Something for each allocation that a launch reaches. A program may have thousands, of which a launch reaches a few.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <utility>

namespace warploom {

template <typename T>
class ByAllocation {
 public:
  ByAllocation() = default;
  ByAllocation(const ByAllocation&) = delete;
  ByAllocation& operator=(const ByAllocation&) = delete;

  // Quick enough for every request.
  T& operator[](size_t allocation) {
    auto& [known, value] = recent_[allocation % recent_.size()];
    if (value == nullptr || known != allocation) [[unlikely]]
      known = allocation, value = &all_[allocation];
    return *value;
  }

  const std::map<size_t, T>& all() const { return all_; }
  std::map<size_t, T> take() { return recent_ = {}, std::exchange(all_, {}); }

 private:
  std::map<size_t, T> all_;
  std::array<std::pair<size_t, T*>, 16> recent_{};
};

}  // namespace warploom
