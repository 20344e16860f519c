// Launches that are made from bare sources and pasted fragments.
#include "app/guess/fragment.h"
#include "app/guess/guess.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

app::Run run_pasted(const std::string& text) {
  const app::Fragment fragment = app::complete_fragment("k.cu", text);
  const auto scenario =
      app::parse_scenario("k.toml", app::guess_for_fragment("k.cu", fragment.source, "", text).to_toml(),
                          [&](const std::string&) { return fragment.source; });
  return runner().simulate(scenario, app::load_profile("h100"), {});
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

}  // namespace warploom::test
