#include "sim/timing/subroutines.h"

#include <algorithm>
#include <deque>

#include "sim/kernel/landmarks.h"
#include "sim/sass/kinds.h"

namespace warploom::timing {
namespace {

enum class Through : uint8_t { shortest, past_every_test, longest };

bool multiplies_and_adds(const sass::Code& code, const sass::Stretch& stretch) {
  return std::any_of(
      code.instructions.begin() + stretch.first, code.instructions.begin() + stretch.end,
      [](const auto& it) { return kind_of(it) == sass::Kind::fma32 || kind_of(it) == sass::Kind::fma64; });
}

// From a subroutine's first stretch to its return, going round no loop.
std::vector<int32_t> way_through(const sass::Code& code, const sass::Graph& graph, int entry, Through choice) {
  struct Rest {
    int length = 0;
    int next = sass::Stretch::kNone;
  };
  std::vector<int> order;
  for (int i = 0; i < int(graph.stretches.size()); ++i) {
    if (graph.stretches[i].routine == entry) order.push_back(i);
  }
  std::ranges::sort(order, std::greater(), [&](int it) { return graph.nest.rank[it]; });
  std::map<int, Rest> rests;
  for (const int at : order) {
    const sass::Stretch& stretch = graph.stretches[at];
    if (choice == Through::past_every_test && at != entry && multiplies_and_adds(code, stretch)) continue;
    if (stretch.can_return) rests[at] = {stretch.length()};
    for (const int next : stretch.next) {
      if (next == at || !rests.contains(next)) continue;
      const Rest rest{stretch.length() + rests[next].length, next};
      if (!rests.contains(at) || (rest.length < rests[at].length) == (choice == Through::shortest)) rests[at] = rest;
    }
  }
  std::vector<int32_t> way;
  for (int at = entry; rests.contains(at); at = rests[at].next) way.push_back(at);
  return way;
}

}  // namespace

Subroutines::Subroutines(const Kernel& kernel, const sass::Graph& graph) : graph_(graph) {
  for (int caller = 0; caller < int(graph.stretches.size()); ++caller) {
    const sass::Stretch& stretch = graph.stretches[caller];
    if (!calls_helper(*kernel.module, stretch, kernel.lowering.origin)) continue;
    const int origin = kernel.lowering.origin[stretch.end - 1];
    const auto way = [&](Through choice) { return way_through(kernel.code, graph, stretch.callees.front(), choice); };
    // A zero is the usual odd operand. A root tests for it first, and a division nearly last.
    const bool is_quotient =
        origin >= 0 && kernel.instruction(origin).is(ptx::Opcode::div) &&
        std::ranges::none_of(kernel.instruction(origin).types, [](ptx::Type it) { return is_integer(it); });
    Call& call = calls_[caller] = {origin, is_quotient ? way(Through::past_every_test) : std::vector<int32_t>(),
                                   way(Through::longest)};
    if (call.usual.empty()) call.usual = way(Through::shortest);
  }
}

std::span<const int32_t> Subroutines::usual_way(int caller) const {
  const auto call = calls_.find(caller);
  return call == calls_.end() ? std::span<const int32_t>() : call->second.usual;
}

// Returns how many of the stretches ahead the detour stands in for.
size_t Subroutines::take(int caller, bool is_extreme, std::span<const int32_t> ahead, std::vector<int32_t>& way) const {
  constexpr size_t kMostStretches = 3;
  const Call& call = calls_.at(caller);
  std::vector<int32_t> detour = is_extreme ? call.longest : call.usual;
  detour.insert(detour.begin(), caller);
  ahead = ahead.first(std::min(ahead.size(), kMostStretches));
  for (int at = caller, count = 0; count < int(kMostStretches) && !graph_.stretches[at].next.empty(); ++count) {
    at = graph_.stretches[at].next.front();
    if (const auto met = std::ranges::find(ahead, at); met != ahead.end()) {
      way.insert(way.end(), detour.begin(), detour.end());
      return met - ahead.begin();
    }
    detour.push_back(at);
  }
  return 0;
}

// Each execution passes one test, which stands just before a call.
void Subroutines::add(std::span<const Detour> detours, std::vector<int32_t>& way) const {
  struct Pending {
    std::deque<Detour> detours;
    uint32_t executions = 0;
  };
  std::map<int, Pending> pending;  // by instruction
  for (const Detour& it : detours) pending[it.instruction].detours.push_back(it);
  const std::vector<int32_t> straight = std::exchange(way, {});
  for (size_t i = 0; i < straight.size(); ++i) {
    way.push_back(straight[i]);
    const auto call = graph_.stretches[straight[i]].branches ? calls_.find(straight[i] + 1) : calls_.end();
    if (call == calls_.end() || i + 1 == straight.size() || straight[i + 1] == call->first) continue;
    auto& [left, executions] = pending[call->second.instruction];
    if (left.empty() || left.front().execution != executions++) continue;
    i += take(call->first, left.front().is_extreme, std::span(straight).subspan(i + 1), way);
    left.pop_front();
  }
}

}  // namespace warploom::timing
