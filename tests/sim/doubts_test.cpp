// Each mistake stands beside correct kernels that look like it.
#include <catch2/matchers/catch_matchers_vector.hpp>

#include "tests/support/support.h"

namespace warploom::test {
namespace {

using Found = std::vector<std::string>;

// The body starts on line 3, and `before` stands on line 1.
app::Run run_kernel(const std::string& body, const std::string& before, const std::string& shape,
                    const app::RunOptions& options = {}) {
  return run_source(
      before + "\n__global__ void k(int* out, int n) { int t = threadIdx.x; __shared__ int cells[64];\n" + body + "\n}",
      shape +
          "\nargs = [{ name = 'out', type = 'i32', count = 1024, init = 'i % 50' }, { name = 'n', type = 'i32', value "
          "= 3 }]",
      options);
}

Found errors_in(const std::string& body, const std::string& before = "",
                const std::string& shape = "grid = 1\nblock = 64") {
  return errors_of(run_kernel(body, before, shape));
}

std::string said_of(const std::string& body, const std::string& before = "",
                    const std::string& shape = "grid = 1\nblock = 64") {
  return run_kernel(body, before, shape).findings().at(0).message.english();
}

// A read that the compiler cannot drop or move, as if it had lifted it out of a condition.
const std::string kPeek =
    R"(#define peek(p) [](int* at) { int v; asm volatile("ld.u32 %0, [%1];" : "=r"(v) : "l"(at) : "memory"); return v; }(p))";
const std::string kFourBlocks = "grid = 4\nblock = 64";

}  // namespace

TEST_CASE("An unwritten value is a mistake only once it is used") {
  const std::string start = "if (t < n) cells[t] = t; __syncthreads();\nint v = peek(cells + t);\n";
  for (const char* harmless : {"out[t] = t < n ? v * 7 : 0;", "v += out[t]; if (t < n) out[t] = v;",
                               "out[t] = v & -int(t < n);", "out[t] = v * int(t < n);",
                               "__syncthreads(); cells[63 - t] = v; __syncthreads(); if (t > 60) out[t] = cells[t];",
                               "out[t] = __shfl_sync(~0u, v, n - 1) * int(t < 32);"}) {
    INFO(harmless);
    CHECK_THAT(errors_in(start + harmless, kPeek), IsEmpty());
  }
  for (const char* use :
       {"out[t] = v;", "if (v > 5) out[t] = 1;", "out[64 + t + (v & 64)] = 1;", "atomicAdd(out, v);",
        R"(if (t == 9) printf("%d", v);)", "out[t] = int(float(v) * float(t < n));",
        "__syncthreads(); cells[63 - t] = v; __syncthreads(); if (t == 0) out[t] = cells[t];",
        "v = __shfl_sync(~0u, v, n); if (t == 0) out[t] = v;", "v = __any_sync(~0u, v); if (t == 0) out[t] = v;"}) {
    INFO(use);
    CHECK(errors_in(start + use, kPeek) == Found{"uninitialized:4"});
  }
}

TEST_CASE("A doubt goes through calls, and each of two that meet is reported") {
  const std::string pick = "__device__ __noinline__ int pick(int a, int b, bool first) { return first ? a + 1 : b; }";
  CHECK_THAT(errors_in("out[t] = pick(((volatile int*)cells)[t], t, n > 5);", pick), IsEmpty());
  CHECK(errors_in("out[t] = pick(((volatile int*)cells)[t], t, n < 5);", pick) == Found{"uninitialized:3"});
  CHECK_THAT(errors_in("int a = peek(cells);\nint b = peek(cells + 1);\nout[t] = a + b;", kPeek, "grid = 1\nblock = 1"),
             Catch::Matchers::UnorderedEquals(Found{"uninitialized:3", "uninitialized:4"}));
}

TEST_CASE("A struct's padding may be copied, but a field that was left out may not be used") {
  const std::string record =
      GENERATE("struct __align__(16) R { double a; int b; char c; };", "struct R { char c; double a; int b; };",
               "struct R { short b; float a; char c; };");
  const auto copy = [&](const std::string& fields, const std::string& end) {
    return errors_in("__shared__ R rs[32]; if (t < 32) { " + fields +
                         " } __syncthreads(); if (t >= 32) return;\nR r = rs[31 - t];\n" + end,
                     record);
  };
  const std::string all = "rs[t].a = t; rs[t].b = n; rs[t].c = t;";
  CHECK_THAT(copy(all, "reinterpret_cast<R*>(out)[t] = r;"), IsEmpty());
  CHECK_THAT(copy(all, "r.c += 1; reinterpret_cast<R*>(out)[t] = r;"), IsEmpty());
  CHECK(copy("rs[t].a = t; rs[t].b = n;", "out[t] = r.b + r.c;") == Found{"uninitialized:4"});
}

TEST_CASE("A racing read is a mistake only once it is used, whether it runs before the write or after") {
  const std::string writer = GENERATE("0", "63");
  const std::string start =
      "cells[t] = 0; __syncthreads();\nif (t == " + writer + ") cells[5] = n;\nint v = peek(cells + 5);\n";
  CHECK_THAT(errors_in(start + "out[t] = t == " + writer + " ? v : 0;", kPeek), IsEmpty());
  CHECK(errors_in(start + "out[t] = t == 20 ? v : 0;", kPeek).size() == 1);
  // Only one reader, in the middle of many that drop the value.
  CHECK(errors_in(start + "out[t] = t == (" + writer + " ^ 45) ? v : 0;", kPeek).size() == 1);
}

TEST_CASE("A second run to follow a read leaves the outputs of one") {
  const std::string body =
      "cells[t] = 0; __syncthreads(); if (t == 63) cells[5] = n; int v = peek(cells + 5); out[blockIdx.x * 64 + t] += "
      "t == 63 ? v : 1;";
  const app::Run checked = run_kernel(body, kPeek, kFourBlocks);
  CHECK_THAT(errors_of(checked), IsEmpty());
  CHECK(trace_of(checked).buffers[0].crc32 ==
        trace_of(run_kernel(body, kPeek, kFourBlocks, {.simulation = {.checks = false}})).buffers[0].crc32);
}

TEST_CASE("A race's cure does for all of its cases") {
  const auto swap = [](const std::string& other, const std::string& between) {
    return "cells[t] = t + 1;" + between + "\nout[t] = cells[" + other + "];";
  };
  CHECK_THAT(said_of(swap("t ^ 1", "")), ContainsSubstring("__syncwarp"));
  CHECK_THAT(errors_in(swap("t ^ 1", "__syncwarp();")), IsEmpty());
  // The first case is within a warp, and a later one is not.
  for (const Finding& it : run_kernel(swap("(t + 1) % 64", ""), "", "grid = 1\nblock = 64").findings())
    CHECK_THAT(it.message.english(), !ContainsSubstring("__syncwarp"));
  CHECK_THAT(said_of("int i = blockIdx.x * 64 + t, v = out[i + 1];\nout[i] = v + 100;", "", kFourBlocks),
             ContainsSubstring("two kernels"));
}

TEST_CASE("Atomics and fences order only as far as their scope") {
  CHECK(errors_in("if (t == 0) atomicMax_block(out, n);", "", kFourBlocks) == Found{"atomic_scope:3"});
  CHECK(errors_in("if (blockIdx.x == 0) atomicAdd_block(out, 1);\nelse atomicAdd(out, 1);", "", kFourBlocks) ==
        Found{"atomic_scope:4"});
  CHECK_THAT(errors_in("atomicAdd_block(out + blockIdx.x, 1);", "", kFourBlocks), IsEmpty());
  CHECK(errors_in("if (blockIdx.x == 0 && t == 0) out[1] = 0; __syncthreads();\natomicMax(out + 1, t);", "",
                  kFourBlocks) == Found{"race:4"});
  CHECK_THAT(
      errors_in("if (t == 0) out[blockIdx.x] = 0; __syncthreads(); atomicAdd(out + blockIdx.x, t);", "", kFourBlocks),
      IsEmpty());
  // The last block by number need not be the last to run, but the one that draws the last ticket is.
  const auto at_last = [](const std::string& test, const std::string& then) {
    return run_kernel("if (t > 0) return; int ticket = atomicAdd(out + 50, 1);\nif (" + test + ") " + then, "",
                      kFourBlocks);
  };
  CHECK(errors_of(at_last("blockIdx.x == 3", "out[50] = -1;")) == Found{"race:4"});
  CHECK(at_last("blockIdx.x == 3", "out[0] = out[50];").findings().at(0).kind == FindingKind::race);
  CHECK_THAT(errors_of(at_last("ticket == 3", "out[50] = -1;")), IsEmpty());

  const auto hand_over = [](const std::string& fence) {
    return errors_in("if (t > 0) return; if (blockIdx.x == 0) { out[9] = n; " + fence +
                         "(); atomicExch(out, 1); return; }\n"
                         "while (atomicAdd(out, 0) == 0) {} __threadfence(); out[blockIdx.x] = out[9];",
                     "", kFourBlocks);
  };
  CHECK_THAT(hand_over("__threadfence"), IsEmpty());
  CHECK(hand_over("__threadfence_block") == Found{"race:4"});
}

TEST_CASE("An asynchronous copy is complete at its own group's wait, and then only for its own thread") {
  const auto after = [](const std::string& rest) {
    return errors_in(
        "__shared__ int later[64]; __pipeline_memcpy_async(cells + t, out + t, 4); __pipeline_commit();"
        "__pipeline_memcpy_async(later + t, out + t, 4); __pipeline_commit();\n" +
            rest,
        "#include <cuda_pipeline.h>");
  };
  CHECK_THAT(after("__pipeline_wait_prior(1); out[64 + t] = cells[t]; __pipeline_wait_prior(0); __syncthreads(); "
                   "out[128 + t] = later[t ^ 32];"),
             IsEmpty());
  CHECK(after("out[64 + t] = cells[t];") == Found{"race:4"});
  CHECK(after("__pipeline_wait_prior(1); out[64 + t] = later[t];") == Found{"race:4"});
  CHECK(after("__syncthreads(); __pipeline_wait_prior(0); out[64 + t] = cells[t ^ 1];") == Found{"race:4"});
  CHECK(after("cells[t] = 0; __pipeline_wait_prior(0); out[64 + t] = cells[t];") == Found{"race:4"});
}

TEST_CASE("An asynchronous copy that reports to a barrier is complete only at that barrier's wait") {
  const auto after = [](const std::string& wait) {
    return errors_in(
        "__shared__ cuda::barrier<cuda::thread_scope_block> done; if (t == 0) init(&done, 64); __syncthreads();"
        "cuda::memcpy_async(cells + t, out + t, 4, done);" +
            wait + "\nout[64 + t] = cells[63 - t];",
        "#include <cuda/barrier>");
  };
  CHECK_THAT(after("done.arrive_and_wait();"), IsEmpty());
  CHECK(after("__syncthreads();") == Found{"race:4"});
}

TEST_CASE("A thread's own arrays and heap are checked like any other memory") {
  const bool as_written = GENERATE(false, true);
  const auto errors = [&](const std::string& body, const std::string& before = "") {
    return errors_of(run_kernel(body, before, "grid = 2\nblock = 4", {.as_written = as_written}));
  };
  const std::string fill =
      "int a[6], b[6]; for (int i = 0; i < 2 * n; ++i) a[i] = b[i] = i; int* o = out + blockIdx.x * 4 + t;\n";
  CHECK_THAT(errors(fill + "int* middle = &a[3]; *o = middle[t - 3] + middle[n - 1] + b[t];"), IsEmpty());
  CHECK_THAT(errors(fill + "int* either = t < 2 ? a : b; *o = either[t + 2];"), IsEmpty());
  CHECK(errors(fill + "*o = a[t + n] + b[t + n];") == Found{"out_of_bounds:4"});
  CHECK(errors("int a[8]; for (int i = 0; i < n; ++i) a[i] = i;\nout[blockIdx.x * 4 + t] = a[t];") ==
        Found{"uninitialized:4"});
  CHECK(errors("int* p = new int[4]; p[t % n] = 1;\nout[blockIdx.x * 4 + t] = p[t]; delete[] p;") ==
        Found{"uninitialized:4"});
  CHECK_THAT(errors("P p; for (int i = 0; i < 8; ++i) p.v[i] = i * n; out[blockIdx.x * 4 + t] = at(p, t);",
                    "struct P { int v[8]; }; __device__ __noinline__ int at(P p, int i) { return p.v[i]; }"),
             IsEmpty());
}

TEST_CASE("The read-only cache may not be used for what the launch has written") {
  CHECK(errors_in("out[t] = t; __syncthreads();\nout[64 + t] = __ldg(out + (t ^ 1));") == Found{"stale_read:4"});
  CHECK_THAT(errors_in("out[t] = __ldg(out + t) + __ldg(out + 64 + t);"), IsEmpty());
}

TEST_CASE("Two names for dynamic shared memory are fine until one writes over the other") {
  const auto with = [](const std::string& use) {
    return errors_in(
        "extern __shared__ int whole[]; extern __shared__ float real[]; whole[t] = t; __syncthreads(); " + use, "",
        "grid = 1\nblock = 64\nshared_bytes = 512");
  };
  CHECK_THAT(with("real[64 + t] = t; __syncthreads(); out[t] = whole[t ^ 1] + real[127 - t];"), IsEmpty());
  CHECK_THAT(with("out[t] = real[t ^ 1];"), IsEmpty());
  CHECK(with("real[32 + t] = t; __syncthreads(); out[t] = whole[t ^ 1];") == Found{"shared_overlap:3"});
}

TEST_CASE("A warp's lanes are held to the rules of what they do together") {
  const std::string fold =
      "int v = out[t]; for (int gap = 16; gap > 0; gap /= 2) {\nint w = __shfl_down_sync(mask, v, gap);\n";
  const std::string first_20 = "unsigned mask = __ballot_sync(~0u, t < 20); if (t >= 20) return; ";
  CHECK_THAT(errors_in(first_20 + fold + "v += t + gap < 20 ? w : 0; } out[t] = v;"), IsEmpty());
  CHECK(errors_in(first_20 + fold + "v += w; } if (t == 0) out[t] = v;") == Found{"warp_rule:4"});
  CHECK_THAT(said_of("unsigned mask = ~0u; " + fold + "v += w; } if (t == 0) out[t] = v;", "", "grid = 1\nblock = 24"),
             ContainsSubstring("has no thread"));
  CHECK_THAT(errors_in("out[t] = __shfl_xor_sync(0xffu << (t & 24), t, 1, 8);"), IsEmpty());
  CHECK_THAT(said_of("out[t] = __ballot_sync(0x7fffffff, t > n);"),
             ContainsSubstring("lane 31") && ContainsSubstring("leaves it out"));
  CHECK_THAT(said_of("out[t] = __any_sync(t % 32 < 8 ? 0xffu : ~0u, t > n);"), ContainsSubstring("the same one"));
  CHECK_THAT(said_of("out[t] = __shfl_sync(~0u, t, 0, 4 * n);"), ContainsSubstring("width of 12"));
  CHECK_THAT(said_of("out[t] = __shfl_up_sync(~0u, t, 1, blockDim.x);"), ContainsSubstring("width of 64"));
  // CUB gives a warp that has no items a last lane of less than 0, in the word that otherwise holds a width.
  CHECK_THAT(errors_in("using Sum = cub::BlockReduce<float, 100>; __shared__ Sum::TempStorage room; float total = "
                       "Sum(room).Sum(out[t], 20 * n); if (t == 0) out[0] = total;",
                       "#include <cub/block/block_reduce.cuh>", "grid = 1\nblock = 100"),
             IsEmpty());

  const auto matrix = [](const std::string& condition, const std::string& stride) {
    return errors_in(
        "using namespace nvcuda::wmma; fragment<accumulator, 16, 16, 16, int> c; fill_fragment(c, n);\nif (" +
            condition + ") store_matrix_sync(out, c, " + stride + ", mem_row_major);",
        "#include <mma.h>");
  };
  CHECK_THAT(matrix("t < 32", "20"), IsEmpty());
  CHECK(matrix("t < 16", "16") == Found{"warp_rule:4"});
  CHECK(matrix("t < 32", "18") == Found{"warp_rule:4"});
}

TEST_CASE("A long loop of volatile reads is no hang, and code that never runs is not refused") {
  CHECK_THAT(
      errors_in(
          "int sum = 0; for (int i = 0; i < 3000 * n; ++i) sum += ((volatile int*)out)[64 + i % 900]; out[t] = sum;"),
      IsEmpty());
  CHECK_THAT(
      errors_in("int sum = 0; for (int i = 0; i < 1000 * n; ++i) sum += atomicCAS(out + 64, -1, i); out[t] = sum;"),
      IsEmpty());
  const auto refused_if = [](const std::string& condition) {
    return "if (" + condition + R"() asm volatile("multimem.st.relaxed.gpu.b32 [%0], 1;" :: "l"(out)); out[t] = 1;)";
  };
  CHECK_THAT(errors_in(refused_if("n > 5")), IsEmpty());
  CHECK_THROWS_WITH(errors_in(refused_if("n < 5")), ContainsSubstring("multimem"));
}

// The deepest calls that an H100 allowed, with the default limit.
TEST_CASE("Recursion runs out of stack where it does on an H100") {
  const std::string slim =
      "__device__ __noinline__ unsigned slim(const unsigned* w, int depth) { if (depth == 0) return 1; "
      "unsigned x = w[depth % 32] + depth; return (slim(w, depth - 1) ^ x) * 3 + x; }";
  const auto errors = [&](const std::string& body, int depth) {
    return errors_in(fmt::format("unsigned* d = (unsigned*)out; int depth = n + {};", depth - 3) + body, slim,
                     "grid = 1\nblock = 1");
  };
  const std::string thin = "d[32] = slim(d, depth);";
  CHECK_THAT(errors(thin, 63), IsEmpty());
  CHECK(errors(thin, 64) == Found{"stack_overflow:1"});
  const std::string laden =
      "unsigned own[100]; for (int i = 0; i < 100; ++i) own[i] = d[i % 32] + i; d[32] = own[slim(d, depth) % 100];";
  CHECK_THAT(errors(laden, 38), IsEmpty());
  CHECK(errors(laden, 39) == Found{"stack_overflow:1"});
}

}  // namespace warploom::test
