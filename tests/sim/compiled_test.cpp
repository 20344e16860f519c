// Code that runs often is compiled for the host. The interpreter is the definition, so that may change nothing.
#include "app/files/trace_file.h"
#include "sim/exec/compiled/hot_code.h"
#include "sim/launch/preparation.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

app::Run check_both_ways(const std::string& source, const std::string& launch, app::RunOptions options = {}) {
  options.simulation.runs_before_compiling = UINT32_MAX;
  const app::Run interpreted = run_source(source, launch, options);
  options.simulation.runs_before_compiling = 0;
  const app::Run compiled = run_source(source, launch, options);
  CHECK((app::pack_runs({compiled}) == app::pack_runs({interpreted})));
  const auto& hot_code = compiled.main.simulated->code->threads->preparation().program.hot_code;
  CHECK((exec::MachineCode::suits_this_host() ? hot_code->functions() > 0 : hot_code == nullptr));
  return compiled;
}

// Each form makes %0 of %1, %2 and %3. It may shift by %4, and use the predicates p and q.
struct Forms {
  const char* result;  // as a constraint of inline assembly
  const char* source;
  std::vector<std::string> all;
};

std::vector<std::string> for_types(const std::vector<const char*>& forms, const std::vector<const char*>& types) {
  std::vector<std::string> all;
  for (const char* form : forms) {
    for (const char* type : types) all.push_back(fmt::format(fmt::runtime(form), type));
  }
  return all;
}

std::vector<std::string> comparisons(const std::vector<const char*>& tests, const std::vector<const char*>& types) {
  std::vector<std::string> all;
  for (const char* test : tests) {
    for (const char* type : types) all.push_back(fmt::format("setp.{}.{} q, %1, %2; selp.u32 %0, 5, 6, q", test, type));
  }
  return all;
}

std::vector<Forms> all_forms() {
  const std::vector<const char*> integer{"add.{} %0, %1, %2",        "sub.{} %0, %1, %2", "mul.lo.{} %0, %1, %2",
                                         "mad.lo.{} %0, %1, %2, %3", "shr.{} %0, %1, %4", "min.{} %0, %1, %2",
                                         "max.{} %0, %1, %2"};
  const std::vector<const char*> bits{"and.{} %0, %1, %2", "or.{} %0, %1, %2",
                                      "xor.{} %0, %1, %2", "not.{} %0, %1",
                                      "shl.{} %0, %1, %4", "setp.lt.u32 q, %4, 30; selp.{} %0, %1, %2, q"};
  const std::vector<const char*> real{"add.rn.{} %0, %1, %2",
                                      "sub.rn.{} %0, %1, %2",
                                      "mul.rn.{} %0, %1, %2",
                                      "fma.rn.{} %0, %1, %2, %3",
                                      "neg.{} %0, %1",
                                      "abs.{} %0, %1",
                                      "min.{} %0, %1, %2",
                                      "max.{} %0, %1, %2",
                                      "div.rn.{} %0, %1, %2",
                                      "mul.{0} %0, %1, %2; sub.{0} %0, %3, %0",
                                      "mul.{0} %0, %1, %3; sub.{0} %0, %0, %2"};
  const std::vector<const char*> plain{"eq", "ne", "lt", "le", "gt", "ge"};
  const std::vector<const char*> or_nan{"equ", "neu", "ltu", "leu", "gtu", "geu", "num", "nan"};
  return {{"r", "r", for_types(integer, {"s32", "u32"})},
          {"l", "l", for_types(integer, {"s64", "u64"})},
          {"r", "r", for_types(bits, {"b32"})},
          {"l", "l", for_types(bits, {"b64"})},
          {"r", "r", for_types(real, {"f32", "ftz.f32"})},
          {"l", "l", for_types(real, {"f64"})},
          {"r", "r", comparisons(plain, {"s32", "u32", "f32", "ftz.f32"})},
          {"r", "l", comparisons(plain, {"s64", "u64", "f64"})},
          {"r", "r", comparisons(or_nan, {"f32"})},
          {"r", "l", comparisons(or_nan, {"f64"})},
          {"l", "r", for_types({"mul.wide.{} %0, %1, %2", "cvt.s64.{} %0, %1"}, {"s32", "u32"})},
          {"l", "r", {"mov.b64 %0, {%1, %2}", "cvt.f64.f32 %0, %1", "cvt.rn.f64.s32 %0, %1"}},
          {"r", "l", {"mov.b64 {_, %0}, %1", "cvt.u32.u64 %0, %1", "cvt.rn.f32.f64 %0, %1"}},
          {"l", "l", {"neg.s64 %0, %1"}},
          {"r",
           "r",
           {"neg.s32 %0, %1", "cvt.rn.f32.s32 %0, %1",
            "setp.lt.s32 q, %1, %2; setp.lt.s32 p, %1, %3; not.pred p, p; xor.pred q, q, p; selp.u32 %0, 1, 2, q"}}};
}

// Its threads try every three of sixteen awkward values. `guard` chooses which of them work.
std::string kernel_for(const std::vector<Forms>& forms, const std::string& guard) {
  std::string body;
  int results = 0;
  for (const Forms& it : forms) {
    for (const std::string& form : it.all) {
      body += fmt::format(
          R"({{ type_{0} d; asm volatile("{{ .reg .pred p, q; {2}; }}" : "=&{0}"(d) : "{1}"(a_{1}), "{1}"(b_{1}), )"
          R"("{1}"(c_{1}), "r"(i % 70)); out[{3} * 4096 + i] = d; }})"
          "\n",
          it.result, it.source, form, results++);
    }
  }
  return R"(
using type_r = unsigned; using type_l = unsigned long long;
__device__ type_r words[] = {0, 1, 31, 0x80000000, 0x7fffffff, ~0u, 0x3f800000, 0xbfc00001, 0x7f800000, 0xff800000,
                             0x7f800123, 0x00800000, 0x807fffff, 0x3f7fffff, 0x7f7fffff, 0x12345678};
__device__ type_l longs[] = {0, 1, 63, 1ull << 63, ~0ull >> 1, ~0ull, 0x3ffull << 52, 0xbff8000000000001, 0x7ffull << 52,
                             0xfffull << 52, 0x7ff0000000000123, 0xfff8004560000000, 1ull << 32, 0xffffffff,
                             0x7fefffffffffffff, 0x123456789abcdef1};
__global__ void k(type_l* out) {
  const int i = blockIdx.x * 128 + threadIdx.x;
  if (!()" +
         guard + R"()) return;
  const type_r a_r = words[i % 16], b_r = words[i / 16 % 16], c_r = words[i / 256];
  const type_l a_l = longs[i % 16], b_l = longs[i / 16 % 16], c_l = longs[i / 256];
)" + body +
         "}";
}

}  // namespace

TEST_CASE("Compiled arithmetic gives the interpreter's bits") {
  const std::string guard = GENERATE("true", "i % 3 != 0 && i % 64 > 8");
  CAPTURE(guard);
  const app::Run run = check_both_ways(
      kernel_for(all_forms(), guard), "grid = 32\nblock = 128\nargs = [{ name = 'out', type = 'u64', count = 819200 }]",
      {.keeps_detail = false, .simulation = {.timing = launch::Timing::off}});
  CHECK(errors_of(run).empty());
}

TEST_CASE("Compiled loads give the interpreter's results, counters and findings") {
  const std::string body = GENERATE(
      // runs, repeats and scattered lanes, at every place in a sector
      "for (int k = 0; k < 19; ++k) x += f[i + k] * f[b + k] - f[(t * 37 + k) % 200];",
      "for (int k = 0; k < 8; ++k) { float4 v = ((float4*)f)[t + k], w = ((float4*)f)[k]; x += v.x * w.y + v.w * w.z; "
      "}",
      "for (int k = 0; k < 9; ++k) x += ((double*)f)[t + k] * ((double*)f)[b] + ((double*)f)[t * 3];",
      "for (int k = 0; k < 5; ++k) { s[t] = f[i + k]; __syncthreads(); for (int j = 0; j < 16; ++j) x += s[j * 8] * "
      "s[t % 32 * 2 + j]; __syncthreads(); }",
      // lanes that sit out, and more values than the host has registers
      "for (int k = 0; k < t % 11; ++k) x = x * 0.5f + f[i + k];",
      "double v[20]; for (int j = 0; j < 20; ++j) v[j] = f[i + j]; for (int k = 0; k < t % 5; ++k) for (int j = 0; j < "
      "20; ++j) v[j] = v[j] * v[(j + 7) % 20] * 1e-3 - v[(j + 13) % 20]; for (int j = 0; j < 20; ++j) x += v[j];",
      // mistakes that only a late block makes
      "int at = b == 39 ? i + 250 : i; x = f[at] * 3 + f[at + 20];",
      "if (b != 30 || t != 70) s[t] = f[i]; __syncthreads(); x = f[i] * 2 + s[t % 64] * s[t % 64 + 32] + 1;",
      "s[t] = f[i]; __syncthreads(); x = s[t % 32] * s[t % 32 + 64] + 1; if (b == 30 && t == 127) s[3] = x;");
  const bool checks = GENERATE(true, false);
  CAPTURE(body, checks);
  check_both_ways(
      "__global__ void k(float* f, float* out) {\n__shared__ float s[128]; float x = 0;\n"
      "int t = threadIdx.x, b = blockIdx.x, i = b * 128 + t;\n" +
          body + "\nout[i] = x; }",
      "grid = 40\nblock = 128\nargs = [{ name = 'f', type = 'f32', count = 5376, init = 'i % 101 / 7.0' },"
      "{ name = 'out', type = 'f32', count = 5120 }]",
      {.keeps_detail = false, .simulation = {.timing = launch::Timing::off, .checks = checks}});
}

}  // namespace warploom::test
