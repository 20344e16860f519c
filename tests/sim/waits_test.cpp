#include <fmt/format.h>

#include "app/files/scenario_file.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

os::Path wait_case(const std::string& name) { return in_tests("reference/waits/cases/" + name + ".toml"); }

Trace timed_with(const std::string& name, const Profile& gpu, const app::RunOptions& options = {}) {
  return trace_of(runner().simulate(app::load_scenario(wait_case(name)), gpu, options));
}

Trace in_detail(const std::string& name) { return timed_with(name, app::load_profile("h100"), {.keeps_detail = true}); }

// What one cycle more of a figure adds to the launch.
int64_t cost_of_a_cycle(const std::string& name, double Profile::* figure, int cycles = 1) {
  Profile gpu = app::load_profile("h100");
  const app::RunOptions unchecked{.simulation = {.checks = false}};
  const auto before = int64_t(*timed_with(name, gpu, unchecked).cycles);
  gpu.*figure += cycles;
  return (int64_t(*timed_with(name, gpu, unchecked).cycles) - before) / cycles;
}

std::vector<Span> waits_for(const Trace& trace, int warp, Awaited what) {
  std::vector<Span> found;
  std::ranges::copy_if(trace.detail_of(0, warp)->spans, std::back_inserter(found),
                       [&](const Span& it) { return it.awaited == what; });
  return found;
}

uint64_t cycles_of_source(const std::string& source, int blocks, int threads) {
  const std::string launch = fmt::format(
      "format = 1\nkernel = 'k'\ngrid = [{}]\nblock = [{}]\n"
      "args = [{{ name = 'flags', type = 'i32', count = 8192 }}]\n",
      blocks, threads);
  const std::string work = R"(
    __device__ int work(int x, int steps) {
      #pragma unroll 1
      for (int i = 0; i < steps; ++i) x = x * x + 1;
      return x;
    })";
  return *trace_of(run_source(work + source, launch, {.simulation = {.checks = false}})).cycles;
}

}  // namespace

TEST_CASE("Waits: a spin lasts until its flag is raised, whichever warp the interpreter runs first") {
  const auto cycles = [](int raiser, int steps) {
    return double(cycles_of_source(fmt::format(R"(
      __global__ void k(volatile int* flags) {{
        if (threadIdx.x == {0}) flags[0] = work(flags[9], {1}) | 1;
        if (threadIdx.x == 32 - {0}) {{
          for (int tries = 0; flags[0] == 0 && tries < 1000000; ++tries) {{}}
          flags[1] = work(flags[9], {1});
        }}
      }})",
                                               raiser, steps),
                                   1, 64));
  };
  CHECK(cycles(32, 1) < 3000);
  CHECK(std::abs(cycles(32, 1000) / cycles(0, 1000) - 1) < 0.02);
  const auto alone = double(cycles_of_source("__global__ void k(int* flags) { *flags = work(*flags, 1000); }", 1, 1));
  CHECK(std::abs(cycles(0, 1000) / alone - 2) < 0.1);
}

TEST_CASE("Waits: a loop that gives up, or that only reads, keeps its turns") {
  const char* loop = GENERATE("for (int i = 0; flags[0] == 0 && i < 200; ++i) {}",
                              "int at = 0; for (int i = 0; i < 200; ++i) at = flags[at]; flags[1] = at;");
  CHECK(cycles_of_source(fmt::format("__global__ void k(volatile int* flags) {{ {} }}", loop), 1, 1) > 200 * 200);
}

TEST_CASE("Waits: a consumer waits for the count that it needs, and not for the last") {
  const Trace trace = in_detail("counted_items");
  const std::vector<Span> waits = waits_for(trace, 1, Awaited::flag);
  REQUIRE(!waits.empty());
  CHECK(waits.front().ended_by == 1);
  CHECK(waits.front().end < *trace.cycles / 20);
}

TEST_CASE("Waits: holders of a lock take turns, and work outside it side by side") {
  const auto cycles = [](int inside, int outside, int blocks) {
    return double(cycles_of_source(fmt::format(R"(
      __global__ void k(int* flags) {{
        int x = flags[64];
        for (int round = 0; round < 4; ++round) {{
          x = work(x, {});
          while (atomicCAS(flags, 0, 1) != 0) {{}}
          x = work(x + atomicAdd(flags + 32, 0), {});
          atomicExch(flags + 96, x);
          atomicExch(flags, 0);
        }}
        flags[128 + blockIdx.x] = x;
      }})",
                                               outside, inside),
                                   blocks, 1));
  };
  CHECK(std::abs(cycles(2000, 1, 4) / cycles(2000, 1, 1) - 4) < 0.2);
  CHECK(cycles(1, 2000, 4) / cycles(1, 2000, 1) < 1.05);
}

TEST_CASE("Waits: a named barrier holds up only its own warps") {
  const Trace trace = in_detail("two_teams");
  uint64_t waited = 0;
  for (const TimingDetail::Stalls& stalls : trace.timing->stalls) waited += stalls[int(Stall::barrier)];
  CHECK(waited < 8 * *trace.cycles / 10);
  // Each team has 32 barriers, and pays for none of the other's. They share schedulers, which blurs a single cycle.
  CHECK(std::abs(cost_of_a_cycle("two_teams", &Profile::barrier_latency, 50) - 32) <= 4);
}

TEST_CASE("Waits: a sample ends, though its blocks wait for blocks that it lacks or has no room for") {
  const char* awaited = GENERATE("gridDim.x - 1", "min(blockIdx.x + 100, gridDim.x - 1)");
  const uint64_t cycles = cycles_of_source(fmt::format(R"(
    __global__ void k(volatile int* flags) {{
      flags[4096 + blockIdx.x] = work(flags[8191], 3000);
      flags[blockIdx.x] = 1;
      while (flags[{}] == 0) {{}}
    }})",
                                                       awaited),
                                           1000, 1);
  CHECK(cycles > 3000 * 20);
  CHECK(cycles < 3000 * 100);
}

TEST_CASE("Waits: each latency costs exactly its cycles for each use") {
  CHECK(cost_of_a_cycle("by_async_copy", &Profile::async_copy_latency) == 64);
  CHECK(cost_of_a_cycle("mbarrier_rally_12", &Profile::mbarrier_latency) == 128);
  CHECK(cost_of_a_cycle("fences_32", &Profile::block_fence_latency) == 128);
  CHECK(cost_of_a_cycle("bulk_chain_small", &Profile::bulk_load_latency) == 64);
  CHECK(cost_of_a_cycle("bulk_stores_one_sm", &Profile::bulk_store_latency) == 32);
  CHECK(cost_of_a_cycle("box_chain", &Profile::tensor_map_latency) == 1);
  CHECK(cost_of_a_cycle("products_64_0", &Profile::wgmma_latency) == 64);
  CHECK(cost_of_a_cycle("products_128_1", &Profile::wgmma_latency) == 1);
  CHECK(cost_of_a_cycle("cluster_barriers_relaxed", &Profile::cluster_barrier_latency) == 64);
  CHECK(cost_of_a_cycle("remote_chain", &Profile::remote_shared_latency) == 128);
}

TEST_CASE("Waits: a warp is held until a latency after the copy that it waits for, and no longer") {
  const Trace trace = in_detail("bulk_chain_small");
  const std::vector<Span> waits = waits_for(trace, 0, Awaited::copy);
  const std::vector<AsyncEvent>& copies = trace.detail_of(0)->operations;
  REQUIRE(waits.size() == 64);
  REQUIRE(copies.size() == 64);
  const double latency = app::load_profile("h100").mbarrier_latency;
  for (size_t i = 0; i < waits.size(); ++i) CHECK(waits[i].end == copies[i].end_cycle + latency);
}

TEST_CASE("Waits: the timeline tells a producer's waits from a consumer's") {
  const Trace trace = in_detail("fed_one_block");
  constexpr int kProducer = 4;
  const std::vector<Span> for_room = waits_for(trace, kProducer, Awaited::mbarrier);
  REQUIRE(for_room.size() > 20);
  CHECK(for_room[0].barrier != for_room[1].barrier);
  CHECK(for_room[0].barrier == for_room[2].barrier);
  CHECK((for_room[0].ended_by >= 1 && for_room[0].ended_by <= 4));
  CHECK(waits_for(trace, kProducer, Awaited::product).empty());
  CHECK(waits_for(trace, 0, Awaited::product).size() == 32);
  CHECK(waits_for(trace, 0, Awaited::copy).front().ended_by == 1 + kProducer);
}

TEST_CASE("Waits: a barrier for the grid lets blocks work side by side, and holds all for the slowest") {
  const auto cycles = [](const char* steps) {
    return double(cycles_of_source(fmt::format(R"(
      __global__ void k(int* flags) {{
        int x = flags[64];
        for (int round = 0; round < 4; ++round) {{
          x = work(x, {});
          __syncthreads();
          if (threadIdx.x == 0) {{
            atomicAdd(flags, 1);
            while (*(volatile int*)flags < (round + 1) * gridDim.x) {{}}
          }}
          __syncthreads();
        }}
        flags[128 + blockIdx.x] = x;
      }})",
                                               steps),
                                   4, 64));
  };
  CHECK(std::abs(cycles("blockIdx.x == round ? 2000 : 1") / cycles("2000 + blockIdx.x") - 1) < 0.05);
  CHECK(cycles("2000 + blockIdx.x") < 4 * 2000 * 40);
}

TEST_CASE("Waits: a cluster's blocks start together, on a row of the SMs that clusters can use") {
  const Trace trace = timed_with("cluster_barriers_many", app::load_profile("h100"));
  int highest = 0;
  for (uint64_t block = 0; block < trace.shape.grid.volume(); ++block) {
    REQUIRE(trace.run_of(block, 0)->sm == trace.run_of(block / 4 * 4, 0)->sm + block % 4);
    highest = std::max<int>(highest, trace.run_of(block, 0)->sm);
  }
  CHECK(highest == 119);
}

}  // namespace warploom::test
