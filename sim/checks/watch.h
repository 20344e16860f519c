// What every check of one host thread works with.
#pragma once

#include "sim/checks/follower.h"

namespace warploom::checks {

struct Watch {
  Watch(const Kernel& watched, const LaunchShape& launch_shape, const std::vector<Region>& all_regions, Reporter& to)
      : kernel(watched),
        shape(launch_shape),
        regions(all_regions),
        reporter(to),
        doubts(watched, to),
        follower(watched, doubts) {}

  Culprit culprit(const Access& access, int lane) const {
    return {access.site->instruction, block, access.warp * kWarpSize + lane};
  }

  // Counts a case, and has its bytes of the lane's result followed. `describe` must hold no reference to the caller.
  template <typename Describe>
  void doubt(FindingKind kind, Severity severity, const Culprit& reader, uint32_t bytes, const Describe& describe,
             bool may_be_padding = false) {
    const Concern concern{kind, severity, reader.instruction};
    doubts.count(concern);
    if (doubts.is_reported(concern)) return;
    follower.receive(reader.thread / kWarpSize, reader.thread % kWarpSize, reader.instruction, bytes,
                     doubts.raise(concern, reader.thread, reader, describe), may_be_padding);
  }

  // Gives a finding an element of a region, and a message with its {thread} and {element}.
  void describe(Finding& finding, const Culprit& culprit, Place place, const Message& message) const {
    const Region& region = regions[place.region];
    name_element(finding, region, place.offset);
    finding.message =
        message.with({"thread", reporter.thread_name(culprit)}).with({"element", region.element_at(place.offset)});
  }

  const Kernel& kernel;
  const LaunchShape& shape;
  const std::vector<Region>& regions;
  Reporter& reporter;
  Doubts doubts;
  Follower follower;
  uint64_t block = 0;  // that is running
};

}  // namespace warploom::checks
