// The window's views, as lessons and the command line know them. app/ui/views draws them.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "sim/core/message.h"

namespace warploom::app {

// In the order of their tabs.
// clang-format off
enum class ViewKind : uint8_t {
  overview, mapping, chip, divergence, memory, timeline, occupancy, tile, values, hierarchy, arrays, flow, output,
  debug, compare, roofline, copies, matrices, chart, host,
};
// clang-format on

struct ViewTraits {
  enum class Need : uint8_t {
    run,
    threads,   // it is always offered, and says why if a tile kernel's threads are not known
    flop,      // it is offered only for a launch with floating-point arithmetic
    copies,    // only for one with asynchronous copies
    matrices,  // only for one that uses tensor cores
    chart,     // it is offered only at a lesson's step that has one
    program,   // only once a whole program has run
  };
  enum class Time : uint8_t { whole_run, one_moment };  // which has the buttons that play and step

  ViewKind kind;
  std::string_view name;  // after --view, and in a lesson's step
  MessageId title;
  Need need;
  Time time;
};

inline constexpr auto kViews = [] {
  using enum ViewTraits::Need;
  using enum ViewTraits::Time;
  return std::to_array<ViewTraits>({
      {ViewKind::overview, "overview", "view.overview"_id, run, one_moment},
      {ViewKind::mapping, "mapping", "view.mapping"_id, threads, one_moment},
      {ViewKind::chip, "chip", "view.chip"_id, threads, one_moment},
      {ViewKind::divergence, "divergence", "view.divergence"_id, threads, one_moment},
      {ViewKind::memory, "memory", "view.memory"_id, threads, one_moment},
      {ViewKind::timeline, "timeline", "view.timeline"_id, threads, one_moment},
      {ViewKind::occupancy, "occupancy", "view.occupancy"_id, threads, whole_run},
      {ViewKind::tile, "tile", "view.tile"_id, run, one_moment},
      {ViewKind::values, "values", "view.values"_id, threads, one_moment},
      {ViewKind::hierarchy, "hierarchy", "view.hierarchy"_id, threads, whole_run},
      {ViewKind::arrays, "arrays", "view.arrays"_id, threads, one_moment},
      {ViewKind::flow, "flow", "view.flow"_id, threads, one_moment},
      {ViewKind::output, "output", "view.output"_id, run, whole_run},
      {ViewKind::debug, "debug", "view.debug"_id, run, whole_run},
      {ViewKind::compare, "compare", "view.compare"_id, run, whole_run},
      {ViewKind::roofline, "roofline", "view.roofline"_id, flop, whole_run},
      {ViewKind::copies, "copies", "view.copies"_id, copies, one_moment},
      {ViewKind::matrices, "matrices", "view.matrices"_id, matrices, one_moment},
      {ViewKind::chart, "chart", "view.chart"_id, chart, whole_run},
      {ViewKind::host, "host", "view.host"_id, program, whole_run},
  });
}();

constexpr const ViewTraits& traits_of(ViewKind kind) { return kViews[size_t(kind)]; }

std::optional<ViewKind> view_named(std::string_view name);
std::string view_names();  // "overview, mapping, ..."
Message no_such_view(std::string_view name);

}  // namespace warploom::app
