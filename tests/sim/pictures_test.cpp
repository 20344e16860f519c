// What the pictures of an algorithm are drawn from: shapes, touches and the flow of values.
#include <fmt/ranges.h>

#include "app/run/inactive_lines.h"
#include "app/session/explorer.h"
#include "app/session/pictures.h"
#include "sim/core/text.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

using analysis::Touches;
using analysis::ValueFlow;
using Extents = std::vector<int64_t>;
using Spelt = std::set<std::string>;

struct Pictured {
  Pictured(const std::string& source, const std::string& launch, bool as_written = false) {
    app::RunOptions options;
    options.keeps_detail = true;
    options.as_written = as_written;
    run = std::make_shared<const app::Run>(run_source(source, launch, options));
    pictures.emplace(run, &run->main);
  }

  const Trace& trace() const { return trace_of(*run); }
  int region(const std::string& name) const {
    const auto found = std::ranges::find(trace().regions, name, &Region::name);
    REQUIRE(found != trace().regions.end());
    return int(found - trace().regions.begin());
  }
  const app::ArrayShape& shape(const std::string& name) { return pictures->shape_of(trace().regions[region(name)]); }
  const ValueFlow& flow() { return pictures->flow(0); }

  // "s3" for s[3], and "t3" for a register of thread 3.
  std::string name_of(int index) {
    const ValueFlow::Node& node = flow().nodes[index];
    if (node.region == ValueFlow::kRegisters) return fmt::format("t{}", node.index);
    return fmt::format("{}{}", trace().regions[node.region].name, trace().regions[node.region].index_of(node.index));
  }
  // "s0 < s0 s4" for each node of a row.
  Spelt edges_into(size_t row) {
    REQUIRE(row < flow().rows.size());
    Spelt edges;
    for (const int node : flow().rows[row].nodes) {
      Spelt sources;
      for (const int source : flow().nodes[node].sources) sources.insert(name_of(source));
      edges.insert(fmt::format("{} < {}", name_of(node), fmt::join(sources, " ")));
    }
    return edges;
  }
  Spelt inputs_of(int node) {
    const std::vector<bool> ancestry = flow().ancestry_of(node);
    Spelt inputs;
    for (int i = 0; i < std::ssize(ancestry); ++i) {
      if (ancestry[i] && flow().nodes[i].is_input) inputs.insert(name_of(i));
    }
    return inputs;
  }

  std::shared_ptr<const app::Run> run;
  std::optional<app::Pictures> pictures;
};

std::string in_and_out(int threads, int in, int out) {
  return fmt::format(R"(grid = 1
    block = {}
    args = [{{ name = "in", type = "i32", count = {}, init = "(7 * i + 5) % 11" }},
            {{ name = "out", type = "i32", count = {} }}])",
                     threads, in, out);
}

// Two buffers of `count` floats, and then whole numbers such as `w = 48`.
std::string with_scalars(const std::string& launch, int count,
                         const std::vector<std::pair<const char*, int>>& scalars) {
  std::string text = fmt::format(R"({0}
    args = [{{ name = "in", type = "f32", count = {1} }}, {{ name = "out", type = "f32", count = {1} }})",
                                 launch, count);
  for (const auto& [name, value] : scalars)
    text += fmt::format(R"(, {{ name = "{}", type = "i32", value = {} }})", name, value);
  return text + "]";
}

std::set<int64_t> elements_in(const std::vector<Touches::Run>& runs, Touches::Age age) {
  std::set<int64_t> elements;
  for (const Touches::Run& run : runs) {
    for (int64_t i = 0; run.age == age && i < run.count; ++i) elements.insert(run.first + i);
  }
  return elements;
}

std::vector<int> left_out(std::string_view text, const app::Sources& others = {}) {
  const std::vector<bool> lines = app::inactive_lines(text, others, 90);
  std::vector<int> numbers;
  for (int i = 0; i < std::ssize(lines); ++i) {
    if (lines[i]) numbers.push_back(i + 1);
  }
  return numbers;
}

}  // namespace

TEST_CASE("Pictures: a tree in shared memory halves its values between barriers") {
  Pictured it(R"(__global__ void most(const int* in, int* out) {
    __shared__ int s[8];
    int t = threadIdx.x;
    s[t] = in[t];
    for (int step = 1; step < 8; step *= 2) {
      __syncthreads();
      if (t % (2 * step) == 0) s[t] = max(s[t], s[t + step]);
    }
    __syncthreads();
    if (t == 7) *out = s[0];
  })",
              in_and_out(8, 8, 1), GENERATE(false, true));
  REQUIRE(it.flow().rows.size() == 6);
  CHECK(it.edges_into(2) == Spelt{"s0 < s0 s1", "s2 < s2 s3", "s4 < s4 s5", "s6 < s6 s7"});
  CHECK(it.edges_into(3) == Spelt{"s0 < s0 s2", "s4 < s4 s6"});
  CHECK(it.edges_into(4) == Spelt{"s0 < s0 s4"});
  CHECK(it.edges_into(5) == Spelt{"out0 < s0"});
  CHECK(it.flow().nodes.back().bits == 10U);
  CHECK(!(it.flow().is_cut || it.flow().has_gaps || it.flow().is_racy));
}

TEST_CASE("Pictures: a scan carries a value across a barrier in a register, from one warp to another") {
  Pictured it(R"(__global__ void scan(const int* in, int* out) {
    __shared__ int s[64];
    int t = threadIdx.x;
    s[t] = in[t];
    for (int gap = 1; gap < 64; gap *= 2) {
      __syncthreads();
      int left = t >= gap ? s[t - gap] : 0;
      __syncthreads();
      if (t >= gap) s[t] += left;
    }
    out[t] = s[t];
  })",
              in_and_out(64, 64, 64));
  REQUIRE(it.flow().rows.size() == 9);
  CHECK(it.edges_into(4).contains("s33 < s29 s33"));
  CHECK(it.edges_into(7).size() == 32);
  for (const int output : it.flow().rows.back().nodes)
    CHECK(std::ssize(it.inputs_of(output)) == it.flow().nodes[output].index / 4 + 1);
}

TEST_CASE("Pictures: a sort's butterflies show whether or not a pair is swapped") {
  Pictured it(R"(__global__ void sort(const int* in, int* out) {
    __shared__ int s[4];
    int t = threadIdx.x;
    s[t] = in[t];
    __syncthreads();
    for (int k = 2; k <= 4; k *= 2)
      for (int j = k / 2; j > 0; j /= 2) {
        int other = t ^ j;
        if (other > t) {
          int a = s[t], b = s[other];
          if ((t & k) == 0 ? a > b : a < b) s[t] = b, s[other] = a;
        }
        __syncthreads();
      }
    out[t] = s[t];
  })",
              in_and_out(4, 4, 4));
  REQUIRE(it.flow().rows.size() == 6);
  const auto pairs_in = [&](size_t row) {
    Spelt pairs;
    for (const int index : it.flow().rows[row].comparisons) {
      const ValueFlow::Comparison& pair = it.flow().comparisons[index];
      pairs.insert(fmt::to_string(fmt::join(Spelt{it.name_of(pair.first), it.name_of(pair.second)}, " ")));
    }
    return pairs;
  };
  CHECK(pairs_in(2) == Spelt{"s0 s1", "s2 s3"});
  CHECK(pairs_in(3) == Spelt{"s0 s2", "s1 s3"});
  CHECK(pairs_in(4) == Spelt{"s0 s1", "s2 s3"});
  // The keys are 5, 1, 8 and 4.
  CHECK(it.edges_into(2) == Spelt{"s0 < s1", "s1 < s0"});
  CHECK(it.edges_into(3) == Spelt{"s1 < s3", "s3 < s1"});
  CHECK(it.inputs_of(it.flow().rows.back().nodes.back()) == Spelt{"in2"});
}

TEST_CASE("Pictures: shuffles make a network of registers, through calls too") {
  Pictured it(R"(__device__ __noinline__ int across(int x, int mask) { return __shfl_xor_sync(0xf, x, mask); }
  __global__ void sum(const int* in, int* out) {
    int x = in[threadIdx.x];
    for (int mask = 1; mask < 4; mask *= 2) x += across(x, mask);
    out[threadIdx.x] = x;
  })",
              in_and_out(4, 4, 4), GENERATE(false, true));
  REQUIRE(it.flow().rows.size() == 4);
  CHECK(it.edges_into(2) == Spelt{"t0 < t0 t1", "t1 < t0 t1", "t2 < t2 t3", "t3 < t2 t3"});
  CHECK(it.edges_into(3) == Spelt{"out0 < t0 t2", "out1 < t1 t3", "out2 < t0 t2", "out3 < t1 t3"});
}

TEST_CASE("Pictures: of a warp's shuffles down, only a tree leads to the total") {
  Pictured it(R"(__global__ void sum(const int* in, int* out) {
    int x = in[threadIdx.x];
    for (int d = 16; d > 0; d /= 2) x += __shfl_down_sync(~0u, x, d);
    if (threadIdx.x == 0) atomicAdd(out, x);
  })",
              in_and_out(32, 32, 1));
  std::vector<int64_t> needed;
  for (const ValueFlow::Row& row : it.flow().rows)
    needed.push_back(std::ranges::count_if(row.nodes, [&](int node) { return it.flow().nodes[node].is_needed; }));
  CHECK(needed == std::vector<int64_t>{32, 32, 16, 8, 4, 2, 1});
}

TEST_CASE("Pictures: the parts of a vector keep apart, and an index is no source") {
  Pictured it(R"(__global__ void turn(const int* in, int* out) {
    int4 v = reinterpret_cast<const int4*>(in)[0];
    reinterpret_cast<int4*>(out)[0] = make_int4(v.w, v.x + v.y, in[v.z], v.x);
  })",
              in_and_out(1, 12, 4));
  CHECK(it.edges_into(1) == Spelt{"out0 < in3", "out1 < in0 in1", "out2 < in8", "out3 < in0"});
}

TEST_CASE("Pictures: a value that a lane passes over is no source") {
  const std::string type = GENERATE("int", "float");  // the compiler masks one, and selects the other
  Pictured it("using T = " + type + R"(;
  __global__ void odd(const T* in, T* out) {
    T x = in[threadIdx.x], y = __shfl_xor_sync(0xf, x, 1);
    out[threadIdx.x] = threadIdx.x % 2 ? x + y : x;
  })",
              in_and_out(4, 4, 4));
  CHECK(it.edges_into(2) == Spelt{"out0 < t0", "out1 < t0 t1", "out2 < t2", "out3 < t2 t3"});
}

TEST_CASE("Pictures: a histogram's bin comes from all that chose it") {
  Pictured it("__global__ void count(const int* in, int* out) { atomicAdd(&out[in[threadIdx.x] % 2], 1); }",
              in_and_out(4, 4, 2));
  CHECK(it.edges_into(1) == Spelt{"out0 < in2 in3", "out1 < in0 in1"});
  CHECK(it.flow().nodes.back().is_steered);
}

TEST_CASE("Pictures: a read that races gets no source that it did not have") {
  Pictured it(R"(__global__ void reverse(const int* in, int* out) {
    __shared__ int s[128];
    s[threadIdx.x] = 100 + threadIdx.x;
    out[threadIdx.x] = s[127 - threadIdx.x] + 0 * in[0];
  })",
              in_and_out(128, 1, 128));
  for (const int index : it.flow().rows.back().nodes) {
    const ValueFlow::Node& node = it.flow().nodes[index];
    REQUIRE(node.sources.size() == 1);
    CHECK(it.flow().nodes[node.sources[0]].bits == node.bits);
  }
}

TEST_CASE("Pictures: rows are inferred from threads, loops, blocks and arguments") {
  struct Case {
    const char* body;
    const char* launch;
    Extents in;
    Extents out;
  };
  const Case it = GENERATE(
      Case{"out[x * h + y] = in[y * w + x];", "grid = [6, 5]\nblock = [8, 4]", {20, 48}, {48, 20}},
      Case{"out[y * 48 + x] = in[y * 48 + x];", "grid = [3, 20]\nblock = 16", {20, 48}, {20, 48}},
      Case{"for (int r = 0; r < 5; ++r) out[(5 * y + r) * w + x] = in[(5 * y + r) * w + x];",
           "grid = [6, 1]\nblock = [8, 4]",
           {20, 48},
           {20, 48}},
      Case{"for (int r = 0; r < h; ++r) out[r * w + x] = in[r * w + x];", "grid = 3\nblock = 16", {20, 48}, {20, 48}},
      Case{"for (int c = 0; c < w; ++c) out[x * w + c] = in[x * w + c];", "grid = 1\nblock = 20", {20, 48}, {20, 48}},
      Case{"out[blockIdx.x * h + threadIdx.x] = in[blockIdx.x * h + threadIdx.x];",
           "grid = 48\nblock = 20",
           {48, 20},
           {48, 20}},
      Case{"int t = threadIdx.x, i = t / 8 * 40 + blockIdx.x * 8 + t % 8; out[i] = in[i];",
           "grid = 5\nblock = 64",
           {24, 40},
           {24, 40}},
      Case{"out[x] = in[x];", "grid = 15\nblock = 64", {20, 48}, {20, 48}},
      Case{"int i = ((blockIdx.z * 2 + threadIdx.z) * 12 + y) * 20 + x; out[i] = in[i];",
           "grid = [5, 3, 2]\nblock = [4, 4, 2]",
           {4, 12, 20},
           {4, 12, 20}},
      Case{"int i = 3 * (y * 16 + x); out[i] = in[i] + in[i + 1] + in[i + 2];",
           "grid = [2, 5]\nblock = [8, 4]",
           {20, 16, 3},
           {20, 16, 3}});
  CAPTURE(it.body);
  Pictured pictured(fmt::format(R"(__global__ void k(const float* in, float* out, int w, int h) {{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    {}
  }})",
                                it.body),
                    with_scalars(it.launch, 960, {{"w", 48}, {"h", 20}}));
  CHECK(pictured.shape("in").extents == it.in);
  CHECK(pictured.shape("out").extents == it.out);
  CHECK(pictured.shape("in").basis == app::ArrayShape::Basis::inferred);
}

TEST_CASE("Pictures: a list stays a list, however it is walked") {
  const char* body =
      GENERATE("out[x] = in[x];", "for (int i = x; i < n; i += 256) out[i] = in[i];", "out[x] = in[x * 4];",
               "out[x] = in[x * 37 % n];", "int i = blockIdx.x * 128 + threadIdx.x; out[x] = in[i] + in[i + 64];");
  CAPTURE(body);
  Pictured it(fmt::format(R"(__global__ void k(const float* in, float* out, int n) {{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    {}
  }})",
                          body),
              with_scalars("grid = 4\nblock = 64", 1024, {{"n", 1024}}));
  CHECK_THAT(it.shape("in").extents, IsEmpty());
  CHECK_THAT(it.shape("out").extents, IsEmpty());
}

TEST_CASE("Pictures: a block reads its tile and a halo, and a thread its neighbours") {
  Pictured it(R"(__global__ void smooth(const float* in, float* out) {
    __shared__ float tile[2][17];
    float* row = &tile[0][0];
    int t = threadIdx.x, i = blockIdx.x * 32 + t;
    row[t] = in[i];
    if (t < 2) row[32 + t] = in[i + 32];
    __syncthreads();
    out[i] = row[t] + row[t + 1] + row[t + 2];
  })",
              with_scalars("grid = 3\nblock = 32", 98, {}));
  CHECK((it.shape("tile").extents == Extents{2, 17} && it.shape("tile").basis == app::ArrayShape::Basis::declared));
  const analysis::Moment start{1, 0, 0, 0};
  const analysis::Moment end{1, 0, INT32_MAX, 1e9};
  const std::set<int64_t> to_come =
      elements_in(it.pictures->runs_at(start, {0, 32}, it.region("in")), Touches::Age::later);
  CHECK((to_come.size() == 34 && *to_come.begin() == 32 && *to_come.rbegin() == 65));
  CHECK(elements_in(it.pictures->runs_at(end, {0, 32}, it.region("in")), Touches::Age::earlier) == to_come);
  CHECK(elements_in(it.pictures->runs_at(end, {0, 32}, it.region("in")), Touches::Age::latest) ==
        std::set<int64_t>{64, 65});
  CHECK(it.pictures->touches(1, {0, 32}).use_of(it.region("tile"), 7)->reads == 3);
  CHECK(elements_in(it.pictures->runs_at(end, {5, 1}, it.region("tile")), Touches::Age::latest) ==
        std::set<int64_t>{5, 6, 7});
  CHECK(it.pictures->touches(1, {5, 1}).knows_all_of(it.region("in")));
}

TEST_CASE("Pictures: a trace that ends early is not taken for the whole") {
  Pictured it(R"(__global__ void walk(const int* in, int* out) {
    for (int i = 0; i < 200000; ++i) out[i] = in[i % 8];
  })",
              in_and_out(1, 8, 200000));
  CHECK(!it.pictures->touches(0, {0, 1}).knows_all_of(it.region("out")));
  CHECK(it.flow().is_cut);
}

TEST_CASE("Pictures: each side of a branch is drawn on its own lines") {
  Pictured it(R"(__global__ void sides(const int* in, int* out) {
    int x = threadIdx.x, n = in[0];
    if (x % 2 == 0) {
      for (int r = 0; r < n; ++r)
        x = (x ^ x >> 3) * 5;
    } else {
      for (int r = 0; r < n; ++r)
        x = (x ^ x << 2) * 7;
    }
    out[threadIdx.x] = x;
  })",
              in_and_out(32, 1, 32));
  app::Explorer explorer(it.run, false, {});
  std::map<int, LaneMask> lanes;
  for (const analysis::StoryRow& row : explorer.story(*it.run->main.simulated).rows) lanes[row.line] |= row.active;
  CHECK((lanes[4] | lanes[5]) == 0x55555555);
  CHECK((lanes[7] | lanes[8]) == 0xaaaaaaaa);
}

TEST_CASE("Pictures: code that an #if leaves out is known, and doubtful code counts as live") {
  using Numbers = std::vector<int>;
  CHECK(left_out("#if A\na\n#elif B > 1 && !defined(C)\nb\n#else\nc\n#endif\nd", {.defines = {"A=0", "B=2"}}) ==
        Numbers{2, 6});
  CHECK(left_out("#define N (4) // four\n#if N * 2 != 8\n#if 1\na\n#endif\n#define M\n#endif\n#ifndef M\nb\n#endif") ==
        Numbers{3, 4, 5, 6});
  CHECK(left_out("#ifdef DEBUG\n  /* a\n  b */ c\n#endif\n// #if 0\nd") == Numbers{2, 3});
  CHECK(left_out("#if __CUDA_ARCH__ >= 800\na\n#else\nb\n#endif") == Numbers{4});
  CHECK_THAT(left_out("#ifdef __CUDA_ARCH__\na\n#else\nk<<<1, 1>>>();\n#endif"), IsEmpty());
  CHECK_THAT(left_out("#ifdef M_PI\na\n#else\nb\n#endif\n#if F(1)\nc\n#endif\n#endif\n#else"), IsEmpty());
  CHECK_THAT(left_out("#include \"a.h\"\n#if FAST\na\n#endif", {.files = {{"a.h", "#define FAST 1\n"}}}), IsEmpty());
  CHECK_THAT(left_out("#ifdef DEBUG\na\n#endif", {.may_lack_defines = true}), IsEmpty());
}

}  // namespace warploom::test
