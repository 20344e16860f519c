#include "sim/timing/copies.h"

#include <algorithm>
#include <map>

#include "sim/ptx/roles.h"
#include "sim/sass/kinds.h"

namespace warploom::timing {
namespace {

using sass::Kind;

// One kind of machine instruction that one PTX instruction became. Finding it again finds another copy.
struct Mark {
  int origin;
  unsigned opcode;
  int trust;
  auto operator<=>(const Mark&) const = default;
};
using MarkCounts = std::map<Mark, int>;

// Accesses and barriers are never moved out of their loop, nor merged across turns. Counters and
// addresses are, and a wide integer takes two like instructions, so they say least.
int trust_in(const ptx::Instruction& origin, Kind kind) {
  if (touches_memory(kind) || kind == Kind::barrier || kind == Kind::tensor) return 3;
  const bool is_wide_integer =
      !origin.types.empty() && is_integer(origin.types.back()) && bytes_of(origin.types.back()) == 8;
  const bool adds_constant = origin.is(ptx::Opcode::add) && origin.operands.back().is(ptx::Operand::Kind::integer);
  const bool is_bookkeeping = kind == Kind::move || kind == Kind::uniform || kind >= Kind::branch ||
                              kind == Kind::load_constant || kind == Kind::read_special_register;
  if (is_bookkeeping) return 0;
  return is_wide_integer || adds_constant || origin.is(ptx::Opcode::setp) || origin.is(ptx::Opcode::bra) ? 1 : 2;
}

int weight_of(const MarkCounts& marks) {
  constexpr std::array kWeights{1, 8, 64, 512};
  int weight = 0;
  for (const auto& [mark, count] : marks) weight += kWeights[mark.trust];
  return weight;
}

// Of the most trusted marks, one whose count is the median.
Mark typical_mark(const MarkCounts& marks) {
  std::vector<std::pair<Mark, int>> best(marks.begin(), marks.end());
  const int trust = std::ranges::max(best, {}, [](const auto& it) { return it.first.trust; }).first.trust;
  std::erase_if(best, [&](const auto& it) { return it.first.trust != trust; });
  std::ranges::stable_sort(best, {}, &std::pair<Mark, int>::second);
  return best[(best.size() - 1) / 2].first;
}

struct Found {
  std::vector<Copy> copies;
  int trust = 0;
};

Found copies_from(const std::map<int, MarkCounts>& by_stretch, const Kernel& kernel, const sass::Graph& graph,
                  bool is_in_loop) {
  const auto score = [&](const auto& it) {
    return std::pair(weight_of(it.second) * (is_in_loop && graph.nest.depth_of(it.first) > 0 ? 2 : 1), -it.first);
  };
  const MarkCounts& fullest = std::ranges::max_element(by_stretch, {}, score)->second;
  const Mark mark = typical_mark(fullest);
  const bool is_counted = mark.trust >= 2;
  const bool is_several = kernel.instruction(mark.origin).is(ptx::Opcode::wmma);  // machine instructions for each copy
  std::vector<Copy> copies;
  for (const auto& [stretch, marks] : by_stretch) {
    const auto found = marks.find(mark);
    if (found == marks.end() || (mark.trust < 3 && 4 * weight_of(marks) < weight_of(fullest))) continue;
    const int count = is_in_loop && is_counted && !is_several ? found->second : 1;
    copies.push_back({stretch, count, count});
  }
  for (Copy& copy : copies) {
    const int loop = graph.nest.loop_of[copy.stretch];
    for (const Copy& other : copies) {
      if (&other != &copy && loop != LoopNest::kNone && graph.nest.loop_of[other.stretch] == loop)
        copy.per_turn += other.count;
    }
  }
  return {copies, mark.trust};
}

// A segment that only counts and branches appears once in an unrolled loop, though it stands for
// every turn. It goes along with a segment that does show the unrolling, or is left to be passed on the way.
std::vector<Copy> settle(const std::vector<Found>& all, int segment, const ptx::Flow& flow, const sass::Graph& graph) {
  const int loop = flow.nest.loop_of[segment];
  bool is_unrolled = false;
  for (size_t other = 0; loop != LoopNest::kNone && other < all.size(); ++other) {
    if (all[other].trust <= std::max(all[segment].trust, 1) || flow.nest.loop_of[other] != loop) continue;
    for (const Copy& theirs : all[other].copies) {
      for (const Copy& ours : all[segment].copies) {
        if (theirs.per_turn <= ours.per_turn) continue;
        if (theirs.stretch == ours.stretch) return all[other].copies;
        is_unrolled |= graph.nest.loop_of[ours.stretch] != LoopNest::kNone &&
                       graph.nest.loop_of[theirs.stretch] == graph.nest.loop_of[ours.stretch];
      }
    }
  }
  return is_unrolled && flow.nest.loops[loop].header != segment ? std::vector<Copy>() : all[segment].copies;
}

}  // namespace

std::vector<std::vector<Copy>> find_copies(const Kernel& kernel, const sass::Graph& graph) {
  std::vector<std::map<int, MarkCounts>> marks(kernel.flow.segments.size());
  for (size_t i = 0; i < kernel.code.instructions.size(); ++i) {
    const sass::Instruction& instruction = kernel.code.instructions[i];
    const int origin = kernel.lowering.origin[i];
    const int stretch = graph.stretch_of[i];
    if (origin < 0 ||
        graph.stretches[stretch].in_subroutine != (kernel.instruction(origin).function != kernel.flow.kernel))
      continue;
    const Kind kind = kind_of(instruction);
    // An exit stands wherever any lane may leave, and padding follows the last one.
    if (kind == Kind::exit || kind == Kind::converge || kind == Kind::other) continue;
    if (ptx::control_of(kernel.instruction(origin)) == ptx::Control::leave && kind != Kind::leave) continue;
    ++marks[kernel.flow.segment_of[origin]][stretch]
           [{origin, instruction.opcode(), trust_in(kernel.instruction(origin), kind)}];
  }
  std::vector<Found> found(marks.size());
  for (int segment = 0; segment < int(marks.size()); ++segment) {
    if (!marks[segment].empty())
      found[segment] = copies_from(marks[segment], kernel, graph, kernel.flow.nest.depth_of(segment) > 0);
  }
  std::vector<std::vector<Copy>> copies(marks.size());
  for (int segment = 0; segment < int(marks.size()); ++segment)
    copies[segment] = settle(found, segment, kernel.flow, graph);
  return copies;
}

}  // namespace warploom::timing
