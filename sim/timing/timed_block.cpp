#include "sim/timing/timed_block.h"

#include <map>

namespace warploom::timing {

void WarpLog::add(Cycle start, Cycle end, Stall stall, int32_t instruction, const Wait& wait) {
  if (spans.size() >= room) return;
  if (stall == Stall::issuing && issues.size() < 4 * room) issues.push_back({instruction, uint32_t(start)});
  if (!spans.empty() && spans.back().stall == stall && spans.back().instruction == instruction) {
    spans.back().end = end;
  } else if (stall == wait.stall && instruction == wait.instruction) {
    spans.push_back({uint32_t(start), uint32_t(end), instruction, stall, wait.awaited, wait.barrier, wait.ended_by});
  } else {
    spans.push_back({uint32_t(start), uint32_t(end), instruction, stall});
  }
}

void WarpLog::completes(int32_t instruction, Cycle when) {
  if (spans.size() < room) completions.push_back({instruction, uint32_t(when)});
}

// A PTX instruction's events are spread evenly over the issues that came of it. ptxas reorders
// instructions, but events keep their written order: none is dated before the one it follows.
void WarpLog::fill(BlockDetail& block, int warp) const {
  WarpDetail& detail = block.warps[warp];
  struct Uses {
    std::vector<uint32_t> cycles;
    size_t events = 0;
    size_t seen = 0;
  };
  std::map<int32_t, Uses> uses;
  for (const Issue& issue : issues) uses[issue.instruction].cycles.push_back(issue.cycle);
  for (const Event& event : detail.events) ++uses[event.instruction].events;
  uint32_t cycle = spans.empty() ? 0 : spans.front().start;
  for (Event& event : detail.events) {
    Uses& use = uses[event.instruction];
    if (!use.cycles.empty()) cycle = std::max(cycle, use.cycles[use.seen++ * use.cycles.size() / use.events]);
    event.cycle = cycle;
  }
  detail.spans = spans;

  std::map<int32_t, std::deque<uint32_t>> ends;
  for (const Issue& completion : completions) ends[completion.instruction].push_back(completion.cycle);
  for (AsyncEvent& operation : block.operations) {
    if (operation.warp != warp || size_t(operation.event) >= detail.events.size()) continue;
    std::deque<uint32_t>& left = ends[detail.events[operation.event].instruction];
    if (left.empty()) continue;
    operation.end_cycle = std::max(left.front(), detail.events[operation.event].cycle);
    left.pop_front();
  }
}

TimedWarp::TimedWarp(WarpActivity&& done, std::shared_ptr<const Itinerary> route, const Steps& steps)
    : leg(route->data()),
      itinerary(std::move(route)),
      activity(std::move(done)),
      first_request(steps.queues, -1),
      next_request(activity.requests.size(), -1) {
  activity.visits = std::vector<Visit>();
  steps.duties.place(activity.cues, *itinerary);
  for (int i = int(activity.requests.size()) - 1; i >= 0; --i) {
    const int queue = steps.queue_of[activity.requests[i].instruction];
    if (queue >= 0) next_request[i] = std::exchange(first_request[queue], i);
  }
}

const Request* TimedWarp::take_request(const Step& step) {
  if (step.queue < 0 || first_request[step.queue] < 0) return nullptr;
  int32_t& first = first_request[step.queue];
  return &activity.requests[std::exchange(first, next_request[first])];
}

}  // namespace warploom::timing
