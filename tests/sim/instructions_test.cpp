// What no H100 recording covers: later GPUs' instructions, the findings, and PTX that only needs to be read.
#include "tests/support/support.h"

namespace warploom::test {
namespace {

app::Run run_one_thread(const std::string& body, const std::string& model = "h100") {
  return runner().simulate(scenario_of("__global__ void k(int* out) {\n" + body + "\n}",
                                       "grid = 1\nblock = 1\nargs = [{ name = 'out', type = 'i32', count = 1 }]"),
                           app::load_profile(model), {});
}

// %0 is the result. The operands are hidden from the compiler, since out[0] is 0.
std::string on_an_rtx5090(const std::string& ptx, uint64_t a, uint64_t b, uint64_t c) {
  const std::string body = fmt::format(
      R"(unsigned long long d; asm("{{.reg .b16 h1, h2; .reg .b32 w3, w; cvt.u16.u64 h1,%1; cvt.u16.u64 h2,%2; cvt.u32.u64 w3,%3; )"
      R"({}}}" : "=l"(d) : "l"({}ull + *out), "l"({}ull + *out), "l"({}ull + *out)); printf("%llx", d);)",
      ptx, a, b, c);
  return trace_of(run_one_thread(body, "rtx5090")).printed;
}

ptx::Module module_of(const std::string& text) {
  return ptx::parse(".version 8.8\n.target sm_90\n.address_size 64\n" + text, "k.ptx");
}

}  // namespace

TEST_CASE("Mixed-precision sums widen their halves and round in single precision") {
  // 1.5 + 2^-20, which no half holds
  CHECK(on_an_rtx5090("add.f32.f16 w,h1,w3; cvt.u64.u32 %0,w;", 0x3e00, 0, 0x35800000) == "3fc00008");
  // 1 - 2^-30, rounded toward zero
  CHECK(on_an_rtx5090("sub.rz.f32.bf16 w,h1,w3; cvt.u64.u32 %0,w;", 0x3f80, 0, 0x30800000) == "3f7fffff");
  // 300 × 300 + 1 = 90001
  CHECK(on_an_rtx5090("fma.rn.f32.f16 w,h1,h2,w3; cvt.u64.u32 %0,w;", 0x5cb0, 0x5cb0, 0x3f800000) == "47afc880");
}

TEST_CASE("f32x2 works on each half of a register") {
  // (3, 1.5) and (0.5, -2)
  CHECK(on_an_rtx5090("mul.f32x2 %0,%1,%2;", 0x40400000'3fc00000, 0x3f000000'c0000000, 0) == "3fc00000c0400000");
  CHECK(on_an_rtx5090("sub.f32x2 %0,%1,%2;", 0x40400000'3fc00000, 0x3f000000'c0000000, 0) == "4020000040600000");
  // 1 × 1 + (2^-30, -2^-30), rounded up
  CHECK(on_an_rtx5090("fma.rp.f32x2 %0,%1,%1,%3;", 0x3f800000'3f800000, 0, 0x30800000'b0800000) == "3f8000013f800000");
}

// An H100 runs the first and fails the second.
TEST_CASE("alloca counts against the stack") {
  const auto taking = [](int bytes) {
    const std::string call =
        fmt::format(R"(asm volatile("alloca.u64 %0, %1;" : "=l"(at) : "l"({}ull + *out));)", bytes);
    return errors_of(run_one_thread("size_t at; " + call +
                                    "volatile char* p = (char*)__cvta_local_to_generic(at); p[5] = 1; *out = p[5];"));
  };
  CHECK_THAT(taking(1024), IsEmpty());
  CHECK(taking(1100) == std::vector<std::string>{"stack_overflow:2"});
}

TEST_CASE("A printf conversion that a GPU lacks is named with its cure, and the cure works") {
  const auto [wrong, advice, cured] = GENERATE(table<std::string, std::string, std::string>({
      {R"("%zu", sizeof *out)", "Use `%llu`", R"("%llu", (unsigned long long)sizeof *out)"},
      {R"("%hhd", *out)", "Leave out the `hh`", R"("%d", (signed char)*out)"},
      {R"("%.*f", 2, 1.5)", "Write the precision into the format", R"("%.2f", 1.5)"},
      {R"("50% done")", "write `%%`", R"("50%% done")"},
  }));
  const app::Run run = run_one_thread("printf(" + wrong + "); *out = 1;");
  REQUIRE(errors_of(run) == std::vector<std::string>{"printf_format:2"});
  CHECK_THAT(run.findings().front().message.english(), ContainsSubstring(advice));
  CHECK_THAT(errors_of(run_one_thread("printf(" + cured + "); *out = 1;")), IsEmpty());
}

TEST_CASE("The reader takes declarations that no compiler writes today") {
  const ptx::Module module = module_of(R"(
      .global .texref picture;
      .global .samplerref how = { filter_mode = nearest, addr_mode_0 = wrap };
      .global .attribute(.unified(19, 95)) .f32 everywhere;
      .global .u16 first[2] = {1, 2}, second[1 + 2] = {3, 4, 5};
      .func (.reg .u32 sum) plus(.reg .u32 a, .reg .u32 b) { add.u32 sum, a, b; ret; }
      .func real() { ret; }
      .func other_name();
      .alias other_name, real;
      .entry k() { call other_name; })");
  CHECK(module.variables[4].name == "second");
  CHECK(module.variables[4].initial == std::string("\3\0\4\0\5\0", 6));
  CHECK(module.instructions.front().operands[0].is(ptx::Operand::Kind::reg));
  CHECK(module.functions[module.instructions[module.functions.back().first].operands[0].index].name == "real");
}

TEST_CASE("A constant with no value is refused") {
  CHECK_THROWS_WITH(module_of(".global .u32 x = 1 / (2 - 2);"), ContainsSubstring("divides by zero"));
  CHECK_THROWS_WITH(module_of(".global .u32 x = 1.5 << 2;"), ContainsSubstring("whole number"));
  CHECK_THROWS_WITH(module_of(".global .u32 x = " + std::string(5000, '(')), ContainsSubstring("nested too deeply"));
}

}  // namespace warploom::test
