// The memory that a running launch can name: its own, and then the device's allocations, which may be thousands.
#pragma once

#include "sim/device/device.h"

namespace warploom {

class Regions {
 public:
  Regions(std::vector<Region> own, const Device& device) : own_(std::move(own)), device_(device) {}

  const Region& front() const { return own_.front(); }
  const Region& operator[](size_t number) const {
    return number < own_.size() ? own_[number] : device_.allocations()[number - own_.size()].region;
  }

  std::vector<Region> all() const {
    std::vector<Region> all = own_;
    for (const Allocation& allocation : device_.allocations()) all.push_back(allocation.region);
    return all;
  }

 private:
  std::vector<Region> own_;
  const Device& device_;
};

}  // namespace warploom
