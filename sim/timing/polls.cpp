#include "sim/timing/polls.h"

#include <algorithm>
#include <set>

#include "sim/core/bytes.h"
#include "sim/ptx/roles.h"

namespace warploom::timing {
namespace {

using ptx::Opcode;
using RegisterSet = std::set<int>;

bool reads_one_of(const ptx::Instruction& instruction, const RegisterSet& registers) {
  bool reads = false;
  instruction.for_each_read([&](int reg) { reads |= registers.contains(reg); });
  return reads;
}

// Adds every register that the instructions work out from those in the set.
void spread_through(const Kernel& kernel, const std::vector<int>& body, RegisterSet& registers) {
  for (size_t before = 0; std::exchange(before, registers.size()) != registers.size();) {
    for (const int i : body) {
      if (reads_one_of(kernel.instruction(i), registers))
        kernel.instruction(i).for_each_written([&](int reg) { registers.insert(reg); });
    }
  }
}

// The registers that may differ from one turn of a loop to the next.
RegisterSet changing_in(const Kernel& kernel, const std::vector<int>& body, const std::vector<int>& writers) {
  std::map<int, int> writers_inside;
  for (const int i : body) kernel.instruction(i).for_each_written([&](int reg) { ++writers_inside[reg]; });
  RegisterSet changing;
  for (const int i : body) {
    const ptx::Instruction& instruction = kernel.instruction(i);
    const bool is_fresh = ptx::memory_use_of(instruction) || instruction.is(Opcode::call);
    // A register that is given a constant here may serve another loop as its counter.
    const bool is_constant =
        instruction.is(Opcode::mov) && !instruction.guard && instruction.operands[1].is(ptx::Operand::Kind::integer);
    instruction.for_each_written([&](int reg) {
      if (is_fresh || (is_constant ? writers_inside[reg] : writers[reg]) > 1) changing.insert(reg);
    });
  }
  spread_through(kernel, body, changing);
  return changing;
}

bool is_strong_read(const ptx::Instruction& instruction) {
  return (instruction.is(Opcode::ld) || instruction.is(Opcode::atom)) && ptx::may_poll(instruction) &&
         ptx::memory_use_of(instruction);
}

bool is_exchange(const ptx::Instruction& instruction) { return instruction.has("cas") || instruction.has("exch"); }

// A lock's own work may be inside its loop. Any other poll must decide whether the loop ends.
bool steers_loop(const Kernel& kernel, const std::vector<int>& body, int poll, int loop) {
  RegisterSet found;
  kernel.instruction(poll).for_each_written([&](int reg) { found.insert(reg); });
  spread_through(kernel, body, found);
  const ptx::Flow& flow = kernel.flow;
  return std::ranges::any_of(body, [&](int i) {
    if (!kernel.instruction(i).is(Opcode::bra) || !reads_one_of(kernel.instruction(i), found)) return false;
    return is_exchange(kernel.instruction(poll)) ||
           std::ranges::any_of(flow.successors[flow.segment_of[i]],
                               [&](int next) { return !flow.nest.contains(loop, next); });
  });
}

bool can_be_followed(const ptx::Instruction& link) {
  constexpr std::array kKnown{Opcode::mov,  Opcode::cvt,     Opcode::add,    Opcode::sub,    Opcode::shr,
                              Opcode::setp, Opcode::bit_and, Opcode::bit_or, Opcode::bit_xor};
  const auto is_plain = [](const ptx::Operand& it) {
    return it.is(ptx::Operand::Kind::reg) || it.is(ptx::Operand::Kind::integer);
  };
  return std::ranges::count(kKnown, link.opcode) > 0 && !link.guard && link.operands.size() <= 3 &&
         std::ranges::all_of(link.types, ptx::is_integer) && std::ranges::all_of(link.operands, is_plain);
}

std::vector<Poll::Link> test_of(const Kernel& kernel, int poll) {
  const ptx::Operand& result = kernel.instruction(poll).operands.front();
  if (!result.is(ptx::Operand::Kind::reg)) return {};
  RegisterSet holders{result.index};
  std::map<int, std::vector<Poll::Link>> ways{{result.index, {}}};  // by the register that they lead to
  for (int i = poll + 1; i < kernel.flow.segments[kernel.flow.segment_of[poll]].end; ++i) {
    const ptx::Instruction& link = kernel.instruction(i);
    if (!can_be_followed(link) || !reads_one_of(link, holders)) continue;
    const int position =
        link.operands[1].is(ptx::Operand::Kind::reg) && holders.contains(link.operands[1].index) ? 1 : 2;
    std::vector<Poll::Link> way = ways.at(link.operands[position].index);
    way.push_back({i, position});
    if (link.is(Opcode::setp)) return way;
    if (way.size() == Poll::kLongestTest) continue;
    holders.insert(link.operands[0].index);
    ways[link.operands[0].index] = std::move(way);
  }
  return {};
}

// Which way round the answer is does not matter, since it is only set beside another.
bool compared(const ptx::Instruction& setp, uint64_t a, uint64_t b) {
  const int bits = ptx::bits_of(setp.types.back());
  const std::strong_ordering order = ptx::is_signed(setp.types.back()) ? sign_extend(a, bits) <=> sign_extend(b, bits)
                                                                       : low_bits(a, bits) <=> low_bits(b, bits);
  if (setp.has("eq") || setp.has("ne")) return std::is_eq(order);
  return setp.has("lt") || setp.has("ge") || setp.has("lo") || setp.has("hs") ? std::is_lt(order) : std::is_gt(order);
}

uint64_t passed_through(const ptx::Instruction& link, uint64_t a, uint64_t b) {
  const int bits = ptx::bits_of(link.types.back());
  switch (link.opcode) {
    case Opcode::add: return a + b;
    case Opcode::sub: return a - b;
    case Opcode::shr: return low_bits(a, bits) >> std::min<uint64_t>(b, 63);
    case Opcode::bit_and: return a & b;
    case Opcode::bit_or: return a | b;
    case Opcode::bit_xor: return a ^ b;
    case Opcode::setp: return compared(link, a, b);
    default: return ptx::is_signed(link.types.back()) ? sign_extend(a, bits) : low_bits(a, bits);
  }
}

}  // namespace

Polls::Polls(const Kernel& kernel) : kernel_(kernel), waiting_loops_(kernel.flow.nest.loops.size()) {
  if (std::ranges::count(kernel.flow.loop_polls, true) == 0) return;
  std::vector<int> writers(kernel.module->registers.size());
  kernel.flow.for_each_instruction(
      [&](int i) { kernel.instruction(i).for_each_written([&](int reg) { ++writers[reg]; }); });
  for (int loop = 0; loop < int(waiting_loops_.size()); ++loop) {
    if (kernel.flow.loop_polls[loop]) search(loop, writers);
  }
}

void Polls::search(int loop, const std::vector<int>& writers) {
  const ptx::Flow& flow = kernel_.flow;
  std::vector<int> body;
  std::vector<int> reads;
  flow.for_each_instruction([&](int i) {
    if (!flow.nest.contains(loop, flow.segment_of[i])) return;
    body.push_back(i);
    if (flow.nest.loop_of[flow.segment_of[i]] == loop && is_strong_read(kernel_.instruction(i))) reads.push_back(i);
  });
  if (reads.empty()) return;
  const RegisterSet changing = changing_in(kernel_, body, writers);
  for (const int read : reads) {
    if (reads_one_of(kernel_.instruction(read), changing) || !steers_loop(kernel_, body, read, loop)) continue;
    waiting_loops_[loop] = true;
    add(read, loop);
    add_first_try(read, loop);
  }
}

void Polls::add(int instruction, int loop) {
  polls_[instruction] = {loop, is_exchange(kernel_.instruction(instruction)), test_of(kernel_, instruction)};
}

// The compiler often copies a loop's first try to just before it.
void Polls::add_first_try(int instruction, int loop) {
  const ptx::Flow& flow = kernel_.flow;
  const ptx::Instruction& poll = kernel_.instruction(instruction);
  const auto leads_to = [&](int segment, auto wanted) { return std::ranges::any_of(flow.successors[segment], wanted); };
  const auto is_header = [&](int segment) { return segment == flow.nest.loops[loop].header; };
  const auto is_near = [&](int segment) { return is_header(segment) || leads_to(segment, is_header); };
  flow.for_each_instruction([&](int i) {
    const ptx::Instruction& other = kernel_.instruction(i);
    if (other.opcode == poll.opcode && other.source == poll.source && is_strong_read(other) &&
        !flow.nest.contains(loop, flow.segment_of[i]) && leads_to(flow.segment_of[i], is_near))
      add(i, loop);
  });
}

const Poll* Polls::at(int instruction) const {
  const auto found = polls_.find(instruction);
  return found == polls_.end() ? nullptr : &found->second;
}

const ptx::Operand* Polls::other_operand(const Poll::Link& link) const {
  const std::vector<ptx::Operand>& operands = kernel_.instruction(link.instruction).operands;
  return operands.size() == 3 ? &operands[3 - link.position] : nullptr;
}

bool Polls::verdict(const Poll& poll, uint64_t value, std::span<const uint64_t> others) const {
  for (size_t i = 0; i < poll.test.size(); ++i) {
    const ptx::Instruction& link = kernel_.instruction(poll.test[i].instruction);
    value =
        poll.test[i].position == 1 ? passed_through(link, value, others[i]) : passed_through(link, others[i], value);
  }
  return value != 0;
}

}  // namespace warploom::timing
