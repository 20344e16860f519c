#include "sim/timing/roads.h"

#include <algorithm>
#include <array>
#include <queue>
#include <ranges>

namespace warploom::timing {
namespace {

// In the order of Landmark::Trust. Arithmetic may be done in case it is needed, so it is cheap to pass.
constexpr std::array kFineForMissing{8, 16, 16, 64, 256, 1024};
constexpr std::array kFineForPassing{0, 0, 0, 8, 256, 1024};
constexpr int kFineForShortcut = 48;
// No way between two landmarks costs so much, and a search stops there.
constexpr int kHorizon = 8192;
constexpr size_t kMostRemembered = 1 << 23;

}  // namespace

Roads::Roads(const Kernel& kernel)
    : graph(kernel.code),
      landmarks(find_landmarks(*kernel.module, kernel.flow, kernel.code, graph, kernel.lowering.origin)),
      subroutines(kernel, graph),
      holdings_(graph.stretches.size()),
      missing_(landmarks.size()),
      shortcuts_(graph.stretches.size(), sass::Stretch::kNone) {
  link(kernel);
  for (int i = 0; i < int(graph.stretches.size()); ++i) {
    tolls_.push_back(graph.stretches[i].length());
    for (const int stretch : subroutines.usual_way(i)) tolls_.back() += graph.stretches[stretch].length();
  }
  find_shortcuts(kernel);
  hold(kernel.flow);
  price();
  fine_for_spread(kernel);
}

// A function may return to any of its callers. The segments that follow show which.
void Roads::link(const Kernel& kernel) {
  std::multimap<int, int> returns;  // by routine
  for (const sass::Stretch& stretch : graph.stretches) {
    const bool enters = !stretch.callees.empty() && !calls_helper(*kernel.module, stretch, kernel.lowering.origin);
    next_.push_back(enters ? stretch.callees : stretch.next);
    if (!enters || stretch.next.empty()) continue;
    if (kernel.code.instructions[stretch.end - 1].is_guarded()) next_.back().push_back(stretch.next.front());
    for (const int callee : stretch.callees) returns.emplace(callee, stretch.next.front());
  }
  for (size_t i = 0; i < next_.size(); ++i) {
    if (!graph.stretches[i].can_return) continue;
    for (auto [it, end] = returns.equal_range(graph.stretches[i].routine); it != end; ++it)
      next_[i].push_back(it->second);
  }
}

// Before a loop that it has unrolled, ptxas adds a way round for a count that makes no sense.
void Roads::find_shortcuts(const Kernel& kernel) {
  const ptx::Flow& flow = kernel.flow;
  for (size_t i = 0; i < graph.stretches.size(); ++i) {
    const sass::Stretch& stretch = graph.stretches[i];
    const int origin = kernel.lowering.origin[stretch.end - 1];
    if (stretch.next.size() != 2 || origin < 0 || !graph.stretches[i + 1].callees.empty()) continue;
    const int segment = flow.segment_of[origin];
    const std::vector<int>& next = flow.successors[segment];
    const bool leads_into_loop = next.size() == 1 && flow.nest.depth_of(next.front()) > flow.nest.depth_of(segment);
    if (leads_into_loop && !kernel.instruction(origin).is(ptx::Opcode::bra)) shortcuts_[i] = stretch.next.back();
  }
}

// A segment that was made into predicates says nothing about the way, and nor does a faint one beside a clear one.
void Roads::hold(const ptx::Flow& flow) {
  std::vector<Landmark::Trust> clearest(graph.stretches.size(), Landmark::Trust::bookkeeping);
  for (int segment = 0; segment < int(landmarks.size()); ++segment) {
    if (flow.nest.depth_of(segment) > 0 && !is_in_every_turn(flow, segment)) continue;
    for (const Landmark::Copies& it : landmarks[segment].copies) {
      if (!it.is_guarded) clearest[it.stretch] = std::max(clearest[it.stretch], landmarks[segment].trust);
    }
  }
  for (int segment = 0; segment < int(landmarks.size()); ++segment) {
    const Landmark& landmark = landmarks[segment];
    const auto says_nothing = [&](const Landmark::Copies& it) {
      return clearest[it.stretch] >= Landmark::Trust::arithmetic &&
             (it.is_guarded || landmark.trust < Landmark::Trust::branch);
    };
    if (std::ranges::all_of(landmark.copies, says_nothing)) continue;
    for (const Landmark::Copies& it : landmark.copies) {
      const int fine = it.is_guarded ? 0 : kFineForPassing[size_t(landmark.trust)];
      holdings_[it.stretch].push_back({segment, it.count, 0, fine});
    }
  }
}

// A stretch is paid for copy by copy, so that a long one is no worse to enter than a short one.
void Roads::price() {
  for (size_t stretch = 0; stretch < holdings_.size(); ++stretch) {
    int copies = 0;
    for (const Holding& it : holdings_[stretch]) copies += it.count;
    for (Holding& it : holdings_[stretch]) {
      it.share = tolls_[stretch] / copies;
      const int fine = kFineForMissing[size_t(landmarks[it.segment].trust)] + 2 * it.share;
      missing_[it.segment] = std::max(missing_[it.segment], fine);
    }
    if (copies > 0) tolls_[stretch] %= copies;
  }
}

// Divisions and roots spread a segment over many stretches, of which one holds its landmark. To do without a visit
// must cost more than all of them, or a loop's turns would be left out.
void Roads::fine_for_spread(const Kernel& kernel) {
  for (size_t stretch = 0; stretch < holdings_.size(); ++stretch) {
    const int origin = kernel.lowering.origin[graph.stretches[stretch].end - 1];
    if (!holdings_[stretch].empty() || origin < 0) continue;
    const int segment = kernel.flow.segment_of[origin];
    if (tells(segment)) missing_[segment] += int(divide_up(2 * tolls_[stretch], landmarks[segment].total()));
  }
}

int Roads::cost_of_passing(int stretch) const {
  int cost = tolls_[stretch];
  for (const Holding& it : holdings_[stretch]) cost += it.count * (it.share + it.fine);
  return cost;
}

const Roads::Ways& Roads::ways_from(int stretch) {
  if (ways_.size() * next_.size() > kMostRemembered) ways_.clear();
  const auto [entry, is_new] = ways_.try_emplace(stretch);
  Ways& ways = entry->second;
  if (!is_new) return ways;
  ways = {std::vector(next_.size(), kNoWay), std::vector(next_.size(), sass::Stretch::kNone)};
  using Departure = std::pair<int, int>;  // the cost so far, and the stretch that is being left
  std::priority_queue<Departure, std::vector<Departure>, std::greater<>> queue;
  for (queue.emplace(0, stretch); !queue.empty() && queue.top().first < kHorizon;) {
    const auto [so_far, from] = queue.top();
    queue.pop();
    for (const int to : next_[from]) {
      const int cost = so_far + (to == shortcuts_[from] ? kFineForShortcut : 0);
      if (cost >= ways.cost[to]) continue;
      ways.cost[to] = cost;
      ways.previous[to] = from;
      queue.emplace(cost + cost_of_passing(to), to);
    }
  }
  if (!graph.stretches[stretch].can_exit) find_exit(ways);
  return ways;
}

void Roads::find_exit(Ways& ways) const {
  ways.to_exit = kNoWay;
  for (int i = 0; i < int(graph.stretches.size()); ++i) {
    if (!graph.stretches[i].can_exit || ways.cost[i] == kNoWay || ways.cost[i] + cost_of_passing(i) >= ways.to_exit)
      continue;
    ways.to_exit = ways.cost[i] + cost_of_passing(i);
    ways.exit = i;
  }
}

void Roads::leave(int from, std::vector<int32_t>& way) {
  if (const int exit = ways_from(from).exit; exit != sass::Stretch::kNone) travel(from, exit, way);
}

void Roads::travel(int from, int to, std::vector<int32_t>& way) {
  const Ways& ways = ways_from(from);
  std::vector<int> backwards{to};
  while (ways.previous[backwards.back()] != from) backwards.push_back(ways.previous[backwards.back()]);
  for (const int stretch : std::views::reverse(backwards)) enter(stretch, way);
}

void Roads::enter(int stretch, std::vector<int32_t>& way) const {
  way.push_back(stretch);
  for (const int inside : subroutines.usual_way(stretch)) way.push_back(inside);
}

}  // namespace warploom::timing
