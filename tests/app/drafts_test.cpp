// Launches that are made from bare sources and pasted fragments.
#include "app/guess/fragment.h"
#include "app/guess/guess.h"
#include "app/guess/mend.h"
#include "app/run/figures.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

app::Run run_pasted(const std::string& text) {
  const app::Fragment fragment = app::complete_fragment("k.cu", text);
  const app::FileReader read = [&](const std::string&) { return fragment.source; };
  const Profile gpu = app::load_profile("h100");
  const app::Draft draft =
      app::mended(app::guess_for_fragment("k.cu", fragment.source, "", text), read, runner().compiler(), gpu);
  return runner().simulate(app::parse_scenario("k.toml", draft.to_toml(), read), gpu, {});
}

}  // namespace

TEST_CASE("A launch is read from a main() that does not compile") {
  const app::Run run = run_pasted(R"(
    __global__ void MatAdd(float* A, float* C, int width) {
      int i = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y;
      C[j * width + i] = A[j * width + i] + 1;
    }
    int main() {
      ...
      const int N = 48;
      dim3 threadsPerBlock(16, 8);
      dim3 numBlocks(N / threadsPerBlock.x, N / threadsPerBlock.y);
      MatAdd<<<numBlocks, threadsPerBlock>>>(A, C, N);
      ...
    })");
  const Trace& trace = trace_of(run);
  CHECK((trace.shape.grid == Dim3{3, 6} && trace.shape.block == Dim3{16, 8}));
  CHECK(trace.buffers[1].sum == trace.buffers[0].sum + 48 * 48);
  CHECK(errors_of(run).empty());
}

TEST_CASE("The names that a fragment does not declare become its index, buffers, constants and macros") {
  const std::string text = "__shared__ float s[SIZE];\ns[i % SIZE] = 0;\nif (i < n) y[i] = a * x[from[i]];";
  const app::Fragment fragment = app::complete_fragment("k.cu", text);
  CHECK_THAT(fragment.source, ContainsSubstring("pasted(int n, float* y, float a, float* x, int* from)"));
  const app::Draft draft = app::guess_for_fragment("k.cu", fragment.source, "", text);
  CHECK(std::ranges::find(draft.constants, "SIZE", &app::Draft::Constant::name)->is_macro);
  CHECK(trace_of(run_pasted(text)).ran_to_end);
  CHECK_THROWS_WITH(app::complete_fragment("k.cu", "// nothing\n"), ContainsSubstring("no kernel code"));
}

TEST_CASE("A cast in a launch's size binds to its own operand") {
  const app::Run run = run_pasted(R"(
    __global__ void fill(int* out, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) out[i] = 1; }
    enum { kCount = 1000 };
    fill<<<(int)std::ceil(kCount / (float)256), 256>>>(d_out, kCount);)");
  CHECK(trace_of(run).shape.grid == Dim3{4});
}

TEST_CASE("A kernel and its launch are found among gaps, macros and prose") {
  const std::string text = R"(
    __global__ void child(float* RESTRICT in, float* RESTRICT out) {
      int i = FILL_ME_IN
      if (i < 4) FILL_ME_IN
    }
    __global__ void parent(float* a) { child<<<1, 1>>>(a, a); }
    The host then launches it like this:
    dim3 block, grid(W * H);
    block.x = 64;
    parent<<<grid, block>>>(a);)";
  const app::Draft first = app::guess_launch("k.cu", text, "");
  CHECK((first.kernel == "parent" && first.grid == "W * H" && first.block == "64"));
  const app::Draft child = app::guess_launch("k.cu", text, "child");
  CHECK((child.arguments.at(0).name == "in" && child.arguments.at(1).name == "out"));
}

TEST_CASE("A pasted enumerator is not taken for a missing macro") {
  const std::string text =
      "enum Mode { ADD, SCALE };\n__global__ void k(int* out) { if (blockIdx.x + threadIdx.x == 0) out[0] = SCALE + 7; "
      "}";
  CHECK(trace_of(run_pasted(text)).buffers[0].sum == 8);
}

TEST_CASE("A pasted fragment shows what its tutorial says") {
  const auto [text, figure, value] = GENERATE(table<const char*, const char*, double>({
      {"if (threadIdx.x % 2 == 0) {\n  a = 100.0f;\n} else {\n  b = 200.0f;\n}", "divergent_branches", 4},
      {"if (threadIdx.x < 16) {\n  // path A\n} else {\n  ...\n}", "divergent_branches", 1},
      {"if (threadIdx.x < 4) { A; B; } else { X; Y; }\nZ;", "divergent_branches", 1},
      {"if (threadIdx.x / 32 % 2 == 0) this_way(); else that_way(threadIdx.x);", "divergent_branches", 0},
      {"// 2 blocks of 32 threads\nif (condition) { first(); } else { second(); }", "divergent_branches", 2},
      {"float v = data[threadIdx.x];\nfloat v = data[threadIdx.x * 32];", "global_load_sectors", 4 * (4 + 32)},
      {"```cuda\n01 int t = threadIdx.x;\n02 out[t] = in[t * stride];\n```", "global_load_sectors", 4 * 8},
      {"struct P { float x, y, z, w; };\nP all[N];\nfloat x = all[threadIdx.x].x;", "global_load_sectors", 4 * 16},
      {"__shared__ float t[32][32];\nfloat v = t[threadIdx.x][0];", "shared_load_wavefronts", 32},
      {"int x = smem[threadIdx.x * 2];", "shared_load_wavefronts", 4 * 2},
      {"__global__ void k(float* d) { float v = d[threadIdx.x * 8]; }\nNow a better one:\n"
       "__global__ void k(float* d) { float v = d[threadIdx.x]; }",
       "global_load_sectors", 4 * 32},
  }));
  CAPTURE(text);
  const app::Run run = run_pasted(text);
  CHECK(errors_of(run).empty());
  CHECK(app::figures_of(run).at(figure).real == value);
}

TEST_CASE("A launch is read from a comment, or from its sizes alone") {
  const auto [text, grid, block] = GENERATE(table<const char*, Dim3, Dim3>({
      {"// launched as who<<<3, 8>>>();\n__global__ void who(int* out) { out[blockIdx.x * 8 + threadIdx.x] = 1; }",
       {3},
       {8}},
      {"y[i] = 2 * x[i];  /* <<<2, 64>>> */", {2}, {64}},
      {"dim3 threadsPerBlock(8, 4);\ndim3 numBlocks(3, 2);\nif (row < h && col < w) m[row * w + col] *= 2;",
       {3, 2},
       {8, 4}},
      {"// dim3 dimGrid(5);\n// dim3 dimBlock(48);\nout[i] = i;", {5}, {48}},
      {"int blockSize = 256;\nint numBlocks = (N + blockSize - 1) / blockSize;\nif (i < N) out[i] = 1;", {4}, {256}},
      {"dim3 block(4, 2, 2);\ndim3 grid(2, 2);", {2, 2}, {4, 2, 2}},
  }));
  CAPTURE(text);
  const app::Run run = run_pasted(text);
  CHECK(errors_of(run).empty());
  CHECK((trace_of(run).shape.grid == grid && trace_of(run).shape.block == block));
}

TEST_CASE("A pasted kernel that loses nothing to the optimiser is optimised") {
  CHECK(!run_pasted("if (i < n) y[i] = a * x[i] + y[i]; else y[i] = 0;").main.simulated->code->as_written);
}

}  // namespace warploom::test
