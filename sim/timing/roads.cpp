#include "sim/timing/roads.h"

#include <algorithm>
#include <array>
#include <queue>

namespace warploom::timing {
namespace {

// In the order of Landmark::Trust. Arithmetic may be done in case it is needed, so it is cheap to pass.
constexpr std::array kFineForMissing{8, 16, 64, 256, 1024};
constexpr std::array kFineForPassing{0, 0, 8, 256, 1024};

}  // namespace

Roads::Roads(const Kernel& kernel)
    : graph(kernel.code),
      landmarks(find_landmarks(*kernel.module, kernel.flow, kernel.code, graph, kernel.lowering.origin)),
      holdings_(graph.stretches.size()),
      helpers_(graph.stretches.size()),
      missing_(landmarks.size()) {
  link(kernel);
  for (const sass::Stretch& stretch : graph.stretches) tolls_.push_back(stretch.length());
  add_helpers(kernel);
  price();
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

void Roads::add_helpers(const Kernel& kernel) {
  for (size_t caller = 0; caller < graph.stretches.size(); ++caller) {
    if (!calls_helper(*kernel.module, graph.stretches[caller], kernel.lowering.origin)) continue;
    const int entry = graph.stretches[caller].callees.front();
    const Ways& ways = ways_from(entry);
    int last = entry;
    for (int i = entry; i < int(graph.stretches.size()) && !graph.stretches[entry].can_return; ++i) {
      if (graph.stretches[i].can_return && ways.cost[i] < (last == entry ? kNoWay : ways.cost[last])) last = i;
    }
    std::vector<int32_t> way{entry};
    if (last != entry) travel(entry, last, way);
    for (const int stretch : way) tolls_[caller] += graph.stretches[stretch].length();
    helpers_[caller] = std::move(way);
  }
  ways_.clear();
}

// A stretch is paid for copy by copy, so that a long one is no worse to enter than a short one.
void Roads::price() {
  for (int segment = 0; segment < int(landmarks.size()); ++segment) {
    for (const Landmark::Copies& it : landmarks[segment].copies) {
      const int fine = it.is_guarded ? 0 : kFineForPassing[size_t(landmarks[segment].trust)];
      holdings_[it.stretch].push_back({segment, it.count, 0, fine});
    }
  }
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

int Roads::cost_of_passing(int stretch) const {
  int cost = tolls_[stretch];
  for (const Holding& it : holdings_[stretch]) cost += it.count * (it.share + it.fine);
  return cost;
}

const Roads::Ways& Roads::ways_from(int stretch) {
  const auto [entry, is_new] = ways_.try_emplace(stretch);
  Ways& ways = entry->second;
  if (!is_new) return ways;
  ways = {std::vector(next_.size(), kNoWay), std::vector(next_.size(), sass::Stretch::kNone)};
  using Departure = std::pair<int, int>;  // the cost so far, and the stretch that is being left
  std::priority_queue<Departure, std::vector<Departure>, std::greater<>> queue;
  for (queue.emplace(0, stretch); !queue.empty();) {
    const auto [cost, from] = queue.top();
    queue.pop();
    for (const int to : next_[from]) {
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
    if (!graph.stretches[i].can_exit || ways.cost[i] + cost_of_passing(i) >= ways.to_exit) continue;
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
  for (auto it = backwards.rbegin(); it != backwards.rend(); ++it) enter(*it, way);
}

void Roads::enter(int stretch, std::vector<int32_t>& way) const {
  way.push_back(stretch);
  way.insert(way.end(), helpers_[stretch].begin(), helpers_[stretch].end());
}

}  // namespace warploom::timing
