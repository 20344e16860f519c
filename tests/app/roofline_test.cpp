// Floating-point operations, and the roofs above them.
#include <catch2/catch_approx.hpp>
#include <nlohmann/json.hpp>

#include "app/files/exports.h"
#include "app/run/figures.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

nlohmann::json roofline_in(const app::Run& run, const char* side = "simulated") {
  return nlohmann::json::parse(app::to_json(run))[side]["roofline"];
}

}  // namespace

TEST_CASE("Roofline: operations are counted by kind, for the lanes that make them") {
  const auto [body, counts] = GENERATE(table<std::string, std::string>({
      {"x[i] = x[i] * y + y;", R"({"fp32": 128})"},
      {"if (i < 5) x[i] = __fdividef(x[i], y) - __sinf(y);", R"({"fp32": 15})"},
      {"x[i] = fma(double(x[i]), 0.1, 0.3) + 1e-9;", R"({"fp64": 192})"},
      {"auto* h = (half2*)x; h[i] = __hfma2(h[i], h[i], h[i + 64]); atomicAdd(x + 200, y);",
       R"({"fp16": 256, "fp32": 64})"},
      {R"(asm("{.reg .pred p; setp.lt.u32 p, %1, 7; @p add.f32 %0, %0, %0;}" : "+f"(x[i]) : "r"(i));)",
       R"({"fp32": 7})"},
      {R"(asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3},{%4,%4,%4,%4},{%4,%4},{%0,%1,%2,%3};"
              : "+f"(x[i]), "+f"(x[i + 64]), "+f"(x[i + 128]), "+f"(x[i + 192]) : "r"(i));)",
       R"({"tensor_tf32": 4096})"},
      {R"(using namespace nvcuda::wmma;
          fragment<matrix_a, 16, 16, 16, half, row_major> a; fragment<matrix_b, 16, 16, 16, half, row_major> b;
          fragment<accumulator, 16, 16, 16, float> c;
          fill_fragment(a, y); fill_fragment(b, y); fill_fragment(c, 0); mma_sync(c, a, b, c); x[i] = c.x[0];)",
       R"({"tensor_fp16": 16384})"},
  }));
  CAPTURE(body);
  const app::Run run =
      run_source("#include <mma.h>\n__global__ void work(float* x, float y) { int i = threadIdx.x;\n" + body + "}", R"(
    grid = 1
    block = 64
    args = [{ name = "x", type = "f32", count = 256 }, { name = "y", type = "f32", value = 2 }])");
  CHECK(roofline_in(run)["flop_by_kind"] == nlohmann::json::parse(counts));
}

TEST_CASE("Roofline: a stream lies under DRAM's roof, a long loop under the arithmetic's, and integers have none") {
  const std::string source = R"(__global__ void work(TYPE* x, int rounds) {
    int i = blockIdx.x * 256 + threadIdx.x;
    TYPE value = x[i];
    for (int round = 0; round < rounds; ++round) value = value * value + 3;
    x[i] = value;
  })";
  const auto roofline_for = [&](const char* type, int rounds) {
    return roofline_in(run_source(fmt::format("#define TYPE {}\n{}", type, source),
                                  fmt::format(R"(
      grid = 132
      block = 256
      args = [{{ name = "x", type = "f32", count = "132 * 256" }}, {{ name = "rounds", type = "i32", value = {} }}])",
                                              rounds),
                                  {.simulation = {.cold_caches = true}}));
  };
  const nlohmann::json stream = roofline_for("float", 1);
  CHECK(stream["flop"] == 2 * 132 * 256);
  CHECK(stream["l2"]["arithmetic_intensity"].get<double>() == Catch::Approx(0.25));
  CHECK(stream["limit"] == "dram");
  CHECK(stream["gflop_per_second"] < stream["ceiling_gflop_per_second"]);

  const nlohmann::json loop = roofline_for("float", 256);
  CHECK(loop["limit"] == "fp32");
  CHECK(loop["gflop_per_second"] < loop["ceiling_gflop_per_second"]);
  CHECK(roofline_for("int", 1).is_null());
}

// NVIDIA's data sheets, in TFLOP/s. The H100's tensor figures are for 1,830 MHz, and are scaled to its 1,980.
TEST_CASE("Roofline: the peaks are the published ones") {
  using enum costs::Arithmetic;
  const auto [model, kind, published] = GENERATE(table<std::string, costs::Arithmetic, double>({
      {"h100", fp32, 66.9},
      {"h100", fp64, 33.5},
      {"h100", fp16, 133.8},
      {"h100", tensor_fp64, 66.9},
      {"h100", tensor_fp16, 989.4 * 1980 / 1830},
      {"h100", tensor_tf32, 494.7 * 1980 / 1830},
      {"a100", fp32, 19.5},
      {"rtx4090", fp32, 82.6},
      {"t4", fp32, 8.1},
  }));
  CAPTURE(model, analysis::name_of(kind));
  CHECK(analysis::peak_of(kind, app::load_profile(model)) / 1e12 == Catch::Approx(published).epsilon(0.01));
}

}  // namespace warploom::test
