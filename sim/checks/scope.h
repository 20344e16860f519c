// Which memory is worth checking.
#pragma once

#include "sim/trace/access.h"

namespace warploom::checks {

struct Scope {
  // By allocation. It is only a forecast, but those that it rules out cannot race unless it is wrong.
  std::vector<bool> may_be_written;
  int drivers_region = Place::kUnknown;  // shared memory that starts as zeros, which only NVIDIA's headers use
  // A Screen answers for these, in place of the race checker.
  bool screens_shared = false;
  bool screens_global = false;

  bool screens(ptx::Space space) const { return space == ptx::Space::shared ? screens_shared : screens_global; }
  bool covers(const Area& area) const {
    if (area.space == ptx::Space::shared) return area.region != drivers_region;
    return area.space == ptx::Space::global &&
           (size_t(area.allocation) >= may_be_written.size() || may_be_written[area.allocation]);
  }
};

}  // namespace warploom::checks
