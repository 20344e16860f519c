// What a kernel reads from its clocks, against the timeline.
#include <cmath>

#include "tests/support/support.h"

namespace warploom::test {
namespace {

// The body has `in`, a chain of indices that lie 128 bytes apart, and `out`.
app::Run run_clocked(const std::string& body, int blocks = 1, int threads = 32, launch::Options options = {}) {
  const std::string source = R"(
__device__ long long timer() { long long t; asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(t)); return t; }
__device__ int sm() { int n; asm volatile("mov.u32 %0, %%smid;" : "=r"(n)); return n; }
__device__ int slot() { int n; asm volatile("mov.u32 %0, %%warpid;" : "=r"(n)); return n; }
__global__ void clocked(const int* in, long long* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
)" + body + "}";
  return run_source(source,
                    fmt::format("kernel = 'clocked'\ngrid = {}\nblock = {}\n"
                                "args = [{{name = 'in', type = 'i32', count = 4096, init = '(i + 32) % 4096'}},"
                                "{{name = 'out', type = 'i64', count = {}}}]",
                                blocks, threads, blocks * threads),
                    {.simulation = std::move(options)});
}

double mean_reading(const app::Run& run) {
  const Trace& trace = trace_of(run);
  return trace.buffers.back().sum / double(trace.shape.grid.volume() * trace.shape.block.volume());
}

std::string clock_note(const app::Run& run) {
  const std::vector<Finding>& findings = trace_of(run).findings;
  const auto note = std::ranges::find(findings, FindingKind::limit, &Finding::kind);
  return note == findings.end() ? "" : note->message.english();
}

const std::string kChase = R"(
  int at = 0;
  const long long start = clock64();
  for (int k = 0; k < 500; ++k) at = __ldcg(in + at);
  out[i] = at;
  out[i] = clock64() - start + (at < 0);)";

}  // namespace

TEST_CASE("Clocks: a pointer chase reads the latency that the timeline gave it") {
  const app::Run run = run_clocked(kChase);
  CHECK(mean_reading(run) / 500 > 200);
  CHECK(std::abs(mean_reading(run) / double(*trace_of(run).cycles) - 1) < 0.01);
  CHECK(clock_note(run).empty());
}

TEST_CASE("Clocks: a spin lasts as long as it was told to") {
  const int blocks = GENERATE(1, 3);
  const app::Run run = run_clocked(R"(
  const long long first = clock64();
  for (int k = 0; k < 10; ++k) for (const long long start = clock64(); clock64() - start < 5000;) {}
  out[i] = clock64() - first;)",
                                   blocks, blocks == 1 ? 32 : 512);
  for (const double cycles : {mean_reading(run), double(*trace_of(run).cycles)}) {
    CHECK(cycles >= 49'500);
    CHECK(cycles <= 53'000);
  }
  CHECK(clock_note(run).empty());
}

// An H100 took 1,038,058 cycles for each of a series of such sleeps, which is 2^19 nanoseconds.
TEST_CASE("Clocks: a sleep passes on the timer and on the timeline") {
  const app::Run run = run_clocked(R"(
  __nanosleep(500000);
  const long long start = timer();
  __nanosleep(500000);
  out[i] = timer() - start;)");
  CHECK(std::abs(mean_reading(run) - (1 << 19)) <= 64);
  CHECK(std::abs(*trace_of(run).microseconds - 1048.6) < 1);
}

TEST_CASE("Clocks: a warp is told the SM and the slot that it has on the timeline") {
  // The first blocks are slow, so the later ones do not simply go round the SMs.
  const std::string body = R"(
  int at = 0;
  for (int k = 0; k < (blockIdx.x % 7 == 0 ? 9 : 1); ++k) at = __ldcg(in + at);
  out[i] = (sm() * 100LL + slot()) * (i / 32) + (at < 0);)";
  const app::Run run = run_clocked(body, 400, 1024);
  double wanted = 0;
  for (size_t warp = 0; const WarpRun& it : trace_of(run).warp_runs)
    wanted += 32 * (it.sm * 100.0 + it.slot) * double(warp++);
  CHECK(trace_of(run).buffers.back().sum == wanted);
  CHECK(trace_of(run_clocked(body, 400, 1024, {.host_threads = 4})).buffers.back().sum == wanted);
}

TEST_CASE("Clocks: a note says when they mean nothing") {
  CHECK_THAT(clock_note(run_clocked(kChase, 1, 32, {.timing = launch::Timing::off})),
             ContainsSubstring("mean nothing"));
  CHECK_THAT(clock_note(run_clocked(kChase + "if (in[0] < 0) out[0] = (long long)malloc(8);")),
             ContainsSubstring("malloc"));
  CHECK(clock_note(run_clocked("out[i] = in[i];", 1, 32, {.timing = launch::Timing::off})).empty());
}

}  // namespace warploom::test
