#include "app/guess/guess.h"
#include "app/scenario/data/data_file.h"
#include "app/text/text_file.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

const std::string kKernel = "__global__ void k(float* a, int n) { a[threadIdx.x] += n; }";
const std::string kArguments =
    "args = [{ name = 'a', type = 'float', count = 4e0, init = 'i' }, { name = 'n', type = 'I32', value = 2 }]\n";

double value_of(const std::string& text) {
  return app::Expression(text, "here").evaluate({{{"n", app::Number::of(10)}}}).real;
}

}  // namespace

TEST_CASE("Expressions follow C") {
  CHECK(value_of("(n + 3) / 4") == 3);
  CHECK(value_of("n / 4.0") == 2.5);
  CHECK(value_of("-7 % 3 + (1 << 4 | 1)") == 16);
  CHECK(value_of("n == 10 ? 0x10 : 1 / 0") == 16);
  CHECK_THROWS_WITH(value_of("n / (n - 10)"), ContainsSubstring("here") && ContainsSubstring("division by zero"));
  CHECK_THROWS_WITH(value_of("n＋1"), ContainsSubstring("a full-width '+'"));
}

TEST_CASE("A repeating fill equals one worked out for each element") {
  std::vector<std::byte> quick(40'000);
  std::vector<std::byte> plain(quick.size());
  app::Expression("i % 7 * 3 - i % 5", "").fill({}, Element::i32, quick);
  app::Expression("(i + 0) % 7 * 3 - (i + 0) % 5", "").fill({}, Element::i32, plain);
  CHECK(quick == plain);
}

TEST_CASE("A mistake is named with its file, line and cure") {
  const auto run = [](const std::string& launch) { return run_source(kKernel, launch); };
  CHECK(trace_of(run("grid = 1\nblock = 4\n" + kArguments)).buffers[0].sum == 14);
  CHECK_THROWS_WITH(run("grid = 1\nblok = 4\n" + kArguments),
                    ContainsSubstring("test.toml:3") && ContainsSubstring("Did you mean 'block'"));
  CHECK_THROWS_WITH(run("grid = 1\nblock = 4\nkernel = 'other'\n" + kArguments),
                    ContainsSubstring("test.toml:4") && ContainsSubstring("It has k"));
  CHECK_THROWS_WITH(run("grid = 1\nblock = [64, 32]\n" + kArguments),
                    ContainsSubstring("test.toml:3") && ContainsSubstring("1,024"));
  CHECK_THROWS_WITH(run("grid = 1\nblock = 4\nformat = 3"), ContainsSubstring("newer Warploom"));
  CHECK_THROWS_WITH(run("grid = 1\nblock = 4"), ContainsSubstring("takes 2 arguments"));
  CHECK_THROWS_WITH(run("grid = 1\nblock = 4\nargs = [{ name = 'a', type = 'f32', count = 4 }, { name = 'n', type = "
                        "'f32', value = 1 }]"),
                    ContainsSubstring("parameter 2 of k is a scalar i32"));
  CHECK_THROWS_WITH(run("grid = 1\nblock = 4\nargs = [{ name = 'a', type = 'f32', count = 1e10 }]"),
                    ContainsSubstring("--max-memory"));
  CHECK_THROWS_WITH(run_source("\n__global__ void k() { nope(); }", "grid = 1\nblock = 1"),
                    ContainsSubstring("k.cu:2: error"));
}

TEST_CASE("Text and data are read as people save them") {
  CHECK(app::decode_text("\xef\xbb\xbfx\r\ny") == "x\ny");
  CHECK(app::decode_text(std::string("\xff\xfex\0\n\0", 6)) == "x\n");
  CHECK(app::decode_text("// \xbc\xd3\xd5\x5c\nx") == "// 加誠\nx");
  CHECK(app::read_data("a.csv", "x;y\n\n1,5;2\n", {}).bytes == app::read_data("a.csv", "1.5,2", {}).bytes);
}

TEST_CASE("A kernel is found in a whole program, and a launch is guessed for it") {
  std::string program =
      "#include <stdio.h>\n#include <vector>\ntemplate <typename T>\n__global__ void twice(const T* in, T* out, int n) "
      "{\n"
      "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n  if (i < n) out[i] = fminf(2 * in[i], INFINITY);\n}\n"
      "int main() { std::vector<float> v; twice<float><<<1, 8>>>(0, 0, 8); }\n";
  const auto scenario = app::parse_scenario("k.toml", app::guess_launch("k.cu", program, "").to_toml(),
                                            [&](const std::string&) { return program; });
  const app::Run run = runner().simulate(scenario, app::load_profile("h100"), {});
  CHECK(trace_of(run).buffers[1].sum == 2 * trace_of(run).buffers[0].sum);
  CHECK(trace_of(run).buffers[1].sum > 0);
}

}  // namespace warploom::test
