// The rules of the SM, one at a time.
#include "sim/timing/constant_caches.h"
#include "sim/timing/dispatcher.h"
#include "sim/timing/load_store_unit.h"
#include "sim/timing/request_queues.h"
#include "sim/timing/scheduler.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

using timing::Line;

// FFMA R4, Ra, Rb, Rc, where each bit of `kept` is a `.reuse`.
sass::Instruction multiply_add(uint64_t a, uint64_t b, uint64_t c, uint64_t kept = 0) {
  return {.low = 0x7223 | 4 << 16 | a << 24 | b << 32, .high = c | kept << 58};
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

TEST_CASE("Another pipe gets a bank a cycle after the integer pipe") {
  const auto second_issue = [](bool takes_over) {
    const timing::BankUse two_even{.reads = {2, 0}};
    timing::RegisterBanks banks;
    return banks.use(banks.use(0, two_even, true) + 1, two_even, true, takes_over);
  };
  CHECK(second_issue(false) == 2);
  CHECK(second_issue(true) == 3);
}

TEST_CASE("Work that is booked out of order still takes its turn") {
  timing::Calendar calendar;
  CHECK(calendar.serve(1000, 20) == 1020);
  CHECK(calendar.serve(96, 32) == 128);
  CHECK(calendar.serve(96, 40) == 168);
  CHECK(calendar.serve(992, 20) == 1032);
}

TEST_CASE("The next block goes to the emptiest SM, one at a time") {
  timing::Dispatcher dispatcher(2, 1);
  CHECK(dispatcher.next() == timing::kNever);
  for (int place = 0; place < 3; ++place) dispatcher.add_room(0, 100);
  for (int place = 0; place < 3; ++place) dispatcher.add_room(1, 101);
  std::vector<std::pair<int, timing::Cycle>> sent;
  for (int block = 0; block < 4; ++block) {
    const auto [sm, arrival] = dispatcher.send(10);
    sent.emplace_back(sm, arrival);
  }
  CHECK(sent == decltype(sent){{0, 100}, {1, 110}, {0, 120}, {1, 130}});
}

TEST_CASE("A cluster waits until each SM of a row has room") {
  timing::Dispatcher dispatcher(4, 2);
  dispatcher.add_room(1, 10);
  dispatcher.add_room(2, 20);
  CHECK(dispatcher.next() == timing::kNever);
  dispatcher.add_room(3, 50);
  CHECK(dispatcher.next() == 50);
  CHECK(dispatcher.send(1).first_sm == 2);
}

TEST_CASE("A scheduler prefers its oldest block, whose warps take turns") {
  const timing::Step step = step_of(sass::Kind::integer, 0);
  timing::Scheduler scheduler;
  for (const auto& [place, rank] : {std::pair{0, 1}, {1, 0}, {2, 0}}) {
    scheduler.seat(place, nullptr);
    scheduler.set_rank(place, rank);
    scheduler.set_ready(place, 10, step);
  }
  // Each warp pauses for so many cycles after an instruction.
  const auto next_four = [&](int pause) {
    std::string order;
    for (int i = 0; i < 4; ++i) {
      scheduler.choose();
      order += std::to_string(scheduler.chosen_place());
      scheduler.set_ready(scheduler.chosen_place(), scheduler.issue(step, scheduler.next()) + pause, step);
    }
    return order;
  };
  CHECK(next_four(2) == "1212");
  CHECK(next_four(1) == "1111");
  CHECK(next_four(3) == "1201");
}

TEST_CASE("The schedulers' queues take turns, and a request that must wait holds up those behind it") {
  timing::Step load = step_of(sass::Kind::load, 0);
  timing::Step constant = step_of(sass::Kind::load_constant, 0);
  load.pipe = timing::Pipe::load_store;
  constant.pipe = timing::Pipe::constant;
  timing::RequestQueues queues(2);
  queues.add(1, {.step = &load});
  CHECK(!queues.is_full(1));
  queues.add(1, {.step = &constant});
  CHECK(queues.is_full(1));
  queues.add(2, {.step = &constant});
  queues.add(2, {.step = &load});

  std::vector<std::pair<int, timing::Cycle>> served;
  for (timing::Cycle now = 0; served.size() < 4; queues.take(queues.next_scheduler())) {
    queues.plan(now, [](int, timing::Pipe pipe) { return timing::Cycle{pipe == timing::Pipe::load_store ? 50 : 0}; });
    served.emplace_back(queues.next_scheduler(), now = queues.next());
  }
  CHECK(served == decltype(served){{2, 0}, {1, 50}, {2, 50}, {1, 50}});
}

TEST_CASE("Each block's first warp gets the next scheduler") {
  const Trace trace = trace_of(run_source("__global__ void k(int* y) { y[blockIdx.x] = 1; }", R"(
    grid = 528
    block = 128
    args = [{ name = "y", type = "i32", count = 528 }])"));
  for (size_t round = 0; round < 4; ++round) {
    const WarpRun& first = trace.warp_runs.at(round * 132 * 4);
    CHECK(first.sm == 0);
    CHECK(first.slot == 4 * round + round);
  }
}

TEST_CASE("A sample is spread over the grid if the first blocks are unlike the rest") {
  const std::string condition = GENERATE("blockIdx.x <= blockIdx.y", "blockIdx.y >= 20", "blockIdx.y < 6");
  const auto run = [&](launch::Timing timing, int threads) {
    return trace_of(run_source(fmt::format(R"(__global__ void k(float* y, int n) {{
      float& own = y[(blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x];
      for (int i = 0; i < ({} ? n : n / 8); ++i) own = own * 0.5f + i;
    }})",
                                           condition),
                               R"(
      grid = [80, 80]
      block = 128
      args = [{ name = "y", type = "f32", count = 819200 }, { name = "n", type = "i32", value = 600 }])",
                               {.simulation = {.timing = timing, .checks = false, .host_threads = threads}}));
  };
  const Trace whole = run(launch::Timing::full, 1);
  const Trace sampled = run(launch::Timing::automatic, 1);
  CHECK(sampled.timing->timed_blocks < 6400);
  CHECK(std::abs(double(*sampled.cycles) / double(*whole.cycles) - 1) < 0.2);
  CHECK(std::ranges::all_of(sampled.warp_runs, [](const WarpRun& it) { return it.start < it.end; }));
  CHECK(sampled.buffers.front().crc32 == whole.buffers.front().crc32);
  CHECK(run(launch::Timing::automatic, 2).cycles == sampled.cycles);
}

TEST_CASE("The ninth request of a line of eight waits for the first to be served") {
  timing::Backlog backlog(8);
  for (int i = 0; i < 7; ++i) CHECK(backlog.add(100 + i) == 0);
  CHECK(backlog.add(107) == 100);
}

TEST_CASE("One warp gets every other pass, and two share them all") {
  const Profile gpu = even_h100();
  timing::MemorySystem memory(gpu, Device(), 0, 1, 1);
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
    timing::MemorySystem memory(gpu, Device(), 0, 1, 1);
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
  timing::MemorySystem memory(gpu, Device(), 0, 1, 1);
  timing::Server address_unit;
  timing::ConstantCaches caches(gpu, memory, address_unit, 1);
  const auto miss = timing::Cycle(gpu.constant_line_latency);
  CHECK(caches.operand(0, 0, {}) == miss);
  CHECK(caches.operand(500, 0, {}) == miss);
  CHECK(caches.operand(500, 1, {}) == 500 + miss);
}

TEST_CASE("A match takes longer for each different value") {
  const auto cycles = [](int values) {
    return *trace_of(
                run_source("__global__ void k(unsigned* y, int n) { y[0] = __match_any_sync(~0u, threadIdx.x & n); }",
                           fmt::format(R"(
      grid = 1
      block = 32
      args = [{{ name = "y", type = "u32", count = 1 }}, {{ name = "n", type = "i32", value = {} }}])",
                                       values - 1)))
                .cycles;
  };
  CHECK(cycles(32) - cycles(8) == 24 * uint64_t(even_h100().match_latency));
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
