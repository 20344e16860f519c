// What every check of one host thread works with.
#pragma once

#include "sim/checks/follower.h"
#include "sim/trace/regions.h"

namespace warploom::checks {

struct Watch {
  Watch(const Kernel& watched, const Survey& its_survey, const LaunchShape& launch_shape, const Regions& all_regions,
        Reporter& to)
      : kernel(watched),
        survey(its_survey),
        shape(launch_shape),
        regions(all_regions),
        reporter(to),
        doubts(watched, to),
        follower(watched, its_survey, doubts) {}

  Culprit culprit(const Access& access, int lane) const {
    return {access.site->instruction, block, access.warp * kWarpSize + lane};
  }

  int rank() const { return int(seat % shape.cluster_size()); }
  size_t seat_of(int peer) const { return peer == Area::kOwn ? seat : seat - rank() + peer; }
  uint64_t owner_of(const Area& area) const {
    return area.peer == Area::kOwn ? block : shape.peer_of(block, area.peer);
  }

  // Reports at once, with a message as for describe().
  void report(FindingKind kind, Severity severity, const Culprit& culprit, Place place, const Message& message) const {
    reporter.report(kind, severity, culprit, [&](Finding& finding) { describe(finding, culprit, place, message); });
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
  const Survey& survey;
  const LaunchShape& shape;
  const Regions& regions;
  Reporter& reporter;
  Doubts doubts;
  Follower follower;
  uint64_t block = 0;  // that is running
  size_t seat = 0;
};

}  // namespace warploom::checks
