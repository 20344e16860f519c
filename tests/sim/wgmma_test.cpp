// What wgmma needs round it. Its results are in the sweep `warpgroups`.
#include "sim/ptx/matrices.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

// Two rounds of: fill B, multiply, and halve the sums. A is all ones, and B's row n is all n + 1.
constexpr const char* kTwoRounds = R"(#include <cuda_fp16.h>
#define SUMS "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
__global__ void k(float* out, int rounds, unsigned ones) {
  __shared__ __align__(128) __half b[2][8][8];
  const int t = threadIdx.x;
  const unsigned long long descriptor = __cvta_generic_to_shared(b) >> 4 | 8 << 16;
  float d[4] = {0, 0, 0, 0};
  #pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
    b[t / 64][t / 8 % 8][t % 8] = t / 8 % 8 + 1 + round;
    asm volatile("fence.proxy.async;" ::: "memory");
    __syncthreads();
    asm volatile("wgmma.fence.sync.aligned;" : SUMS);
    asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0,%1,%2,%3}, {%4,%4,%4,%4}, %5, 1, 1, 1, 0;"
                 : SUMS : "r"(ones), "l"(descriptor) : "memory");
    asm volatile("wgmma.commit_group.sync.aligned;");
    asm volatile("wgmma.wait_group.sync.aligned 0;" : SUMS :: "memory");
    for (float& sum : d) sum /= 2;
    __syncthreads();
  }
  for (int i = 0; i < 4; ++i) out[(t / 32 * 16 + t % 32 / 4 + i / 2 * 8) * 8 + t % 4 * 2 + i % 2] = d[i];
})";

using Edits = std::vector<std::pair<std::string, std::string>>;

app::Run run_two_rounds(const Edits& edits, int threads = 128) {
  std::string source = kTwoRounds;
  for (const auto& [from, to] : edits) source.replace(source.find(from), from.size(), to);
  return run_source(source, fmt::format(R"(grid = 1
block = {}
args = [{{ name = 'out', type = 'f32', count = 512 }}, {{ name = 'rounds', type = 'i32', value = 2 }},
        {{ name = 'ones', type = 'u32', value = 0x3c003c00 }}])",
                                        threads));
}

// "18: Thread 0 ..." for each error.
std::string errors_in_words(const app::Run& run) {
  std::string all;
  for (const Finding& it : run.findings()) {
    if (it.severity == Severity::error) all += fmt::format("{}: {}\n", it.line, it.message.english());
  }
  return all;
}

std::string errors_after(const Edits& edits) { return errors_in_words(run_two_rounds(edits)); }

std::vector<ptx::MatrixOperand> operands_of(const std::string& statement) {
  const ptx::Module module = ptx::parse(
      ".version 8.0\n.target sm_90a\n.address_size 64\n.entry k() { .reg .b32 %r<9>; .reg .b64 %d;" + statement + "}",
      "k.ptx");
  return ptx::matrix_operands(module.instructions.front());
}

std::array<int, 3> holder_of(const ptx::MatrixOperand& operand, int row, int column) {
  const auto [thread, item, part] = operand.holders.at(row * operand.columns + column);
  return {thread, item, part};
}

}  // namespace

TEST_CASE("wgmma: a scenario runs it with no flag, and a correct kernel has no finding") {
  const app::Run run = run_two_rounds({});
  CHECK(errors_in_words(run).empty());
  for (int n = 0; n < 8; ++n)
    CHECK(trace_of(run).buffers[0].samples[63 * 8 + n] == (16.0 * (n + 1) / 2 + 16.0 * (n + 2)) / 2);
}

TEST_CASE("wgmma: each fence and wait that is deleted is named") {
  CHECK_THAT(errors_after({{"wgmma.fence.sync.aligned;", ""}}), ContainsSubstring("with no wgmma.fence before it"));
  CHECK_THAT(errors_after({{"wgmma.commit_group.sync.aligned;", ""}}),
             ContainsSubstring("18: Thread 0 of block 0 reads the accumulator of the wgmma on line 14") &&
                 ContainsSubstring("A wgmma.commit_group is missing"));
  CHECK_THAT(errors_after({{"wgmma.wait_group.sync.aligned 0;", ""}}),
             ContainsSubstring("A wgmma.wait_group is missing"));
  CHECK_THAT(errors_after({{"aligned 0;", "aligned 1;"}}),
             ContainsSubstring("The wgmma.wait_group on line 17 does not wait for it"));
  CHECK_THAT(errors_after({{"fence.proxy.async;", ""}}), ContainsSubstring("fence.proxy.async"));
}

TEST_CASE("wgmma: one fence at the start does not cover sums that change later") {
  CHECK_THAT(errors_after({{"wgmma.fence.sync.aligned;", ""},
                           {"{0, 0, 0, 0};", "{0, 0, 0, 0}; asm volatile(\"wgmma.fence.sync.aligned;\" : SUMS);"}}),
             ContainsSubstring("registers that it has used on line 18") && ContainsSubstring("wgmma.fence is missing"));
}

TEST_CASE("wgmma: its operand in shared memory must stay as it is until the wait") {
  const Edits wait_after_the_loop{
      {"wgmma.wait_group.sync.aligned 0;", ""},
      {"for (float& sum : d) sum /= 2;", ""},
      {"for (int i", "asm volatile(\"wgmma.wait_group.sync.aligned 0;\" : SUMS); for (int i"}};
  CHECK_THAT(errors_after(wait_after_the_loop),
             ContainsSubstring("10: ") && ContainsSubstring("wgmma.wait_group") && !ContainsSubstring("accumulator"));
}

TEST_CASE("wgmma: a copy that only the warpgroup's other warps await is a warning, and one that none does an error") {
  const auto with_copies = [](const std::string& wait) {
    return run_two_rounds({{"b[t / 64][t / 8 % 8][t % 8] = t / 8 % 8 + 1 + round;",
                            R"(if (t % 2 == 0) asm volatile("cp.async.ca.shared.global [%0], [%1], 4;)" + wait +
                                R"(" :: "r"(unsigned(__cvta_generic_to_shared(b) + 2 * t)), "l"(out) : "memory");)"},
                           {"__syncthreads();", "__syncwarp();"}});
  };
  const app::Run run = with_copies("cp.async.wait_all;");
  CHECK(errors_in_words(run).empty());
  CHECK(std::ranges::any_of(run.findings(), [](const Finding& it) {
    return it.severity == Severity::warning && it.message.english().find("whole warpgroup") != std::string::npos;
  }));
  CHECK_THAT(errors_in_words(with_copies("")), ContainsSubstring("starts a wgmma"));
}

TEST_CASE("wgmma: it needs four warps, and a descriptor that stays inside its array") {
  CHECK_THAT(errors_in_words(run_two_rounds({}, 96)), ContainsSubstring("more often than warp 3"));
  CHECK_THAT(errors_after({{"8 << 16", "16 << 16"}}), ContainsSubstring("reads byte 256 of b, which has 256 bytes"));
}

TEST_CASE("wgmma: a sparse one is refused by name") {
  CHECK_THROWS_WITH(
      run_two_rounds({{"async.sync.aligned.m64n8k16", "async.sp.sync.aligned.m64n8k32"}, {"%5, 1,", "%5, %4, 0, 1,"}}),
      ContainsSubstring("wgmma on sparse matrices is not simulated"));
}

TEST_CASE("setmaxnreg: warps can take no more registers than others give up") {
  const auto errors_with = [](int most) {
    return errors_of(run_source(fmt::format(R"(__global__ __launch_bounds__(384, 1) void k(int* out) {{
  if (threadIdx.x < 128) asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
  else asm volatile("setmaxnreg.inc.sync.aligned.u32 {};");
  out[threadIdx.x] = 1; }})",
                                            most),
                                "grid = 1\nblock = 384\nargs = [{ name = 'out', type = 'i32', count = 384 }]"));
  };
  CHECK(errors_with(232).empty());
  CHECK(errors_with(240) == std::vector<std::string>{"hang:3"});
}

TEST_CASE("Matrix operands: each element is where the PTX manual draws it") {
  using Holder = std::array<int, 3>;
  const auto mma = operands_of(
      "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
      "{%r0,%r1,%r2,%r3},{%r4,%r5,%r6,%r7},{%r4,%r5},{%r0,%r1,%r2,%r3};");
  REQUIRE(mma.size() == 4);
  CHECK(holder_of(mma[0], 9, 11) == Holder{5, 3, 1});
  CHECK(holder_of(mma[1], 10, 7) == Holder{29, 1, 0});
  CHECK(holder_of(mma[3], 15, 1) == Holder{28, 3, 0});

  const auto wgmma =
      operands_of("wgmma.mma_async.sync.aligned.m64n24k16.f16.f16.f16 {%r0,%r1,%r2,%r3,%r4,%r5},%d,%d,1,1,1,0,0;");
  REQUIRE(wgmma.size() == 3);
  CHECK((wgmma[0].holders.empty() && wgmma[0].rows == 64 && wgmma[1].rows == 16 && wgmma[1].columns == 24));
  CHECK(holder_of(wgmma[2], 57, 19) == Holder{101, 5, 1});
}

}  // namespace warploom::test
