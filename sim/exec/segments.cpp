#include "sim/exec/segments.h"

#include <algorithm>

namespace warploom::exec {
namespace {

void record_values(const Warp& warp, Event& event) {
  const std::vector<Slot>& shown = warp.context->state.program.shown[event.instruction];
  if (shown.empty() || event.executed == 0) return;
  if (event.values == Event::kNone) {
    event.values = int(warp.detail->values.size());
    warp.detail->values.resize(event.values + shown.size());
  }
  for (size_t i = 0; i < shown.size(); ++i) {
    for (const int lane : LanesOf(event.executed))
      warp.detail->values[event.values + i][lane] = warp.get(shown[i], lane);
  }
}

}  // namespace

void run_with_events(Warp& warp, const SegmentCode& code, LaneMask lanes) {
  Context& context = *warp.context;
  const uint64_t length = code.last + 1 - code.first;
  if (warp.events_left < length) {
    warp.block->detail->complete = false;
    warp.detail = nullptr;
    return run_ops(warp, code.body, lanes);
  }
  warp.events_left -= length;
  auto op = code.body.begin();
  for (int i = code.first; i <= code.last; ++i) {
    const auto end = std::find_if(op, code.body.end(), [=](const Op& it) { return it.instruction != i; });
    warp.detail->events.push_back({i, lanes, lanes & warp.passing(context.state.program.guards[i])});
    run_ops(warp, {std::exchange(op, end), end}, lanes);
    record_values(warp, warp.detail->events.back());
  }
}

void finish_wait(Warp& warp, Path& path) {
  const SegmentCode& code = warp.context->state.program.segments[path.at.segment];
  warp.frame = path.frame;
  run_ops(warp, code.on_release, path.lanes);
  path.at = code.next;
  if (warp.detail == nullptr || code.on_release.empty()) return;
  LaneMask rest = path.lanes;
  for (auto event = warp.detail->events.rbegin(); rest != 0 && event != warp.detail->events.rend(); ++event) {
    if ((event->active & rest) != 0 && event->instruction == code.last) record_values(warp, *event);
    rest &= ~event->active;
  }
}

}  // namespace warploom::exec
