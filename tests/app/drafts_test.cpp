// Launches that are made from bare sources and pasted fragments.
#include "app/guess/fragment.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

app::Run run_pasted(const std::string& text) {
  const app::Fragment fragment = app::complete_fragment("k.cu", text);
  const auto scenario =
      app::parse_scenario("k.toml", fragment.draft.to_toml(), [&](const std::string&) { return fragment.source; });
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
  CHECK(std::ranges::find(fragment.draft.constants, "SIZE", &app::Draft::Constant::name)->is_macro);
  CHECK(trace_of(run_pasted(text)).ran_to_end);
  CHECK_THROWS_WITH(app::complete_fragment("k.cu", "// nothing\n"), ContainsSubstring("no kernel code"));
}

}  // namespace warploom::test
