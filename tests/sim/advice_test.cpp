// Each piece of advice fits its cause: the test follows it, and sees the finding go.
#include "sim/analysis/counters.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

using enum FindingKind;

// A launch and a kernel's body, in one text so that a cure can change either.
struct Program {
  std::string text;

  Program(const std::string& grid, const std::string& block, const std::string& body, const std::string& before = "")
      : text(fmt::format(R"(grid = {}
block = {}
args = [{{ name = 'in', type = 'f32', count = 262144, init = 'i % 7' }}, {{ name = 'out', type = 'f32', count = 65536 }},
        {{ name = 'order', type = 'i32', count = 65536, init = 'i * i * 37 % 4093' }}, {{ name = 'n', type = 'i32', value = 65536 }}]
---
{}
__global__ void k(const float* in, float* out, const int* order, int n) {{
int t = threadIdx.x, i = blockIdx.x * blockDim.x + t, y = blockIdx.y * blockDim.y + threadIdx.y;
{}
}})",
                         grid, block, before, body)) {}

  // Replaces each first text, wherever it stands, with the second.
  Program with(const std::vector<std::pair<std::string, std::string>>& changes) const {
    Program changed = *this;
    for (const auto& [from, to] : changes) {
      CAPTURE(from);
      REQUIRE(changed.text.find(from) != std::string::npos);
      for (size_t at = 0; (at = changed.text.find(from, at)) != std::string::npos; at += to.size())
        changed.text.replace(at, from.size(), to);
    }
    return changed;
  }

  app::Run run(const app::RunOptions& options = {}) const {
    const size_t middle = text.find("---\n");
    return run_source(text.substr(middle + 4), text.substr(0, middle), options);
  }
};

std::string advice_in(const app::Run& run, FindingKind kind) {
  std::string words;
  for (const Finding& finding : run.findings()) {
    if (finding.kind == kind) words += finding.message.english() + "\n";
  }
  return words;
}

void check_silent(const Program& program, FindingKind kind) {
  CAPTURE(program.text);
  const app::Run run = program.run();
  CHECK_THAT(errors_of(run), IsEmpty());
  CHECK_THAT(advice_in(run, kind), IsEmpty());
}

void check_cure(const Program& program, FindingKind kind, const std::string& words,
                const std::vector<std::pair<std::string, std::string>>& cure) {
  CAPTURE(program.text);
  CHECK_THAT(advice_in(program.run(), kind), ContainsSubstring(words));
  check_silent(program.with(cure), kind);
}

const std::string kBlockSum = R"(__shared__ float sums[256];
sums[t] = in[i];
for (int half = 128; half > 0; half /= 2) {
  __syncthreads();
  if (t < half) sums[t] += sums[t + half];
}
)";

}  // namespace

TEST_CASE("Advice: wasted sectors have a cure for each cause") {
  const auto check = [](const Program& program, const std::string& words, const auto&... cure) {
    check_cure(program, wasted_sectors, words, {cure...});
  };
  using Change = std::pair<std::string, std::string>;
  check(Program("4", "256", "out[i] = in[i].y;", "struct Point { float x, y, z; };")
            .with({{"const float* in", "const Point* in"}}),
        "struct of arrays", Change{"const Point* in", "const float* in"}, Change{"in[i].y", "in[i]"});
  check({"4", "256", "out[i] = in[8 * i];"}, "elements that are 8 apart", Change{"8 * i", "i"});
  check({"[2, 8]", "[32, 8]", "out[i * 64 + y] = in[i * 64 + y];"}, "Exchange x and y",
        Change{"i * 64 + y", "y * 64 + i"});
  check({"[4, 4]", "[16, 16]",
         "float s = 0;\nfor (int j = 0; j < 64; ++j) s += in[i * 64 + j] * in[j * 64 + y];\nout[i * 64 + y] = s;"},
        "Exchange x and y", Change{"in[i * 64 + j] * in[j * 64 + y]", "in[y * 64 + j] * in[j * 64 + i]"},
        Change{"out[i * 64 + y]", "out[y * 64 + i]"});
  check({"1", "[32, 32]", "out[i * 32 + y] = in[y * 32 + i];"}, "through a tile of shared memory",
        Change{"out[i * 32 + y] = in[y * 32 + i];",
               "__shared__ float s[32][33]; s[y][i] = in[y * 32 + i]; __syncthreads(); out[y * 32 + i] = s[i][y];"});
  check({"4", "64", "float s = 0;\nfor (int j = 0; j < n / 1024; ++j) s += in[i * 64 + j];\nout[i] = s;"},
        "stretch of its own", Change{"i * 64 + j", "j * 256 + i"});
  check({"4", "256", "out[i] = in[order[i]];"}, "sort the indices", Change{"i * i * 37 % 4093", "i / 2"});
  check({"4", "256", "out[i] = in[i * i % 4093];"}, "scattered", Change{"i * i % 4093", "i"});
  check({"[8, 8]", "[4, 8]", "out[y * 256 + i] = 1;"}, "only 4 threads wide", Change{"[8, 8]", "[1, 64]"},
        Change{"[4, 8]", "[32, 1]"});
  check({"[32, 2]", "[2, 16]", "out[y * 256 + i] = 1;"}, "only 2 threads wide", Change{"[32, 2]", "[2, 2]"},
        Change{"[2, 16]", "[32, 16]"});
  check({"[2, 2]", "[16, 16]", "out[y * 256 + i] = in[y * 256 + i + 1];"}, "only 16 threads wide",
        Change{"[16, 16]", "[32, 8]"});
  check({"4", "256", "((short*)out)[i + 3] = 1;"}, "start 6 bytes into a sector", Change{"i + 3", "i + 16"});
  check({"4", "256", "if (i % 4 == 0) out[i] = 1;"}, "Only some lanes take part", Change{"out[i]", "out[i / 4]"});
  check({"4", "256", "out[i] = in[i / 4 * 64 + i % 4];"}, "8 short runs", Change{"i / 4 * 64", "i / 4 * 4"});
}

TEST_CASE("Advice: the colours of a picture are not taken for exchanged axes") {
  const std::string words =
      advice_in(Program("[2, 8]", "[32, 8]", "out[y * 64 + i] = in[(y * 64 + i) * 3];").run(), wasted_sectors);
  CHECK_THAT(words, ContainsSubstring("3 apart"));
}

TEST_CASE("Advice: bank conflicts have a cure for each cause") {
  const std::string column = "__shared__ float s[32][32];\ns[y][t] = t; __syncthreads();\nout[y * 32 + t] = s[t][y];";
  check_cure({"1", "[32, 32]", column}, bank_conflicts, "Pad each row from 32 elements to 33",
             {{"s[32][32]", "s[32][33]"}});
  check_cure(Program("1", "[16, 16]", column).with({{"s[32][32]", "s[16][16]"}}), bank_conflicts,
             "no padding suits every access", {{"[16, 16]", "[32, 32]"}, {"s[16][16]", "s[32][33]"}});

  check_cure({"1", "64", "__shared__ float s[64][16];\ns[t][0] = t; __syncthreads();\nout[t] = s[t ^ 1][0];"},
             bank_conflicts, "from 16 elements to 17", {{"[16]", "[17]"}});
  check_cure({"1", "64", "__shared__ float4 s[64];\ns[t].x = t; __syncthreads();\nout[t] = s[t ^ 1].x;"},
             bank_conflicts, "one array for each member", {{"float4", "float"}, {"].x", "]"}});

  const std::string filled =
      "__shared__ float s[4096];\nfor (int j = t; j < 4096; j += 64) s[j] = j;\n__syncthreads();\n";
  check_cure({"1", "64", filled + "out[t] = s[8 * t];"}, bank_conflicts, "or space them 9 apart", {{"8 * t", "9 * t"}});
  check_cure({"1", "64", filled + "out[t] = s[order[t] % 128];"}, bank_conflicts, "give each lane a copy",
             {{"order[t] % 128", "order[t] % 128 * 32 + t % 32"}});
  check_cure({"1", "64", filled + "int j = __brev(t % 32) >> 22;\nout[t] = s[j];"}, bank_conflicts, "i + i / 32",
             {{"s[j];", "s[j + j / 32];"}});
  check_cure({"1", "64", "__shared__ char s[8192];\ns[64 * t] = t; __syncthreads();\nout[t] = s[64 * (t ^ 1)];"},
             bank_conflicts, "or space them 68 apart", {{"64 * ", "68 * "}});
}

TEST_CASE("Advice: a matrix fragment's rows are padded by 16 bytes") {
  const Program program("1", "32", R"(__shared__ __align__(32) half s[16 * 72];
for (int j = t; j < 16 * 72; j += 32) s[j] = in[j];
__syncwarp();
fragment<matrix_a, 16, 16, 16, half, row_major> a;
load_matrix_sync(a, s, 64);
for (int j = 0; j < 8; ++j) out[32 * j + t] = a.x[j];)",
                        "#include <mma.h>\nusing namespace nvcuda::wmma;");
  check_cure(program, bank_conflicts, "by 16 bytes", {{"s, 64", "s, 72"}});
}

TEST_CASE("Advice: a table that lanes read apart leaves constant memory") {
  check_cure({"1", "64", "out[t] = table[t % 8];", "__constant__ float table[8] = {1, 2, 3};"}, constant_passes,
             "8 different constants", {{"__constant__", "__device__"}});
}

TEST_CASE("Advice: divergence has a cure for each cause") {
  const std::string work =
      "__device__ float work(float x, int rounds) {\n#pragma unroll 1\nfor (int j = 0; j < rounds; ++j) x = x * x + "
      "0.1f;\nreturn x; }";
  const std::string either = "\n  out[i] = work(in[i], n >> 10);\nelse\n  out[i] = sinf(work(-1, n >> 11));";
  check_cure({"1", "64", "if (t % 2)" + either, work}, divergence, "all 32 lanes of a warp choose alike",
             {{"t % 2", "t / 32"}});
  check_cure({"1", "64", "if (t < 16)" + either, work}, divergence, "Arrange the work", {{"t < 16", "t < 32"}});
  check_cure({"1", "64", "if (order[i] > 2000)" + either, work}, divergence, "sort or group the data",
             {{"i * i * 37 % 4093", "i / 32 * 4000"}});
  check_cure({"32", "32", "out[i] = work(in[i], 8 * t);", work}, divergence, "leave this loop at different times",
             {{"8 * t", "8 * blockIdx.x"}});
  check_cure({"4", "64",
              "if (t == 0)\n  for (int j = 0; j < n >> 8; ++j) out[blockIdx.x * 256 + j] = in[j];\n__syncthreads();"},
             divergence, "Share this work", {{"if (t == 0)", ""}, {"j = 0;", "j = t;"}, {"++j", "j += 64"}});
}

TEST_CASE("Advice: lanes that are idle at the end of an array or of a reduction cannot be helped") {
  check_silent({"1", "32", "if (i < n >> 13)\n  for (int j = 0; j < n >> 10; ++j) out[i] += sinf(j);"}, divergence);
  check_silent({"1", "32", "for (int j = t; j < (n >> 11) + 3; j += 32) out[j] = sinf(in[j]);"}, divergence);
  check_silent({"4", "256", kBlockSum + "if (t == 0) out[blockIdx.x] = sums[0];"}, divergence);
}

TEST_CASE("Advice: partial warps are named only where the same threads would fit in fewer") {
  check_cure({"64", "48", "out[i] = 1;"}, partial_warp, "16 lanes",
             {{"grid = 64", "grid = 48"}, {"block = 48", "block = 64"}});
  check_cure({"1024", "1", "out[i] = 1;"}, partial_warp, "31 lanes",
             {{"grid = 1024", "grid = 32"}, {"block = 1\n", "block = 32\n"}});
  for (const auto& [grid, block] :
       {std::pair("1", "1"), {"1", "10"}, {"2", "4"}, {"8", "1"}, {"1", "100"}, {"40", "1000"}})
    check_silent({grid, block, "out[i] = 1;"}, partial_warp);
}

TEST_CASE("Advice: idle SMs are named where spreading the work at least halves the time") {
  const auto check = [](const Program& program, const std::string& words,
                        const std::vector<std::pair<std::string, std::string>>& cure) {
    check_cure(program, idle_sms, words, cure);
    CHECK(2 * *trace_of(program.with(cure).run()).cycles < *trace_of(program.run()).cycles);
  };
  check({"4", "256", "for (; i < n; i += gridDim.x * blockDim.x) out[i] = in[i];"},
        "only 4 of this GPU's 132 SMs. Launch more blocks", {{"grid = 4", "grid = 256"}});
  check({"1", "256", "for (int j = t; j < n; j += 256) out[j] = in[j];"}, "from blockIdx",
        {{"grid = 1", "grid = 256"}, {"for (int j = t; j < n; j += 256)", "int j = i;"}});
  check({"4", "1024", "float x = in[i];\nfor (int j = 0; j < n >> 7; ++j) x = x * x + j;\nout[i] = x;"},
        "smaller blocks", {{"grid = 4", "grid = 32"}, {"block = 1024", "block = 128"}});
}

TEST_CASE("Advice: a small launch, or work that cannot be divided, leaves SMs idle without a word") {
  check_silent({"4", "256", "out[i] = in[i];"}, idle_sms);
  check_silent({"1", "1", "for (int j = 0; j < 100; ++j) out[j] = in[j];"}, idle_sms);
  check_silent({"1", "1", "int at = 1;\nfor (int j = 0; j < 5000; ++j) at = order[at];\nout[0] = at;"}, idle_sms);
  check_silent({"2", "32", "float x = in[i];\nfor (int j = 0; j < 5000; ++j) x = x * x + j;\nout[i] = x;"}, idle_sms);
}

TEST_CASE("Advice: spills name the limit that can be raised, if one can") {
  const auto holding = [](int values) {
    return Program("1", "64",
                   fmt::format(R"(float v[{0}];
#pragma unroll
for (int j = 0; j < {0}; ++j) v[j] = in[64 * j + t];
#pragma unroll 1
for (int round = 0; round < n >> 15; ++round)
#pragma unroll
  for (int j = 0; j < {0}; ++j) v[j] = v[j] * v[(j + 1) % {0}] + round;
#pragma unroll
for (int j = 0; j < {0}; ++j) out[64 * j + t] = v[j];)",
                               values));
  };
  check_cure(holding(80).with({{"grid =", "max_registers = 32\ngrid ="}}), spills, "Raise the register limit",
             {{"registers = 32", "registers = 168"}});
  check_cure(holding(80).with({{"void k", "void __launch_bounds__(64, 32) k"}}), spills, "Its __launch_bounds__",
             {{"(64, 32)", "(64, 4)"}});
  check_cure(holding(80).with({{"void k", "void __launch_bounds__(1024) k"}, {"block = 64", "block = 1024"}}), spills,
             "use smaller blocks", {{"(1024)", "(64)"}, {"block = 1024", "block = 64"}});
  check_cure(holding(300), spills, "No thread can have more", {{"300", "100"}});
}

TEST_CASE("Advice: an output that is partly written is told its own cause") {
  check_cure({"255", "256", "if (i < n) out[i] = 1;"}, unwritten_output, "the grid is too small",
             {{"grid = 255", "grid = 256"}});
  check_cure({"[8, 31]", "[32, 8]", "out[y * 256 + i] = 1;"}, unwritten_output, "the grid is too small",
             {{"31", "32"}});
  check_cure({"256", "256", "if (t < n) out[t] = 1;"}, unwritten_output, "does not use blockIdx.x",
             {{"out[t]", "out[i]"}});
  check_cure({"[8, 32]", "[32, 8]", "out[threadIdx.y * 256 + i] = 1;"}, unwritten_output, "does not use blockIdx.y",
             {{"threadIdx.y * 256", "y * 256"}});
  check_cure({"256", "256", "out[blockIdx.x + t] = 1;"}, unwritten_output, "several times over",
             {{"blockIdx.x + t", "i"}});
  check_cure({"1", "256", "out[t] = 1;"}, unwritten_output, "one block is too few",
             {{"grid = 1", "grid = 256"}, {"out[t]", "out[i]"}});
  check_cure({"256", "256", "if (i < n - 1) out[i] = 1;"}, unwritten_output, "check the condition", {{"n - 1", "n"}});
}

TEST_CASE("Advice: reductions, and kernels that were told to stop early, write all that they should") {
  const std::string warp_sum = "float x = in[i];\nfor (int d = 16; d > 0; d /= 2) x += __shfl_xor_sync(~0u, x, d);\n";
  for (const Program& program : {
           Program("4", "256", kBlockSum + "if (t == 0) out[blockIdx.x] = sums[0];"),
           Program("1", "256", kBlockSum + "if (t == 0) out[t] = sums[0];"),
           Program("1", "256", kBlockSum + "__syncthreads(); out[0] = sums[0];"),
           Program("4", "256", warp_sum + "if (t % 32 == 0) out[i / 32] = x;"),
           Program("1", "1", "float x = 0;\nfor (int j = 0; j < 100; ++j) x += in[j];\n*out = x;"),
           Program("4", "256", "if (i < n) out[i] = 1;").with({{"value = 65536", "value = 1000"}}),
           Program("4", "256", "for (; i < n / 2; i += gridDim.x * blockDim.x) out[i] = 1;"),
       })
    check_silent(program, unwritten_output);
}

TEST_CASE("Advice: --as-written keeps the line and the branch that the compiler removed") {
  const Program program("1", "64", "float unused = in[t];\nfloat x = t;\nif (t % 2)\n  x = -x;\nout[t] = x;");
  const app::Run optimised = program.run();
  const app::Run as_written = program.run({.as_written = true});
  for (const FindingKind kind : {optimised_away, no_branch}) {
    CHECK_THAT(advice_in(optimised, kind), ContainsSubstring("--as-written"));
    CHECK_THAT(advice_in(as_written, kind), IsEmpty());
  }
  const auto counters = *analysis::counters_of(*as_written.main.simulated->code->threads, trace_of(as_written));
  CHECK(counters.loads.global_requests == 2);
  CHECK(counters.divergent_branches == 2);
}

TEST_CASE("Advice: it is the same on any number of host threads") {
  const Program program(
      "2048", "32",
      "float s = 0;\nfor (int j = 0; j < 64; ++j) s += in[blockIdx.x < 1500 ? t + j : t * 64 + j];\nout[i] = s;");
  const std::string alone = advice_in(program.run(), wasted_sectors);
  CHECK_THAT(alone, ContainsSubstring("stretch of its own"));
  CHECK(advice_in(program.run({.simulation = {.host_threads = 4}}), wasted_sectors) == alone);
}

}  // namespace warploom::test
