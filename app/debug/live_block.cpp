#include "app/debug/live_block.h"

#include <algorithm>

namespace warploom::debug {
namespace {

uint64_t key_in_call(int index, int calls) { return uint64_t(calls) << 32 | uint32_t(index); }

}  // namespace

bool is_local(uint64_t address) { return address - kLocalWindow < kWindowBytes; }
bool is_shared(uint64_t address) { return address - kSharedWindow < kWindowBytes; }

LiveBlock::LiveBlock(const Listing& listing, const LaunchShape& shape, uint64_t block)
    : walker(listing, block, shape.warps_per_block()),
      listing_(listing),
      has_peers_(shape.cluster_size() > 1),
      warps_(shape.warps_per_block()) {}

// What an earlier round of a loop, or an earlier call, left in a variable's place is not its value.
void LiveBlock::forget(int variable, const Execution& execution, int calls) {
  WarpMemory& warp = warps_[execution.warp];
  const ptx::SourceVariable& it = listing_.info().variables[variable];
  const ptx::Location& place = it.locations.front();
  if (place.from >= 0) {
    warp.locations[key_in_call(variable, calls)].set &= ~execution.active;
  } else if (place.kind == ptx::Location::Kind::reg && !it.is_const && !it.type->is(ptx::DataType::Kind::reference)) {
    warp.registers[key_in_call(place.index, calls)].set &= ~execution.active;
  } else if (place.kind == ptx::Location::Kind::variable && warp.local.data != nullptr) {
    const auto frame = warp.registers.find(key_in_call(listing_.register_for(place.index), calls));
    if (frame == warp.registers.end()) return;
    const uint64_t first =
        kLocalWindow + frame->second.values[first_lane(execution.active)] + place.value - warp.local.address;
    for (uint64_t at = first; at < std::min<uint64_t>(first + it.type->bytes, warp.set.size()); ++at)
      warp.set[at] &= ~execution.active;
  }
}

void LiveBlock::before(const Execution& execution) {
  const Listing::Mark& mark = listing_.mark(execution.instruction);
  WarpMemory& warp = warps_[execution.warp];
  warp.live = execution.live;
  walker.before(execution);
  if (mark.declares.empty() && mark.relocates.empty()) return;
  const int calls = walker.round_of(execution.warp, first_lane(execution.active)).calls;
  for (const int variable : mark.declares) forget(variable, execution, calls);
  for (const int variable : mark.relocates) {
    const std::vector<ptx::Location>& all = listing_.info().variables[variable].locations;
    Remembered& which = warp.locations[key_in_call(variable, calls)];
    which.set |= execution.active;
    for (const int lane : LanesOf(execution.active))
      which.values[lane] = std::ranges::find(all, execution.instruction, &ptx::Location::from) - all.begin();
  }
}

// The interpreter reuses a register's room as soon as it can, so we keep copies. A copy of no value is no value.
void LiveBlock::remember(const Execution& execution) {
  const std::vector<int>& registers = listing_.mark(execution.instruction).remembered;
  if (registers.empty()) return;
  const ptx::Instruction& it = listing_.kernel().instruction(execution.instruction);
  const int calls = walker.round_of(execution.warp, first_lane(execution.active)).calls;
  ByCall& known = warps_[execution.warp].registers;
  LaneMask set = execution.executed;
  if (const ptx::Operand& from = it.operands.back();
      it.is(ptx::Opcode::mov) && from.is(ptx::Operand::Kind::reg) && listing_.is_remembered(from.index))
    set &= known[key_in_call(from.index, calls)].set;
  for (const int reg : registers) {
    Remembered& copy = known[key_in_call(reg, calls)];
    const LaneValues values = execution.registers.of(reg);
    for (const int lane : LanesOf(execution.executed)) copy.values[lane] = values[lane];
    copy.set = (copy.set & ~execution.executed) | set;
  }
}

void LiveBlock::after(const Execution& execution) {
  remember(execution);
  walker.after(execution);
}

void LiveBlock::set_shared(const Area& area, uint64_t first, uint64_t end) {
  if (area.space != ptx::Space::shared || area.peer != Area::kOwn) return;
  SharedMemory& memory = shared_[area.address];
  memory.area = area;
  memory.set.resize(area.bytes);
  std::fill(memory.set.begin() + int64_t(first), memory.set.begin() + int64_t(end), true);
}

void LiveBlock::accesses(const Access& access) {
  if (access.site->kind == ptx::MemoryUse::Kind::load || access.area.space == ptx::Space::global) return;
  const int bytes = access.site->bytes;
  if (access.area.space != ptx::Space::local) {
    for (const int lane : LanesOf(access.lanes))
      set_shared(access.area, access.offset(lane), access.offset(lane) + bytes);
    return;
  }
  WarpMemory& warp = warps_[access.warp];
  warp.local = access.area;
  warp.set.resize(std::max<size_t>(warp.set.size(), access.end()));
  if (access.end() - access.first() == bytes) {
    for (int64_t at = access.first(); at < access.end(); ++at) warp.set[at] |= access.lanes;
    return;
  }
  for (const int lane : LanesOf(access.lanes)) {
    for (int64_t at = access.offset(lane); at < access.offset(lane) + bytes; ++at) warp.set[at] |= lane_bit(lane);
  }
}

void LiveBlock::writes(const Piece& piece) {
  for (const Extent& run : piece.runs) set_shared(piece.area, run.first, run.end);
}

const std::byte* LiveBlock::memory(int warp, int lane, uint64_t address, uint64_t bytes) const {
  if (is_local(address)) {
    const WarpMemory& own = warps_[warp];
    const uint64_t first = address - own.local.address;
    for (uint64_t at = first; at != first + bytes; ++at) {
      if (at >= own.set.size() || !has_lane(own.set[at], lane)) throw Absent{"absent.not_set"_id};
    }
    return own.local.data + first + size_t{own.local.lane_stride} * lane;
  }
  auto found = shared_.upper_bound(address);
  const SharedMemory* memory = found == shared_.begin() ? nullptr : &std::prev(found)->second;
  const uint64_t first = memory != nullptr ? address - memory->area.address : 0;
  for (uint64_t at = first; at != first + bytes; ++at) {
    if (memory == nullptr || at >= memory->set.size() || !memory->set[at])
      throw Absent{has_peers_ ? "absent.not_set_here"_id : "absent.not_set"_id};
  }
  return memory->area.data + first;
}

uint64_t LiveBlock::value_in(int reg, int warp, int lane, int calls) const {
  const auto found = warps_[warp].registers.find(key_in_call(reg, calls));
  if (found == warps_[warp].registers.end() || !has_lane(found->second.set, lane)) throw Absent{"absent.not_set"_id};
  return found->second.values[lane];
}

const ptx::Location& LiveBlock::location_of(int variable, int warp, int lane, int calls) const {
  const std::vector<ptx::Location>& all = listing_.info().variables[variable].locations;
  if (all.front().from < 0) return all.front();
  const auto found = warps_[warp].locations.find(key_in_call(variable, calls));
  if (found == warps_[warp].locations.end() || !has_lane(found->second.set, lane)) throw Absent{"absent.not_set"_id};
  return all[found->second.values[lane]];
}

}  // namespace warploom::debug
