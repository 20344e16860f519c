// A long launch is checked in only some of its blocks. Here "long" is made short.
#include "tests/support/support.h"

namespace warploom::test {
namespace {

constexpr const char* kGrid =
    "grid = 1000\nblock = 64\nargs = [{ name = 'a', type = 'i32', count = 64003, init = 'i % 7' },"
    "{ name = 'out', type = 'i32', count = 64000 }]";

app::Run run_with_allowance(const std::string& body, std::optional<uint64_t> allowance, int threads = 1) {
  return run_source(
      "__global__ void k(const int* a, int* out) {\n__shared__ int s[72]; int t = threadIdx.x, i = blockIdx.x * 64 + "
      "t;\n" +
          body + "}",
      kGrid, {.simulation = {.checked_instructions = allowance, .host_threads = threads}});
}

bool is_noted(const app::Run& run) {
  return std::ranges::count(run.findings(), FindingKind::limit, &Finding::kind) == 1;
}

}  // namespace

TEST_CASE("Spot checks: results are exact, costs are scaled up, and a note says so") {
  const std::string body =
      "s[t] = a[i] + a[i + 3]; if (t < 8) s[64 + t] = t; __syncthreads(); out[i] = s[t] + 2 * s[t + 1] + 3 * s[t + 8] "
      "+ s[t / 16] * s[t / 16 + 9];";
  const app::Run whole = run_with_allowance(body, std::nullopt);
  const app::Run spots = run_with_allowance(body, 1000, GENERATE(1, 3));
  CHECK(!is_noted(whole));
  CHECK(!is_noted(run_with_allowance(body, 1'000'000)));
  CHECK(is_noted(spots));
  CHECK(trace_of(spots).buffers.back().crc32 == trace_of(whole).buffers.back().crc32);
  CHECK(trace_of(spots).totals == trace_of(whole).totals);
  CHECK(trace_of(spots).cycles == trace_of(whole).cycles);
}

TEST_CASE("Spot checks: a race that blocks have in common is found, the same on any number of threads") {
  const std::string body = "s[t] = a[i]; out[i] = s[63 - t];";
  const app::Run one = run_with_allowance(body, 1000);
  REQUIRE(errors_of(one) == std::vector<std::string>{"race:3"});
  CHECK(one.findings().front().count < run_with_allowance(body, std::nullopt).findings().front().count / 10);
  CHECK(one.findings().front().count == run_with_allowance(body, 1000, 3).findings().front().count);
}

TEST_CASE("Spot checks: every block has its bounds checked") {
  const std::string body = fmt::format(
      "s[t] = 1; if (t < 8) s[64 + t] = 1; __syncthreads(); int* p = s + t + (blockIdx.x == {});\nout[i] = p[0] + "
      "p[8];",
      GENERATE(301, 502, 777));
  CHECK(errors_of(run_with_allowance(body, 1000)) == std::vector<std::string>{"out_of_bounds:4"});
}

TEST_CASE("Spot checks: a kernel whose blocks may order each other is checked whole") {
  CHECK(!is_noted(run_with_allowance("out[i] = a[i]; __threadfence();", 1000)));
  CHECK(is_noted(run_with_allowance("out[i] = a[i]; __threadfence_block();", 1000)));
}

TEST_CASE("Spot checks: once the allowance is spent, such a kernel is checked in one launch of 64") {
  const auto in_round = [](uint64_t round) {
    return run_source("__global__ void k(int* out) {\nout[threadIdx.x] = blockIdx.x; __threadfence(); }",
                      "grid = 200\nblock = 32\nargs = [{ name = 'out', type = 'i32', count = 32 }]",
                      {.simulation = {.checked_instructions = 0, .check_round = round}});
  };
  CHECK(errors_of(in_round(64)) == std::vector<std::string>{"race:2"});
  CHECK(!is_noted(in_round(64)));
  CHECK(errors_of(in_round(65)).empty());
  CHECK(is_noted(in_round(65)));
}

TEST_CASE("The power of two is correctly rounded, down to the subnormal numbers") {
  const app::Run run = run_source(
      "__global__ void k(int* wrong) { float x = (blockIdx.x * 256 + threadIdx.x) * 0.00231f - 160, y;\n"
      "asm(\"ex2.approx.f32 %0, %1;\" : \"=f\"(y) : \"f\"(x)); if (y != float(exp2(double(x)))) atomicAdd(wrong, 1); }",
      "grid = 512\nblock = 256\nargs = [{ name = 'wrong', type = 'i32', count = 1 }]",
      {.simulation = {.timing = launch::Timing::off}});
  CHECK(trace_of(run).buffers.front().sum == 0);
}

}  // namespace warploom::test
