// The rules of the SM and of memory, one at a time.
#include "sim/timing/constant_caches.h"
#include "sim/timing/load_store_unit.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

using timing::Line;

// FFMA R4, Ra, Rb, Rc, where each bit of `kept` is a `.reuse`.
sass::Instruction multiply_add(uint64_t a, uint64_t b, uint64_t c, uint64_t kept = 0, uint64_t opcode = 0x223) {
  return {.low = opcode | 0x7000 | 4 << 16 | a << 24 | b << 32, .high = c | kept << 58};
}

// When the last one issues, if each would issue a cycle after the one before.
timing::Cycle last_issue(std::vector<sass::Instruction> instructions, bool of_one_warp = true) {
  timing::RegisterBanks banks;
  timing::Cycle now = -1;
  for (const timing::BankUse& use : timing::bank_uses_of({.instructions = std::move(instructions)}))
    now = banks.use(now + 1, use, of_one_warp);
  return now;
}

// With one side to L2, and all of its slices as near, so that no hash decides a time.
Profile even_h100() {
  Profile gpu = app::load_profile("h100");
  gpu.l2_far_latency = gpu.l2_spread_latency = gpu.translation_latency = 0;
  return gpu;
}

timing::Step step_of(sass::Kind kind, double latency) {
  return {.kind = kind, .latency = uint16_t(latency), .least_passes = 1, .operand_cycles = 2};
}

}  // namespace

TEST_CASE("A bank of registers gives one in a cycle") {
  constexpr uint64_t kNone = 0xff;
  CHECK(last_issue({multiply_add(32, 33, kNone), multiply_add(32, 33, kNone)}) == 1);
  CHECK(last_issue({multiply_add(32, 34, kNone), multiply_add(32, 34, kNone)}) == 2);
  CHECK(last_issue({multiply_add(32, 34, 36), multiply_add(32, 34, 36)}) == 3);
  CHECK(last_issue({multiply_add(32, 34, 36), multiply_add(33, 35, 37)}) == 1);
  CHECK(last_issue({multiply_add(32, 32, kNone), multiply_add(32, 32, kNone)}) == 1);
}

TEST_CASE("A kept register is not read again, unless another warp has come between") {
  const std::vector kept(3, multiply_add(32, 33, 34, 1));
  CHECK(last_issue(kept) == 2);
  CHECK(last_issue(kept, false) == 4);
}

TEST_CASE("An integer product holds up the next write to its bank") {
  CHECK(last_issue({multiply_add(32, 33, 0xff, 0, 0x224), multiply_add(32, 33, 0xff)}) == 2);
}

TEST_CASE("A scheduler's ninth request waits for its first to be served") {
  timing::Backlog backlog;
  for (int i = 0; i < 7; ++i) CHECK(backlog.add(100 + i) == 0);
  CHECK(backlog.add(107) == 100);
}

TEST_CASE("One warp gets every other pass, and two share them all") {
  const Profile gpu = even_h100();
  timing::MemorySystem memory(gpu, 0, 1, 1);
  timing::LoadStoreUnit unit(gpu, memory, 0, gpu.l1_bytes);
  const timing::Request conflicted{.space = ptx::Space::shared, .passes = 32};
  const timing::Step load = step_of(sass::Kind::load_shared, 0);
  CHECK(unit.serve(0, load, conflicted, {}, {0, 0, 0}).taken == 64);
  CHECK(unit.serve(0, load, conflicted, {}, {1, 0, 0}).taken == 64);
  CHECK(unit.serve(0, load, conflicted, {}, {2, 0, 0}).taken == 96);
}

TEST_CASE("Each lane that shares a float atomic's address in shared memory costs one more try") {
  const Profile gpu = even_h100();
  const auto result = [&](uint8_t rivals) {
    timing::MemorySystem memory(gpu, 0, 1, 1);
    timing::Step swap = step_of(sass::Kind::atomic_shared, gpu.shared_latency);
    swap.is_spinning_swap = true;
    return timing::LoadStoreUnit(gpu, memory, 0, gpu.l1_bytes)
        .serve(0, swap, {.space = ptx::Space::shared, .passes = 1, .rivals = rivals}, std::array{Line{}}, {})
        .result;
  };
  CHECK(result(4) - result(1) == 3 * gpu.swap_latency);
}

TEST_CASE("A line of constants is missed once by each scheduler") {
  Profile gpu = even_h100();
  gpu.constant_line_cycles = 0;
  timing::MemorySystem memory(gpu, 0, 1, 1);
  timing::ConstantCaches caches(gpu, memory, 1);
  const auto miss = timing::Cycle(gpu.constant_line_latency);
  CHECK(caches.operand(0, 0, {}) == miss);
  CHECK(caches.operand(500, 0, {}) == miss);
  CHECK(caches.operand(500, 1, {}) == 500 + miss);
}

TEST_CASE("Atomics on one sector queue, and a read waits behind them") {
  const Profile gpu = even_h100();
  timing::MemorySystem memory(gpu, 0, gpu.sms, 1);
  double last = 0;
  for (int sm = 0; sm < 100; ++sm) last = memory.update(0, sm, {7, 1}, 1, 10);
  CHECK(last > 990);
  CHECK(last <= 1000);
  CHECK(memory.update(0, 0, {5, 1}, 1, 10) < 10);
  CHECK(memory.read(0, 0, {1000, 1}) >= last);
}

TEST_CASE("A channel of DRAM does nothing while it is refreshed") {
  Profile gpu = even_h100();
  gpu.dram_channels = 1;
  const double refresh = gpu.dram_refresh_period / 2;
  CHECK(timing::Dram(gpu, 1).move(refresh - 1, 0, 128) < refresh);
  CHECK(timing::Dram(gpu, 1).move(refresh, 0, 128) > refresh + gpu.dram_refresh_cycles);
}

TEST_CASE("Tensor cores run at their published rates") {
  // 16 warps make 64 rounds of 16 products, each of 2,048 multiply-adds in f16 or 1,024 in tf32.
  const auto rate = [](const std::string& type, double multiply_adds) {
    const app::Run run = run_file(in_tests("reference/mechanisms/cases/mma_" + type + "_rate.toml"),
                                  {.simulation = {.checks = false}}, "a100");
    return 16 * 64 * 16 * multiply_adds / double(*trace_of(run).cycles);
  };
  // The launch's start and end take a twentieth of the time.
  CHECK(std::abs(rate("f16", 2048) / 1024 - 0.95) < 0.02);
  CHECK(std::abs(rate("tf32", 1024) / 512 - 0.95) < 0.02);
}

}  // namespace warploom::test
