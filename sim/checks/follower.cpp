#include "sim/checks/follower.h"

#include "sim/ptx/shuffle.h"

namespace warploom::checks {
namespace {

using ptx::Operand;

std::span<const Operand> items_of(const Operand& operand) {
  return operand.is(Operand::Kind::list) ? std::span(operand.items) : std::span(&operand, 1);
}

// Registers are numbered from 0 up, and the bytes of parameters from -1 down.
int64_t parameter_byte(int variable, int64_t offset) { return -1 - (int64_t{variable} << 20) - (offset & 0xfffff); }

uint64_t memory_byte(Place place, ptx::Space space, int thread) {
  return uint64_t(space == ptx::Space::local ? 1024 + thread : place.region) << 32 | uint32_t(place.offset);
}

uint64_t memory_byte(const Access& access, int lane) {
  return memory_byte({access.offset(lane), access.area.region}, access.area.space, access.warp * kWarpSize + lane);
}

const Operand* address_in(const ptx::Instruction& instruction) {
  const auto address = std::ranges::find(instruction.operands, Operand::Kind::address, &Operand::kind);
  return address == instruction.operands.end() ? nullptr : &*address;
}

bool is_plain_load(const ptx::Instruction& it) { return it.is(ptx::Opcode::ld) || it.is(ptx::Opcode::ldu); }

}  // namespace

void Follower::block_starts(uint64_t /*block*/, size_t seat, Attention attention) {
  Block& block = block_.take(seat);
  block.attention = attention;
  if (!block.memory.empty()) block.memory.clear();
  for (Holders& holders : block.warps) {
    if (!holders.empty()) holders.clear();
  }
}

Taint Follower::held(int warp, int64_t holder, int lane) const {
  const auto found = block_->warps[warp].find(holder);
  return found == block_->warps[warp].end() ? Taint() : found->second.taints[lane];
}

Taint Follower::taint_of(int warp, const Operand& operand, int lane) const {
  return operand.is(Operand::Kind::reg) ? held(warp, operand.index, lane) : Taint();
}

void Follower::hold(int warp, int64_t holder, int lane, const Taint& taint) {
  Holders& holders = block_->warps[warp];
  if (!taint && !holders.contains(holder)) return;
  Holder& it = holders[holder];
  it.taints[lane] = taint;
  it.lanes = taint ? it.lanes | lane_bit(lane) : it.lanes & ~lane_bit(lane);
  if (it.lanes == 0) holders.erase(holder);
}

void Follower::give(int warp, const Operand& to, int lane, const Taint& taint) {
  if (!to.is(Operand::Kind::reg)) return;
  const ptx::Type type = kernel_.module->registers[to.index].type;
  hold(warp, to.index, lane, taint.with(low_bits(taint.bits, type == ptx::Type::pred ? 1 : 8 * bytes_of(type))));
}

void Follower::use(int warp, const Operand& operand, LaneMask lanes) {
  operand.for_each([&](const Operand& part) {
    if (!part.is(Operand::Kind::reg) || !block_->warps[warp].contains(part.index)) return;
    for (const int lane : LanesOf(lanes)) doubts_.report(held(warp, part.index, lane).doubt);
  });
}

void Follower::bring(int warp, int lane, int byte, const Taint& taint) {
  if (!taint) return;
  if (!has_lane(incoming_lanes_, lane)) incoming_[lane] = {};
  incoming_lanes_ |= lane_bit(lane);
  incoming_[lane][byte] = merge(doubts_, incoming_[lane][byte], taint);
  block_->attention.follow(warp);
}

void Follower::receive(int warp, int lane, int instruction, uint32_t bytes, DoubtId doubt, bool may_be_padding) {
  const ptx::Instruction& it = kernel_.instruction(instruction);
  if (!is_plain_load(it) && !it.is(ptx::Opcode::cp) && !it.is(ptx::Opcode::shfl) &&
      !(it.is(ptx::Opcode::atom) && it.has("exch")))
    return doubts_.report(doubt);
  for (const int byte : LanesOf(bytes)) bring(warp, lane, byte, {0xff, doubt, may_be_padding});
  block_->attention.listen(Topic::accesses);
  block_->attention.listen(Topic::synchronisation);
  block_->attention.listen(Topic::asynchrony);
}

// Padding is narrower than its struct's alignment. So an access has a field in it too, unless the compiler copies
// the struct in pieces of several sizes, or its alignment is more than one access can take.
bool Follower::could_be_padding(const Site& site, uint32_t bytes) const {
  if (std::popcount(bytes) < site.bytes) return true;
  const ptx::Instruction& it = kernel_.instruction(site.instruction);
  const ptx::Segment& segment = kernel_.flow.segments[kernel_.flow.segment_of[site.instruction]];
  const Operand& base = address_in(it)->items.front();
  for (int i = segment.first; i < segment.end; ++i) {
    const ptx::Instruction& other = kernel_.instruction(i);
    const auto use = i != site.instruction && other.opcode == it.opcode && other.source == it.source
                         ? ptx::memory_use_of(other)
                         : std::nullopt;
    if (use && use->address->items.front().kind == base.kind && use->address->items.front().index == base.index &&
        (use->bytes != site.bytes || site.bytes >= 16))
      return true;
  }
  return false;
}

Follower::Bytes Follower::stored_by(int warp, const ptx::Instruction& store, int lane) const {
  if (store.is(ptx::Opcode::cp)) return has_lane(incoming_lanes_, lane) ? incoming_[lane] : Bytes();
  Bytes bytes{};
  if (!store.is(ptx::Opcode::st) || store.operands.size() < 2 || store.types.empty()) return bytes;
  const size_t size = bytes_of(store.types.back());
  size_t at = 0;
  for (const Operand& value : items_of(store.operands[1])) {
    const Taint taint = taint_of(warp, value, lane);
    for (size_t byte = 0; byte < size && at < bytes.size(); ++byte)
      bytes[at++] = taint.with(taint.bits >> 8 * (byte % 8) & 0xff);
  }
  return bytes;
}

uint32_t Follower::doubtful_bytes(const Access& store, int lane) const {
  const Bytes bytes = stored_by(store.warp, kernel_.instruction(store.site->instruction), lane);
  uint32_t doubtful = 0;
  for (int byte = 0; byte < store.site->bytes; ++byte) doubtful |= uint32_t(bool(bytes[byte])) << byte;
  return doubtful;
}

// What goes to global memory is a result.
void Follower::keep(const Access& store, int lane) {
  const Bytes bytes = stored_by(store.warp, kernel_.instruction(store.site->instruction), lane);
  for (int byte = 0; byte < store.site->bytes; ++byte) {
    const Taint& taint = bytes[byte];
    if (store.area.space == ptx::Space::global) {
      if (taint && !(taint.may_be_padding && could_be_padding(*store.site, doubtful_bytes(store, lane))))
        doubts_.report(taint.doubt);
    } else if (taint) {
      block_->memory[memory_byte(store, lane) + byte] = taint;
    } else {
      block_->memory.erase(memory_byte(store, lane) + byte);
    }
  }
}

// A bulk copy leaves no doubt where it writes. What it takes to global memory is a result, unless its box is cut short.
void Follower::starts(const AsyncOperation& operation) {
  if (operation.kind == AsyncKind::copy || operation.writes.empty()) return;
  const auto holds = [](const Piece& piece, uint64_t byte) {
    const uint64_t offset = byte - memory_byte({0, piece.area.region}, ptx::Space::shared, 0);
    return std::ranges::any_of(piece.runs, [&](const Extent& run) { return run.first <= offset && offset < run.end; });
  };
  const Piece& to = operation.writes.front();
  if (to.area.space == ptx::Space::shared) {
    if (to.area.peer == Area::kOwn) std::erase_if(block_->memory, [&](const auto& it) { return holds(to, it.first); });
    return;
  }
  uint64_t bytes = 0;
  for (const Extent& run : to.runs) bytes += run.end - run.first;
  if (bytes != operation.bytes || operation.reads.empty()) return;
  for (const auto& [byte, taint] : block_->memory) {
    if (!taint.may_be_padding && holds(operation.reads.front(), byte)) doubts_.report(taint.doubt);
  }
}

// Doubts are not followed into another block.
void Follower::accesses(const Access& access) {
  if (access.area.peer != Area::kOwn) return;
  const bool may_hold_doubts = access.area.space != ptx::Space::global && !block_->memory.empty();
  if (access.site->kind == ptx::MemoryUse::Kind::store) {
    for (const int lane : LanesOf(may_hold_doubts || is_following(access.warp) ? access.lanes : 0)) keep(access, lane);
    return;
  }
  for (const int lane : LanesOf(may_hold_doubts ? access.lanes : 0)) {
    for (int byte = 0; byte < access.site->bytes; ++byte) {
      const auto found = block_->memory.find(memory_byte(access, lane) + byte);
      if (found == block_->memory.end()) continue;
      if (is_plain_load(kernel_.instruction(access.site->instruction))) {
        bring(access.warp, lane, byte, found->second);
      } else {
        receive(access.warp, lane, access.site->instruction, lane_bit(byte), found->second.doubt);
      }
      if (access.site->kind == ptx::MemoryUse::Kind::atomic) block_->memory.erase(found);
    }
  }
}

void Follower::prints(int warp, int lane, int /*instruction*/, Place place, int bytes) {
  const uint64_t first =
      memory_byte(place, place.region == 0 ? ptx::Space::local : ptx::Space::shared, warp * kWarpSize + lane);
  for (int byte = 0; byte < bytes; ++byte) {
    if (const auto found = block_->memory.find(first + byte); found != block_->memory.end())
      doubts_.report(found->second.doubt);
  }
}

// A shuffle hands on one lane's doubt. In a vote or a sum, one lane's is everyone's.
void Follower::exchanges(const Exchange& exchange) {
  const ptx::Instruction& it = kernel_.instruction(exchange.instruction);
  if (block_->warps[exchange.warp].empty() || it.operands.size() < 3) return;
  for (const Operand& operand : std::span(it.operands).subspan(3)) use(exchange.warp, operand, exchange.active);
  for (const int lane : LanesOf(exchange.active)) {
    const auto from = [&](int other) { return taint_of(exchange.warp, it.operands[1], other); };
    Taint taint = taint_of(exchange.warp, it.operands[2], lane);
    if (taint) taint = {UINT32_MAX, taint.doubt};
    if (it.is(ptx::Opcode::shfl)) {
      const auto value = [&](size_t position) {
        return uint32_t(exchange.registers.value_of(it.operands[position], lane));
      };
      taint = merge(doubts_, taint,
                    from(ptx::shuffle_source(ptx::shuffle_mode_of(it), lane, value(2), value(3)).value_or(lane)));
    } else {
      const bool is_ballot = it.has("ballot");
      for (const int other : LanesOf(exchange.members[lane] & exchange.arrived)) {
        if (from(other)) taint = merge(doubts_, taint, {is_ballot ? lane_bit(other) : UINT32_MAX, from(other).doubt});
      }
    }
    for (int byte = 0; byte < 4; ++byte) bring(exchange.warp, lane, byte, taint.with(taint.bits >> 8 * byte & 0xff));
  }
}

void Follower::compute(const Execution& execution) {
  const ptx::Instruction& it = kernel_.instruction(execution.instruction);
  const Holders& holders = block_->warps[execution.warp];
  LaneMask lanes = 0;
  const auto note = [&](int reg) {
    if (const auto found = holders.find(reg); found != holders.end()) lanes |= found->second.lanes;
  };
  it.for_each_read(note);
  it.for_each_written(note);

  const std::span<const Operand> results = items_of(it.operands[0]);
  std::vector<Taint> taints;
  for (const int lane : LanesOf(lanes & execution.active)) {
    const std::function<Taint(const Operand&)> source = [&](const Operand& operand) {
      return taint_of(execution.warp, operand, lane);
    };
    const Taint guard = it.guard ? source(*it.guard) : Taint();
    if (!guard && !has_lane(execution.executed, lane)) continue;
    taints.clear();
    for (size_t i = 0; i < results.size(); ++i)
      taints.push_back(guard ? Taint{UINT64_MAX, guard.doubt}
                             : Computation{it, execution.registers, lane, doubts_, source}.result(i));
    for (size_t i = 0; i < results.size(); ++i) give(execution.warp, results[i], lane, taints[i]);
  }
}

// Observers do not hear of the accesses by which arguments and results are passed.
void Follower::pass_parameter(const Execution& execution) {
  const ptx::Instruction& it = kernel_.instruction(execution.instruction);
  const Operand& address = *address_in(it);
  if (!address.items[0].is(Operand::Kind::variable) || it.types.empty()) return;
  const auto callees = callees_result_.find(address.items[0].index);
  const int variable = callees == callees_result_.end() ? address.items[0].index : callees->second;
  const int size = std::min(bytes_of(it.types.back()) * it.vector_length(), int(Bytes().size()));
  for (const int lane : LanesOf(execution.executed)) {
    const Bytes stored = stored_by(execution.warp, it, lane);
    for (int byte = 0; byte < size; ++byte) {
      const int64_t holder = parameter_byte(variable, address.value + byte);
      if (it.is(ptx::Opcode::st)) {
        hold(execution.warp, holder, lane, stored[byte]);
      } else {
        bring(execution.warp, lane, byte, held(execution.warp, holder, lane));
      }
    }
  }
}

// What printf, malloc and their like are given is used.
void Follower::call(const Execution& execution) {
  const ptx::Instruction& it = kernel_.instruction(execution.instruction);
  const Operand* callee = ptx::callee_of(it);
  if (callee == nullptr || callee == &it.operands.back() || !callee->is(Operand::Kind::function)) return;
  const ptx::Function& function = kernel_.module->functions[callee->index];
  for (size_t i = 0; i < std::min(callee[1].items.size(), function.parameters.size()); ++i) {
    for (uint64_t byte = 0; byte < kernel_.module->variables[function.parameters[i]].bytes; ++byte) {
      for (const int lane : LanesOf(execution.executed)) {
        const Taint taint = held(execution.warp, parameter_byte(callee[1].items[i].index, byte), lane);
        hold(execution.warp, parameter_byte(function.parameters[i], byte), lane, taint);
        if (!function.is_defined) doubts_.report(taint.doubt);
      }
    }
  }
}

void Follower::before(const Execution& execution) {
  const ptx::Instruction& it = kernel_.instruction(execution.instruction);
  const ptx::Control control = ptx::control_of(it);
  const bool has_address = address_in(it) != nullptr;
  if (control == ptx::Control::none && !has_address) {
    if (it.writes_first_operand()) compute(execution);
    return;
  }

  if (it.guard) use(execution.warp, *it.guard, execution.active);
  if (control == ptx::Control::warp_sync) return;
  // Every operand but a plain store's value decides where the instruction goes, or is lost to us once it has run.
  for (size_t i = it.writes_first_operand() ? 1 : 0; i < it.operands.size(); ++i) {
    if (!it.is(ptx::Opcode::st) || i != 1) use(execution.warp, it.operands[i], execution.executed);
  }
  if (has_address && it.space() == ptx::Space::param) pass_parameter(execution);
  if (control == ptx::Control::call) call(execution);
}

void Follower::take_incoming(const Execution& execution) {
  const ptx::Instruction& it = kernel_.instruction(execution.instruction);
  const LaneMask brought = std::exchange(incoming_lanes_, 0);
  if (!it.writes_first_operand() || it.types.empty()) return;
  const int size = std::max(bytes_of(it.types.back()), 4 * int(!is_plain_load(it)));
  int at = 0;
  for (const Operand& result : items_of(it.operands[0])) {
    const bool had_doubts = block_->warps[execution.warp].contains(result.index);
    for (const int lane : LanesOf(execution.executed & (had_doubts ? kAllLanes : brought))) {
      Taint taint;
      for (int byte = 0; has_lane(brought, lane) && byte < size && at + byte < int(Bytes().size()); ++byte) {
        const Taint& part = incoming_[lane][at + byte];
        taint = merge(doubts_, taint, part.with(part.bits << 8 * (byte % 8)));
      }
      give(execution.warp, result, lane,
           is_signed(it.types.back()) ? taint.with(sign_extend(taint.bits, 8 * size)) : taint);
    }
    at += size;
  }
}

void Follower::after(const Execution& execution) {
  if (address_in(kernel_.instruction(execution.instruction)) != nullptr) take_incoming(execution);
  if (block_->warps[execution.warp].empty()) block_->attention.follow(execution.warp, false);
}

void Follower::wait_ends(const Execution& execution) { take_incoming(execution); }

}  // namespace warploom::checks
