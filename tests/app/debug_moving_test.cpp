// Stepping, breakpoints, and following a value back.
#include "tests/support/debugging.h"

namespace warploom::test {
namespace {

using debug::Stride;

constexpr const char* kCallsAndLoops = R"(__device__ __forceinline__ int twice(int v) {
  return 2 * v;
}
__device__ __noinline__ int outer(int v) {
  int w = twice(v);
  return w + 1;
}
__global__ void k(int* out) {
  __shared__ int seen[64];
  int total = 0;
  for (int i = 0; i < 3; ++i) {
    if (threadIdx.x % 2 == 0)
      total += outer(i);
    seen[threadIdx.x] = total;
    __syncthreads();
  }
  for (int j = 0; j < 2; ++j) total += j;
  out[blockIdx.x * 64 + threadIdx.x] = total;
})";
constexpr const char* kFourBlocksOfTwoWarps = R"(grid = 4
block = 64
args = [{ name = "out", type = "i32", count = 256 }]
)";

// "13.2" is line 13 in round 2.
std::string place_of(debug::Debugger& debugger, const debug::Position& at) {
  const debug::Sight sight = debugger.look(at, 0, {});
  return fmt::format("{}.{}", sight.calls.front().line, sight.round);
}

int stop_at(debug::Debugger& debugger, int line, int pass) {
  return find_pass(debugger.walk_of(0), 0, kAllLanes, lines_of(debugger, line), pass).value();
}

std::string steps_from(debug::Debugger& debugger, int stop, Stride stride, int way, int count) {
  std::string places;
  for (std::optional<int> at = stop; count-- > 0 && (at = step(debugger.walk_of(0), *at, stride, way));)
    places += (places.empty() ? "" : " ") + place_of(debugger, {0, *at});
  return places;
}

// "out[1]=3@12(in[0]=1 in[1]=2)"
std::string tree_of(const debug::History& history, int depth) {
  std::string text = history.element + "=" + shown(history.value);
  if (history.writes.empty() || depth == 0) return text;
  text += fmt::format("@{}(", history.writes.back().line);
  for (const debug::History& it : history.writes.back().from)
    text += (text.ends_with('(') ? "" : " ") + tree_of(it, depth - 1);
  return text + ")";
}

debug::History history_of(debug::Debugger& debugger, const std::string& element, uint64_t block = 0) {
  return debugger.why(debugger.about(element, block), 100, 10'000);
}

}  // namespace

TEST_CASE("The debugger steps in the order of the source, both ways") {
  debug::Debugger debugger = debugger_of(kCallsAndLoops, kFourBlocksOfTwoWarps);
  const int call = stop_at(debugger, 13, 2);
  CHECK(steps_from(debugger, 0, Stride::over, 1, 9) == "9.0 10.0 11.0 12.1 13.1 14.1 15.1 11.1 12.2");
  CHECK(steps_from(debugger, call, Stride::into, 1, 6) == "4.2 5.2 1.2 2.2 6.2 14.2");
  CHECK(steps_from(debugger, stop_at(debugger, 14, 2), Stride::into, -1, 6) == "6.2 2.2 1.2 5.2 4.2 13.2");
  CHECK(steps_from(debugger, stop_at(debugger, 14, 2), Stride::over, -1, 3) == "13.2 12.2 11.1");
  CHECK(steps_from(debugger, stop_at(debugger, 2, 1), Stride::out, 1, 9) == "6.1 14.1");
  CHECK(steps_from(debugger, stop_at(debugger, 2, 1), Stride::out, -1, 9) == "5.1 13.1");
  CHECK(steps_from(debugger, call, Stride::round, 1, 2) == "13.3 17.0");
  CHECK(steps_from(debugger, call, Stride::round, -1, 2) == "13.1 11.0");
  CHECK(steps_from(debugger, 0, Stride::barrier, 1, 9) == "15.1 15.2 15.3");
  CHECK(steps_from(debugger, stop_at(debugger, 17, 1), Stride::over, 1, 9) == "17.2 17.3 18.0 19.0");
}

TEST_CASE("A stop has its calls, inlined ones too, and greys the lanes that are elsewhere") {
  debug::Debugger debugger = debugger_of(kCallsAndLoops, kFourBlocksOfTwoWarps);
  const debug::Sight sight = debugger.look({0, stop_at(debugger, 2, 3)}, 2, {"total + i", "w"});
  std::string calls;
  for (const debug::Sight::Call& it : sight.calls)
    calls += fmt::format("{}:{}{} ", it.function, it.line, it.is_inlined ? "i" : "");
  CHECK(calls == "twice:2i outer:5 k:13 ");
  for (const int thread : {2, 34}) {
    CHECK(sight.table.rows[thread].state == debug::Table::Row::State::here);
    CHECK(shown(sight.table.rows[thread].values[0]) == "6");
    CHECK(shown(sight.table.rows[thread].values[1]) == "out of scope");
    CHECK(sight.table.rows[thread + 1].state == debug::Table::Row::State::aside);
    CHECK(shown(sight.table.rows[thread + 1].values[0]) == "2");
  }
}

TEST_CASE("Breakpoints and watchpoints are met in both directions, and in other blocks") {
  debug::Debugger debugger = debugger_of(kCallsAndLoops, kFourBlocksOfTwoWarps);
  debug::Position at;
  const auto run = [&](const debug::Traps& traps, int way) -> std::string {
    const std::optional<debug::Hit> hit = debugger.run_to_trap(at, way, traps);
    return hit ? fmt::format("{} {} {}", hit->position.block, hit->thread, place_of(debugger, at = hit->position))
               : "none";
  };
  const debug::Traps late{{{"k.cu", 14, "threadIdx.x == 40 && total > 1 && blockIdx.x % 2"}}};
  for (const char* place : {"1 40 14.2", "1 40 14.3", "3 40 14.2", "3 40 14.3", "none"}) CHECK(run(late, 1) == place);
  for (const char* place : {"3 40 14.2", "1 40 14.3", "1 40 14.2", "none"}) CHECK(run(late, -1) == place);
  at = {};
  for (const char* place : {"0 0 14.1", "0 0 14.2", "0 0 14.3", "1 0 14.1"}) CHECK(run({{{"k.cu", 14}}}, 1) == place);
  const debug::Traps writes{{}, {{"out[130]"}, {"seen[33]", 1}}};
  for (const char* place : {"1 33 14.1", "1 33 14.2", "1 33 14.3", "2 2 18.0", "none"}) CHECK(run(writes, 1) == place);
  CHECK_THROWS_WITH(run({{{"k.cu", 14, "threadIdx.x = 3"}}}, 1), ContainsSubstring("=="));
}

TEST_CASE("A value is followed back through calls, shuffles, own arrays, structs and shared memory") {
  debug::Debugger debugger = debugger_of(R"(struct Point { float x; int tag; };
__device__ __noinline__ Point blend(Point a, float b) { return {a.x + b, a.tag}; }
__global__ void k(const Point* points, const int* order, float* out) {
  extern __shared__ char room[];
  float* cells = (float*)room;
  float own[2] = {points[order[threadIdx.x]].x, 9};
  const float next = __shfl_down_sync(~0u, own[order[0] / 31 - 1], 1);
  cells[threadIdx.x] = blend(points[threadIdx.x], next).x;
  __syncthreads();
  out[threadIdx.x] = order[1] > 0 ? cells[threadIdx.x ^ 1] * 2 : 0;
})",
                                         R"(grid = 1
block = 32
shared_bytes = 128
args = [{ name = "points", type = "f32", count = 64, init = "i" }, { name = "order", type = "i32", count = 32, init = "31 - i" },
        { name = "result", type = "f32", count = 32 }]
)");
  CHECK(tree_of(history_of(debugger, "out[2]"), 9) ==
        "out[2]=120@10(((float*)room)[3]=60@8(points[27].x=54 points[3].x=6))");
  CHECK(tree_of(history_of(debugger, "result[2]"), 0) == "out[2]=120");
  CHECK(history_of(debugger, "points[5].x").start == debug::History::Start::input);
  CHECK_THROWS_WITH(history_of(debugger, "out[32]"), ContainsSubstring("outside"));
  CHECK_THROWS_WITH(history_of(debugger, "points[1]"), ContainsSubstring("points[1].x"));
}

TEST_CASE("An element that is written again with the same value feeds a sum twice") {
  debug::Debugger debugger =
      debugger_of(R"(__global__ void k(int* out) {
  __shared__ int cell;
  int sum = 0;
  for (int i = 1; i < 3; ++i) {
    cell = out[i];
    sum += cell * cell;
  }
  out[0] = sum;
})",
                  "grid = 1\nblock = 1\nargs = [{ name = 'out', type = 'i32', count = 3, init = '2' }]");
  CHECK(tree_of(history_of(debugger, "out[0]"), 9) == "out[0]=8@8(cell=2@5(out[1]=2) cell=2@5(out[2]=2))");
}

TEST_CASE("A value is followed from block to block, and through each lane of an atomic") {
  debug::Debugger debugger = debugger_of(R"(__global__ void k(int* chain, int* total) {
  if (threadIdx.x == 0) chain[blockIdx.x + 1] += chain[blockIdx.x];
  atomicAdd(total, threadIdx.x + 1);
})",
                                         R"(grid = 3
block = 2
args = [{ name = "chain", type = "i32", count = 4, init = "i + 1" }, { name = "total", type = "i32", count = 1, init = "100" }]
)");
  CHECK(tree_of(history_of(debugger, "chain[3]"), 9) ==
        "chain[3]=10@2(chain[2]=6@2(chain[1]=3@2(chain[0]=1 chain[1]=2) chain[2]=3) chain[3]=4)");
  std::string writes;
  for (const debug::Writing& it : history_of(debugger, "*total").writes)
    writes += fmt::format("{}.{}:{}>{} ", it.block, it.thread, it.from.at(0).value.text, it.value.text);
  CHECK(writes == "0.0:100>101 0.1:101>103 1.0:103>104 1.1:104>106 2.0:106>107 2.1:107>109 ");
}

TEST_CASE("The debugger shows a block that waits for the others") {
  debug::Debugger debugger = debugger_of(R"(__global__ void k(int* arrived, int* out) {
  atomicAdd(arrived, 1);
  while (atomicAdd(arrived, 0) < gridDim.x) {}
  out[blockIdx.x] = *arrived;
})",
                                         R"(grid = 3
block = 1
args = [{ name = "arrived", type = "i32", count = 1 }, { name = "out", type = "i32", count = 3 }]
)");
  for (const uint64_t block : {1, 2, 0, 1}) {
    CHECK(debugger.look(block, lines_of(debugger, 2), 1, {"*arrived"}).rows.at(0).values[0].text ==
          std::to_string(block));
    CHECK(debugger.look(block, lines_of(debugger, 4), 1, {"*arrived"}).rows.at(0).values[0].text == "3");
  }
}

}  // namespace warploom::test
