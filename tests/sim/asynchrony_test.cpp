#include <fmt/format.h>

#include <regex>

#include "app/files/trace_file.h"
#include "app/run/figures.h"
#include "tests/support/programs.h"

namespace warploom::test {
namespace {

std::string in_hopper(const std::string& name) { return text_of(in_tests("programs/hopper/" + name)); }

// One line for each finding that is a mistake.
std::string mistakes_among(const std::vector<Finding>& findings) {
  std::string all;
  for (const Finding& it : findings) {
    if (it.severity != Severity::note && (it.kind < FindingKind::wasted_sectors || it.kind > FindingKind::no_branch))
      all += fmt::format("{} {}:{} {}\n", name_of(it.severity), name_of(it.kind), it.line, it.message.english());
  }
  return all;
}

// A source that can use the short names of device.h.
app::Run run_on_hopper(const std::string& source, const std::string& launch, const app::RunOptions& options = {}) {
  const auto scenario = app::parse_scenario("k.toml", "source = 'k.cu'\n" + launch, [&](const std::string& file) {
    return file == "k.cu" ? source : in_hopper(file);
  });
  return runner().simulate(scenario, app::load_profile("h100"), options);
}

app::Run run_pipeline(const std::string& kernel, int omit, const app::RunOptions& options = {}) {
  const bool has_producer = kernel != "groups" && kernel != "neighbours" && kernel != "round_trip";
  return run_on_hopper(
      "#define ONLY_SIMULATED\n#include \"pipelines.h\"",
      fmt::format(R"(
    kernel = "{}"
    grid = 4
    block = {}
    cluster = {}
    args = [{{ name = "from", type = "u32", shape = [64, 64], init = "i * i", tensor_map = {{ box = [2, 64] }} }},
            {{ name = "to", type = "u32", shape = [64, 64], tensor_map = {{ box = [2, 64] }} }},
            {{ name = "in", into = "from" }}, {{ name = "out", into = "to" }},
            {{ name = "omit", type = "i32", value = {} }}])",
                  kernel, has_producer ? 160 : 128, kernel == "multicast" || kernel == "neighbours" ? 2 : 1, omit),
      options);
}

// The body has a tile of 64 words, an mbarrier, and a map of 8 rows of 16 words with a box of 4 rows.
app::Run run_misuse(const std::string& cases, int which, int cluster = 1) {
  return run_on_hopper(R"(#include "device.h"
    #define BULK(to, bytes) PTX("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" \
                                ::"r"(to), "l"(data), "r"(bytes), "r"(shared(bar)))
    #define BOX(to, map, x) PTX("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes " \
                                "[%0], [%1, {%2, 0}], [%3];" ::"r"(to), "l"(map), "r"(x), "r"(shared(bar)))
    __global__ void k(const __grid_constant__ CUtensorMap map, uint32_t* data, int which) {
      __shared__ alignas(128) uint32_t tile[64];
      __shared__ uint64_t bar[2];
      init(bar, 1);
      switch (which) {)" + cases +
                           "}}",
                       fmt::format(R"(
    grid = 2
    block = 1
    cluster = {}
    args = [{{ name = "map", type = "u32", shape = [8, 16], init = "i > 99", tensor_map = {{ box = [4, 16] }} }},
            {{ name = "data", into = "map" }}, {{ name = "which", type = "i32", value = {} }}])",
                                   cluster, which));
}

}  // namespace

TEST_CASE("Hopper programs print what the H100 printed") {
  const std::string name =
      GENERATE("barrier_copy", "block_size", "bulk", "cluster", "host_calls", "pipelines", "tensors", "tma");
  const app::ProgramTrace trace = run_program(in_tests("programs/hopper/" + name + ".cu"));
  CAPTURE(name, trace.record.stopped.english());
  CHECK(trace.record.output == in_hopper(name + ".txt"));
  for (const runtime::KernelRecord& kernel : trace.record.kernels)
    CHECK_THAT(mistakes_among(kernel.findings), Catch::Matchers::Equals(""));
  if (name != "host_calls") CHECK_THAT(mistakes_among(trace.record.findings), Catch::Matchers::Equals(""));
}

TEST_CASE("Deleting any one wait or fence from a pipeline gives a finding that names it") {
  const std::string source = in_hopper("pipelines.h");
  const std::regex start(R"(^KERNEL\((\w+)\))");
  const std::regex needed("NEEDED.*; +// (.*)");
  std::string kernel;
  int number = 0;
  int deleted = 0;
  for (const std::string_view line : split(source, '\n')) {
    ++number;
    CAPTURE(line, number);
    if (std::cmatch it; std::regex_search(line.begin(), line.end(), it, start)) {
      CHECK_THAT(mistakes_among(trace_of(run_pipeline(kernel = it.str(1), 0)).findings), Catch::Matchers::Equals(""));
    } else if (std::regex_search(line.begin(), line.end(), it, needed)) {
      CHECK_THAT(mistakes_among(trace_of(run_pipeline(kernel, number)).findings), ContainsSubstring(it.str(1)));
      ++deleted;
    }
  }
  CHECK(deleted == 47);
}

TEST_CASE("Wrong use of mbarriers, bulk copies and clusters ends with a finding") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"wait(bar + 1, 0);", "barrier:.* before it is sure to be initialised"},
      {"init(bar + 1, 0);", "barrier:.* must be 1 to"},
      {"expect(bar, 16); expect(bar, 16);", "barrier:.* has no room"},
      {"wait(bar, 0);", "barrier:.* phase 0 .* expects 1 arrival, but gets 0"},
      {"expect(bar, 256); BULK(shared(tile), 128); wait(bar, 0);", "barrier:.* expects 256 bytes .* bring 128"},
      {"expect(bar, 64); BULK(shared(tile), 128); wait(bar, 0);", "barrier:.* expects 64 bytes .* bring 128"},
      {"expect(bar, 64); BULK(shared(tile), 64); BULK(shared(tile + 16), 64); wait(bar, 0);",
       "race:.* ends without it"},
      {"expect(bar, 64); BULK(shared(tile), 64); wait(bar, 1); *data = *tile;", "race:.* that copy's phase"},
      {"expect(bar, 64); BULK(shared(tile), 64); *data = 1; wait(bar, 0);", "race:.* the asynchronous copy from it"},
      {R"(PTX("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(shared(tile)), "l"(data + blockIdx.x)); data[blockIdx.x] = 1;)",
       "race:.* the asynchronous copy from it"},
      {"BULK(shared(tile), 20 + which * 16);", "bad_copy:.* multiple of 16"},
      {"BULK(shared(tile + 1), 16);", "bad_copy:.* tile\\[1\\].* multiple of 16"},
      {"BULK(shared(tile), 272);", "out_of_bounds:.* tile\\[64\\]"},
      {"BOX(shared(tile), &map, 2);", "bad_copy:.* column 2"},
      {"BOX(shared(tile + 32), &map, 0);", "out_of_bounds:.* tile\\[64\\]"},
      {"BOX(shared(tile), data, 0);", "bad_copy:.* points to no array"},
      {"{ CUtensorMap own = map; BOX(shared(tile), &own, 0); }", "bad_copy:.* __grid_constant__"},
      {"if (blockIdx.x == 0) { *(CUtensorMap*)data = map; BOX(shared(tile), data, 0); }",
       "race:.* fence.proxy.tensormap"},
      {"cluster_sync(); *(int*)__cluster_map_shared_rank(tile, 2) = 1;", "out_of_bounds:.* has only 2 blocks"},
      {"cluster_sync(); BULK(in_block(shared(tile), blockIdx.x ^ 1), 16);", "bad_copy:.* not in the block"},
      {"cluster_sync(); wait((uint64_t*)__cluster_map_shared_rank(bar, 1), 0);", "barrier:.* block"},
      {"blockIdx.x == 0 ? cluster_sync() : wait(bar, 0);", "barrier:.* other threads of its cluster"},
      {R"(PTX("barrier.cluster.arrive;" ::); cluster_sync();)", "barrier:.* a second time"},
  };
  std::string source;
  for (size_t i = 0; i < cases.size(); ++i) source += fmt::format("case {}: {} break;\n", i, cases[i].first);
  for (size_t i = 0; i < cases.size(); ++i) {
    const std::string said = mistakes_among(trace_of(run_misuse(source, int(i), 2)).findings);
    CAPTURE(cases[i].first, said);
    CHECK(std::regex_search(said, std::regex("error " + cases[i].second)));
  }
}

TEST_CASE("A copy's bytes land only at its wait, and its shared-memory side is counted") {
  const app::Run run =
      run_on_hopper(R"(#include "device.h"
    __global__ void k(uint32_t* data) {
      __shared__ volatile uint32_t tile[64];
      const int t = threadIdx.x;
      tile[2 * t] = 7;
      PTX("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(shared((void*)(tile + 2 * t))), "l"(data + t));
      data[32 + t] = tile[2 * t];
      PTX("cp.async.wait_all;" ::);
      data[64 + t] = tile[2 * t];
    })",
                    "grid = 1\nblock = 32\nargs = [{ name = 'data', type = 'u32', count = 96, init = '128' }]");
  const Trace& trace = trace_of(run);
  CHECK(errors_of(run) == std::vector<std::string>{"race:7"});
  CHECK(trace.buffers[0].samples[32] == 7);
  CHECK(trace.buffers[0].samples[64] == 128);
  const auto copy =
      std::ranges::find_if(trace.totals, [](const Totals& it) { return it.global_requests * it.shared_requests > 0; });
  REQUIRE(copy != trace.totals.end());
  CHECK((copy->sectors == 4 && copy->wavefronts == 2 && copy->ideal_wavefronts == 1));
}

TEST_CASE("Giving a stage back before reading it is a race, in every round alike") {
  const bool is_early = GENERATE(false, true);
  const app::Run run =
      run_on_hopper(R"(#define ONLY_SIMULATED
    #include "device.h"
    #define ARRIVE(bar) PTX("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(shared(&bar)))
    __global__ void k(int* out, int is_early) {
      __shared__ int stage[64];
      __shared__ uint64_t full, empty;
      if (threadIdx.x == 0) init(&full, 64), init(&empty, 64);
      __syncthreads();
      int sum = 0;
      #pragma unroll 1
      for (int round = 0; round < 4; ++round) {
        stage[threadIdx.x] = round;
        ARRIVE(full);
        wait(&full, round % 2);
        if (is_early) ARRIVE(empty);
        sum += stage[63 - threadIdx.x];
        if (!is_early) ARRIVE(empty);
        wait(&empty, round % 2);
      }
      out[threadIdx.x] = sum;
    })",
                    fmt::format("grid = 1\nblock = 64\nargs = [{{ name = 'out', type = 'i32', count = 64 }}, "
                                "{{ name = 'is_early', type = 'i32', value = {} }}]",
                                int(is_early)));
  CHECK(errors_of(run) == (is_early ? std::vector<std::string>{"race:12"} : std::vector<std::string>{}));
}

TEST_CASE("Lanes that ask for the same bulk store start one, but each starts its own load or reduction") {
  const app::Run run =
      run_on_hopper(R"(#include "device.h"
    __global__ void k(uint32_t* data) {
      __shared__ alignas(16) uint32_t tile[32], loaded[32][8];
      __shared__ uint64_t bar;
      const int t = threadIdx.x;
      tile[t] = 1;
      if (t == 0) init(&bar, 32);
      proxy_fence();
      __syncwarp();
      PTX("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 128;" ::"l"(data + t / 16 * 32), "r"(shared(tile)));
      PTX("cp.reduce.async.bulk.global.shared::cta.bulk_group.add.u32 [%0], [%1], 32;" ::"l"(data + 64), "r"(shared(tile)));
      expect(&bar, 32);
      PTX("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 32, [%2];"
          ::"r"(shared(loaded[t])), "l"(data + 72), "r"(shared(&bar)));
      wait(&bar, 0);
      finish_stores();
    })",
                    "grid = 1\nblock = 32\nargs = [{ name = 'data', type = 'u32', count = 80, init = '0' }]");
  CHECK_THAT(mistakes_among(trace_of(run).findings), Catch::Matchers::Equals(""));
  CHECK(trace_of(run).buffers[0].sum == 64 + 32 * 8);
  const app::Settings figures = app::figures_of(run);
  CHECK(figures.at("bulk_requests").integer == 2 + 32 + 32);
  CHECK(figures.at("bulk_sectors").integer == 2 * 4 + 32 + 32);
  CHECK(figures.at("async_shared_wavefronts").integer == 2 + 32 + 32);
  CHECK(figures.at("global_load_requests").integer + figures.at("global_store_requests").integer == 0);
}

TEST_CASE("A trace keeps each copy with its box and its wait, and can be saved") {
  const std::vector<app::Run> runs = app::unpack_runs(
      "k.wlt", app::pack_runs({run_pipeline("specialised", 0, {.keeps_detail = true, .focus = 1})}), 1 << 30);
  const BlockDetail& block = *trace_of(runs.front()).detail_of(1);
  REQUIRE(block.operations.size() == 16);
  REQUIRE(block.maps.size() == 1);
  CHECK((block.maps[0].box[0] == 64 && block.maps[0].box[1] == 2 && block.maps[0].strides[1] == 256));
  const AsyncEvent& second = block.operations[1];
  CHECK((second.kind == AsyncKind::tensor_copy && second.warp == 4 && second.bytes == 512 && second.corner[1] == 18));
  CHECK((second.to.offset == 512 && second.barrier.offset == 8));
  CHECK((second.waiting_warp >= 0 && second.waiting_warp < 4));
  CHECK(std::ranges::count(block.signals, SignalKind::wait, &SignalEvent::kind) == 5 * 8);
}

TEST_CASE("A scenario's cluster and tensor map are refused with their cause") {
  const auto [keys, map, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"cluster = 3", "box = [4, 16]", "cannot be cut into clusters of 3"},
      {"", "box = [4, 3]", "12 bytes, which is not a multiple of 16"},
      {"", "box = [16]", "a box of 1 dimension, but its shape has 2"},
      {"", "box = [4, 16], swizzle = 32", "more than its swizzle of 32"},
      {"", "box = [4, 16], swizzle = 16", "0, 32, 64 or 128"},
      {"", "box = [4, 16], strides = [20]", "which has only 512"},
      {"", "box = [4, 16], fill = 'nan'", "only floating-point"},
  }));
  CHECK_THROWS_WITH(run_on_hopper("", fmt::format("grid = 2\nblock = 1\n{}\nargs = [{{ name = 'm', type = 'u32', shape "
                                                  "= [8, 16], tensor_map = {{ {} }} }}]",
                                                  keys, map)),
                    ContainsSubstring(cause));
}

}  // namespace warploom::test
