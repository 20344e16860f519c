// The threads beneath tile kernels that use TMA.
#include "sim/core/bytes.h"
#include "sim/tile/x86.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

using namespace std::string_view_literals;

// Every buffer is large enough for each of the kernels.
app::Run with_threads(const std::string& kernel, const std::string& grid, const std::string& numbers) {
  app::Run run = run_source(os::read_file(in_tests("reference/tile/kernels/tensor_maps.cu"), 1 << 20),
                            fmt::format(R"(kernel = '{}'
grid = {}
args = [{{ name = 'a', type = 'f16', count = 40000, init = 'i % 7' }},
        {{ name = 'b', type = 'f16', count = 40000, init = 'i % 11' }}, {{ name = 'c', type = 'f32', count = 40000 }}, {}])",
                                        kernel, grid, numbers));
  runner().look_beneath(run, {});
  return run;
}

std::string number(const char* name, int value, const char* type = "i32") {
  return fmt::format("{{ name = '{}', type = '{}', value = {} }},", name, type, value);
}

void check_threads(const app::Run& run) {
  CAPTURE(run.beneath_problem.english());
  REQUIRE(run.beneath);
  const Trace& threads = run.beneath->simulated->trace;
  CHECK(run.beneath->simulated->code->ptx.find("cp.async.bulk.tensor") != std::string::npos);
  CHECK(threads.buffers.size() == 3);
  CHECK(threads.buffers[2].sum > 0);
  CHECK(threads.buffers[2].crc32 == trace_of(run).buffers[2].crc32);
  CHECK(threads.cycles > 0);
  CHECK_FALSE(has_error(threads.findings));
}

}  // namespace

TEST_CASE("Hidden parameters: threads that use TMA give the tile's results, and have a time") {
  app::Run run = run_file(in_tests("reference/tile/cases/matmul_f16.toml"));
  runner().look_beneath(run, {});
  check_threads(run);
  check_threads(with_threads("big", "[2, 2]", number("m", 150) + number("n", 136) + number("k", 200)));
  check_threads(with_threads("fixed", "[2, 2]", ""));
}

TEST_CASE("Hidden parameters: a map may be worked out from the arguments, or made by each block") {
  check_threads(with_threads("batched", "[2, 1, 2]",
                             number("z", 2, "i64") + number("m", 211) + number("halves", 28, "i16") + number("k", 72)));
  check_threads(with_threads("moving", "[1, 1, 3]", number("n", 64)));
}

TEST_CASE("Hidden parameters: the host's code can reach nothing but its own memory, and must end") {
  std::string memory(64, '\0');
  const auto call = [&](std::string_view code, uint64_t first) {
    tile::call_x86(code, std::array<uint64_t, 2>{first, uint64_t(-21)}, memory);
    return read_as<int32_t>(memory.data());
  };
  // mov eax, esi; cdq; mov ecx, 4; idiv ecx; neg eax; mov [rdi], eax; ret
  constexpr auto kQuarter = "\x89\xf0\x99\xb9\x04\0\0\0\xf7\xf9\xf7\xd8\x89\x07\xc3"sv;
  CHECK(call(kQuarter, 0) == 5);
  CHECK_THROWS_AS(call(kQuarter, 61), InputError);
  CHECK_THROWS_AS(call(kQuarter.substr(0, 6), 0), InputError);
  CHECK_THROWS_AS(call("\xeb\xfe", 0), InputError);      // a jump to itself
  CHECK_THROWS_AS(call("\x0f\x05\xc3", 0), InputError);  // a system call
}

}  // namespace warploom::test
