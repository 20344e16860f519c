// What keeps a long program short, and what is said while it runs.
#include "app/terminal/pace.h"
#include "sim/trace/observer.h"
#include "tests/support/programs.h"

namespace warploom::test {
namespace {

struct BlockCounter final : Observer {
  void block_starts(uint64_t /*block*/, size_t /*seat*/, Attention /*attention*/) override { ++blocks; }
  std::atomic<int> blocks = 0;
};

}  // namespace

TEST_CASE("Long programs: a launch is spared only if it could do nothing new") {
  BlockCounter counter;
  const app::ProgramTrace trace =
      run_program(in_tests("programs/repeats.cu"), {}, {.simulation = {.onlookers = {&counter}}});
  CHECK(trace.record.output == "1 3 9 9 3 21 496 25296\n");
  CHECK(trace.record.totals.launches == 503);
  CHECK(!has_error(trace.findings()));
  // The last 50 add to their sum, and must all run.
  CHECK(counter.blocks > 50);
  CHECK(counter.blocks < 80);
}

TEST_CASE("Long programs: what unchecked blocks wrote counts as written, and later launches check other blocks") {
  const os::ScratchFolder folder;
  os::write_file(folder.path() / "steps.cu", R"(
__global__ void step(const int* in, int* out, int round) {
  int i = blockIdx.x * 64 + threadIdx.x;
  out[i] = round == 0 ? i : in[i] + 1;
  if (blockIdx.x == 77 && round > 2) out[i ^ 32] = round;
}
int main() {
  int* x[2];
  for (int*& it : x) cudaMalloc(&it, 200 * 256);
  for (int round = 0; round < 70; ++round) step<<<200, 64>>>(x[round % 2], x[1 - round % 2], round);
  for (int* it : x) cudaFree(it);
})");
  const app::ProgramTrace trace = run_program(
      folder.path() / "steps.cu", {}, {.simulation = {.timing = launch::Timing::off, .checked_instructions = 1000}});
  const std::vector<Finding> findings = trace.findings();
  const auto count = [&](FindingKind kind) { return std::ranges::count(findings, kind, &Finding::kind); };
  CHECK(count(FindingKind::limit) == 1);
  CHECK(count(FindingKind::race) > 0);
  CHECK(count(FindingKind::uninitialized) + count(FindingKind::unwritten_input) == 0);
}

TEST_CASE("Long programs: progress has the time so far, an estimate, and one early hint") {
  app::Pace pace(app::way_to_hurry({}));
  Progress progress;
  progress.begin("stage.simulating"_id, 1000);
  pace.look_at(progress, 1);
  CHECK(pace.take_hint(1).empty());
  progress.done = 50;
  CHECK(pace.look_at(progress, 6).english() == "simulating [#...................] 5%, 0:06, about 1:35 left");
  CHECK_THAT(pace.take_hint(6).english(), ContainsSubstring("--checks auto"));
  CHECK(pace.take_hint(7).empty());
  int lines = 0;
  for (int second = 0; second < 300; ++second) lines += int(pace.is_time_to_log(second));
  CHECK(lines == 8);
}

}  // namespace warploom::test
