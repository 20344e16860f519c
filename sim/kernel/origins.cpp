#include "sim/kernel/origins.h"

#include <algorithm>
#include <map>
#include <set>

#include "sim/ptx/roles.h"
#include "sim/sass/kinds.h"

namespace warploom {
namespace {

// Inline assembly can put several statements on a line. An access belongs to the one that has an address.
int origin_by_line(const ptx::Module& module, const sass::Instruction& instruction,
                   const std::multimap<int64_t, int>& on_line) {
  const auto [first, end] = on_line.equal_range(instruction.ptx_line);
  const auto match = std::find_if(first, end, [&](const auto& entry) {
    return ptx::memory_use_of(module.instructions[entry.second]).has_value() == touches_memory(kind_of(instruction));
  });
  return first == end ? -1 : (match == end ? first : match)->second;
}

// Outside a loop, one load or store does not become two whole ones side by side. The second is of a like one
// that seems to have vanished.
void mend_accesses(const ptx::Module& module, const ptx::Flow& flow, const sass::Code& code,
                   std::vector<int>& origins) {
  std::set<int> accessing;
  for (size_t i = 0; i < origins.size(); ++i) {
    if (touches_memory(kind_of(code.instructions[i]))) accessing.insert(origins[i]);
  }
  for (size_t i = 1; i < origins.size(); ++i) {
    const sass::Instruction& it = code.instructions[i];
    if (origins[i] < 0 || origins[i] != origins[i - 1] || it.opcode() != code.instructions[i - 1].opcode() ||
        !touches_memory(kind_of(it)) || it.is_local_access())
      continue;
    const ptx::Instruction& source = module.instructions[origins[i]];
    const auto use = ptx::memory_use_of(source);
    const int segment = flow.segment_of[origins[i]];
    if (!use || use->bytes != it.access_bytes() || flow.nest.depth_of(segment) > 0) continue;
    for (int other = flow.segments[segment].first; other < flow.segments[segment].end; ++other) {
      const ptx::Instruction& like = module.instructions[other];
      if (like.opcode != source.opcode || like.space() != source.space() || !accessing.insert(other).second) continue;
      origins[i] = other;
      break;
    }
  }
}

// The comparison that last set a branch's guard, or -1.
int comparison_before(const sass::Code& code, int branch) {
  constexpr std::array kComparisons{0x00bU, 0x00cU, 0x02aU};  // FSETP ISETP DSETP
  const uint64_t guard = code.instructions[branch].low >> 12 & 7;
  for (int i = branch - 1; i >= 0; --i) {
    const sass::Instruction& it = code.instructions[i];
    if (std::ranges::count(kComparisons, it.opcode()) > 0 && (it.high >> 17 & 7) == guard) return i;
  }
  return -1;
}

// A branch belongs to the nearest one in the PTX that tests the same comparison.
void mend_branches(const ptx::Module& module, const ptx::Flow& flow, const sass::Code& code,
                   std::vector<int>& origins) {
  std::multimap<int, int> branches;  // by guard
  flow.for_each_instruction([&](int i) {
    const ptx::Instruction& it = module.instructions[i];
    if (it.is(ptx::Opcode::bra) && it.guard) branches.emplace(it.guard->index, i);
  });
  for (int i = 1; i < int(origins.size()); ++i) {
    const sass::Instruction& it = code.instructions[i];
    if (kind_of(it) != sass::Kind::branch || !it.is_guarded() || origins[i] < 0 ||
        it.ptx_line != code.instructions[i - 1].ptx_line)
      continue;
    // A division has tests of its own.
    const ptx::Instruction& source = module.instructions[origins[i]];
    if (source.is(ptx::Opcode::bra) || source.is(ptx::Opcode::div) || source.is(ptx::Opcode::sqrt) ||
        source.is(ptx::Opcode::rcp))
      continue;
    const int comparison = comparison_before(code, i);
    if (comparison < 0 || origins[comparison] < 0 || !module.instructions[origins[comparison]].is(ptx::Opcode::setp))
      continue;
    int predicate = -1;
    module.instructions[origins[comparison]].for_each_written([&](int reg) { predicate = reg; });
    const auto [first, end] = branches.equal_range(predicate);
    if (first == end) continue;
    origins[i] = std::ranges::min_element(first, end, {}, [&](const auto& entry) {
                   return std::abs(entry.second - origins[i]);
                 })->second;
  }
}

}  // namespace

std::vector<int> origins_of(const ptx::Module& module, const ptx::Flow& flow, const sass::Code& code) {
  std::multimap<int64_t, int> on_line;
  flow.for_each_instruction([&](int i) { on_line.emplace(module.instructions[i].ptx_line, i); });
  std::vector<int> origins;
  origins.reserve(code.instructions.size());
  for (const sass::Instruction& it : code.instructions) origins.push_back(origin_by_line(module, it, on_line));
  mend_accesses(module, flow, code, origins);
  mend_branches(module, flow, code, origins);
  return origins;
}

}  // namespace warploom
