#include "sim/timing/clock_use.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "sim/kernel/derivation.h"
#include "sim/ptx/roles.h"

namespace warploom::timing {
namespace {

constexpr uint64_t kTimerStep = 32;  // nanoseconds

bool reads_place(const ptx::Instruction& instruction) {
  return std::ranges::any_of(instruction.operands,
                             [](const ptx::Operand& it) { return it.name == "%smid" || it.name == "%warpid"; });
}

bool shows_its_operands(const ptx::Flow& flow, const ptx::Instruction& instruction, int index) {
  if (instruction.is(ptx::Opcode::nanosleep)) return false;
  if (!instruction.is(ptx::Opcode::bra)) return !instruction.writes_first_operand() || ptx::memory_use_of(instruction);
  const int loop = flow.nest.loop_of[flow.segment_of[index]];
  return loop == LoopNest::kNone || !flow.loop_polls[loop];
}

}  // namespace

ClockUse::ClockUse(const Kernel& kernel) {
  const auto is_reading = [](const ptx::Instruction& it) { return reads_time(it) || reads_place(it); };
  const std::vector<bool> is_derived = derived_registers(kernel, is_reading);
  kernel.flow.for_each_instruction([&](int i) {
    const ptx::Instruction& it = kernel.instruction(i);
    reads |= is_reading(it);
    it.for_each_read([&](int reg) { matters |= is_derived[reg] && shows_its_operands(kernel.flow, it, i); });
  });
}

bool reads_time(const ptx::Instruction& instruction) {
  return std::ranges::any_of(instruction.operands, [](const ptx::Operand& it) {
    return it.is(ptx::Operand::Kind::special) && (it.name.starts_with("%clock") || it.name.starts_with("%globaltimer"));
  });
}

bool is_sleep(const sass::Instruction& instruction) { return instruction.opcode() == 0x15d; }

bool reads_time(const sass::Instruction& instruction) {
  constexpr std::array kReadSpecialRegisters{0x005U, 0x0cbU, 0x119U, 0x1c3U};  // CS2R CS2UR S2R S2UR
  constexpr unsigned kFirstClock = 0x50;  // then its high half, and the two of the global timer
  return std::ranges::count(kReadSpecialRegisters, instruction.opcode()) > 0 &&
         (instruction.high >> 8 & 0xfc) == kFirstClock;
}

uint64_t nanoseconds_at(const Profile& gpu, uint64_t cycle) {
  constexpr uint64_t kAtSwitchOn = 1ULL << 40;  // programs take a time of 0 to mean "never"
  return kAtSwitchOn + uint64_t(double(cycle) * 1000 / gpu.clock_mhz) / kTimerStep * kTimerStep;
}

// An H100 wakes the warp when its timer next reaches a multiple of the power of two above the time asked for.
int64_t end_of_sleep(const Profile& gpu, int64_t cycle, uint32_t nanoseconds) {
  constexpr uint64_t kLongestPeriod = 1 << 20;
  constexpr int64_t kShortestSleep = 75;  // cycles
  const double period =
      double(std::clamp(std::bit_ceil(uint64_t{nanoseconds} + 1), kTimerStep, kLongestPeriod)) * gpu.clock_mhz / 1000;
  return std::max(cycle + kShortestSleep, int64_t(std::ceil((std::floor(double(cycle) / period) + 1) * period)));
}

}  // namespace warploom::timing
