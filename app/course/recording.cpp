#include "app/course/recording.h"

#include <algorithm>
#include <span>
#include <utility>

namespace warploom::app {
namespace {

uint64_t bytes_in(const BlockDetail& block) {
  uint64_t bytes = 0;
  for (const WarpDetail& it : block.warps)
    bytes += std::span(it.events).size_bytes() + std::span(it.places).size_bytes() + std::span(it.values).size_bytes();
  return bytes;
}

void keep_measurement(Sides& sides, const Scenario& lesson, uint64_t detail_bytes) {
  sides.simulated = nullptr;
  if (!sides.measured) return;
  Side side = *sides.measured;
  uint64_t bytes = 0;
  for (BlockDetail& block : std::exchange(side.trace.details, {})) {
    bytes += bytes_in(block);
    const bool is_selected = block.block == 0 || std::ranges::count(lesson.steps, block.block, &TourStep::block) > 0;
    if (is_selected || bytes <= detail_bytes) side.trace.details.push_back(std::move(block));
  }
  sides.measured = std::make_shared<const Side>(std::move(side));
}

}  // namespace

Run as_recording(Run run, uint64_t detail_bytes) {
  keep_measurement(run.main, *run.scenario, detail_bytes);
  for (std::optional<Sides>* sides : {&run.twin, &run.beneath}) {
    if (*sides) keep_measurement(**sides, *run.scenario, detail_bytes);
    if (*sides && !(*sides)->measured) sides->reset();
  }
  return run;
}

}  // namespace warploom::app
