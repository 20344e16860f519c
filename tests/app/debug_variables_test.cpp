// What the debugger shows of variables is what the kernel itself would print.
#include <iterator>
#include <sstream>

#include "sim/core/text.h"
#include "tests/support/debugging.h"
#include "tests/support/probed_kernel.h"

namespace warploom::test {
namespace {

// By line and pass, and then by thread.
using PrintedValues = std::map<std::pair<int, int>, std::map<int, std::vector<double>>>;

PrintedValues printed_by(const ProbedKernel& kernel, uint64_t block) {
  const app::Run run = run_source(kernel.printing, kernel.launch, {.simulation = {.timing = launch::Timing::off}});
  REQUIRE_THAT(errors_of(run), IsEmpty());
  PrintedValues all;
  std::map<std::pair<int, int>, int> passes;
  for (const std::string_view text : split(trace_of(run).printed, '\n')) {
    std::istringstream words{std::string(text)};
    const std::vector<double> numbers{std::istream_iterator<double>(words), {}};
    if (numbers.size() < 3 || uint64_t(numbers[1]) != block) continue;
    const int line = int(numbers[0]);
    const int thread = int(numbers[2]);
    all[{line, ++passes[{line, thread}]}][thread] = {numbers.begin() + 3, numbers.end()};
  }
  return all;
}

bool agrees(const debug::Datum& value, const ProbedKernel::Probe& probe, double printed) {
  if (!probe.buffer.empty()) return value.text == fmt::format("{} + {}", probe.buffer, printed);
  if (printed == ProbedKernel::kNotSet) return shown(value) == "not set yet";
  return value.is(debug::Datum::Kind::number) &&
         std::visit([](auto it) { return double(it); }, value.number) == printed;
}

// Returns how many values it compared.
size_t compare_pass(debug::Debugger& debugger, uint64_t block, int number, const ProbedKernel::Line& line, int pass,
                    const std::map<int, std::vector<double>>& printed) {
  std::vector<std::string> expressions;
  std::ranges::transform(line.probes, std::back_inserter(expressions), &ProbedKernel::Probe::expression);
  expressions.insert(expressions.end(), line.out_of_scope.begin(), line.out_of_scope.end());
  const debug::Table table = debugger.look(block, lines_of(debugger, number), pass, expressions);
  CAPTURE(number, pass);
  REQUIRE(table.rows.size() == printed.size());
  for (const debug::Table::Row& row : table.rows) {
    for (size_t i = 0; i < expressions.size(); ++i) {
      const bool is_probe = i < line.probes.size();
      if (is_probe ? agrees(row.values[i], line.probes[i], printed.at(row.thread).at(i))
                   : shown(row.values[i]) == "out of scope")
        continue;
      FAIL(fmt::format("{} in thread {} shows as {}, and not {}. {}", expressions[i], row.thread, shown(row.values[i]),
                       is_probe ? printed.at(row.thread).at(i) : NAN, table.columns[i].problem.english()));
    }
  }
  return table.rows.size() * expressions.size();
}

void compare_with_printf(unsigned seed) {
  const ProbedKernel kernel = probed_kernel(seed);
  CAPTURE(seed, kernel.silent);
  const uint64_t block = seed % 2;
  PrintedValues printed = printed_by(kernel, block);
  debug::Debugger debugger = debugger_of(kernel.silent, kernel.launch);
  size_t compared = 0;
  for (const auto& [number, line] : kernel.lines) {
    // One pass more than was printed must find no thread.
    for (int pass = 1; printed.contains({number, 1}); ++pass) {
      compared += compare_pass(debugger, block, number, line, pass, printed[{number, pass}]);
      if (printed[{number, pass}].empty()) break;
    }
  }
  CHECK(compared > 1000);
}

constexpr const char* kFourThreads = R"(grid = 1
block = 4
args = [{ name = "out", type = "i32", count = 8, init = "10 * i" }]
)";

// In thread 1.
std::string value_at(debug::Debugger& debugger, int line, const std::string& expression, int pass = 1) {
  const debug::Table table = debugger.look(0, lines_of(debugger, line), pass, {expression});
  if (!table.columns[0].problem.empty()) return table.columns[0].problem.english();
  const auto row = std::ranges::find(table.rows, 1, &debug::Table::Row::thread);
  return row == table.rows.end() ? "not reached" : shown(row->values[0]);
}

}  // namespace

TEST_CASE("The debugger shows what printf prints, in generated kernels") { compare_with_printf(GENERATE(1, 2, 3)); }

TEST_CASE("The debugger shows what printf prints, in many more kernels", "[.slow]") {
  for (unsigned seed = 100; seed < 160; ++seed) compare_with_printf(seed);
}

TEST_CASE("A variable that the compiler would drop or leave stale is shown as the source has it") {
  debug::Debugger debugger = debugger_of(R"(__global__ void k(int* out) {
  int dead = threadIdx.x * 3;
  dead++;
  int late;
  for (int round = 0; round < 3; ++round) {
    int fresh;
    if (round == 0) fresh = 7;
    if (round == 1) late = 3;
    out[0] = 1;
  }
  int dead_too = dead;
  { out[1] = 1;
    int dead = 50;
    out[2] = 1; }
})",
                                         kFourThreads);
  CHECK(value_at(debugger, 2, "dead") == "not set yet");
  CHECK(value_at(debugger, 4, "dead") == "4");
  CHECK(value_at(debugger, 9, "late") == "not set yet");
  CHECK(value_at(debugger, 9, "late", 2) == "3");
  CHECK(value_at(debugger, 9, "fresh") == "7");
  CHECK(value_at(debugger, 9, "fresh", 2) == "not set yet");
  CHECK(value_at(debugger, 5, "round", 3) == "1");
  CHECK(value_at(debugger, 11, "round") == "out of scope");
  CHECK(value_at(debugger, 13, "dead") == "4");
  CHECK(value_at(debugger, 14, "dead") == "50");
  CHECK(value_at(debugger, 9, "late", 4) == "not reached");
}

TEST_CASE("Each call of a recursive function has its own variables, and passes only its own lines") {
  debug::Debugger debugger = debugger_of(R"(__device__ int factorial(int n) {
  if (n <= 1)
    return 1;
  int rest = factorial(n - 1);
  return n * rest;
}
__global__ void k(int* out) {
  auto [low, high] = make_int2(2, 4);
  out[threadIdx.x] = factorial(high);
})",
                                         kFourThreads);
  CHECK(value_at(debugger, 5, "n * 10 + rest") == "21");
  CHECK(value_at(debugger, 5, "n * 10 + rest", 3) == "46");
  CHECK(value_at(debugger, 5, "n", 4) == "not reached");
  CHECK(value_at(debugger, 4, "rest", 2) == "not set yet");
  CHECK(value_at(debugger, 9, "high - low") == "2");
}

TEST_CASE("A variable that a macro declares is shown only while its value is sure") {
  debug::Debugger debugger = debugger_of(R"(#define DECLARE(name) int name = threadIdx.x + 5
__global__ void k(int* out) {
  DECLARE(x);
  out[threadIdx.x] = x;
  x = 100;
  out[4] = 1;
})",
                                         kFourThreads);
  CHECK(value_at(debugger, 4, "x") == "6");
  CHECK_THAT(value_at(debugger, 6, "x"), Catch::Matchers::Equals("100") || Catch::Matchers::Equals("no longer kept"));
}

TEST_CASE("A watch follows C") {
  debug::Debugger debugger = debugger_of(R"(#define WIDTH (2 + 1)
struct Node { int key; Node* next; float xs[2]; };
__global__ void k(int* out) {
  __shared__ float tile[2][4];
  tile[1][threadIdx.x] = 2.5f;
  unsigned u = 1; int minus = -7; unsigned long long big = ~0ull;
  Node last{4, nullptr, {1, 2}}, first{3, &last, {5, 6}};
  int* p = out + threadIdx.x + 2; float* cell = &tile[1][2]; float* own = first.xs + 1;
  auto add = [&, u](int more) {
    return minus + u + more;
  };
  out[7] = add(1);
})",
                                         kFourThreads);
  const std::map<std::string, std::string> values{
      {"minus / 2", "-3"},
      {"minus % 2", "-1"},
      {"minus < u", "false"},
      {"u - 2", "4294967295"},
      {"minus >> 1", "-4"},
      {"1 + 2 * WIDTH << 1", "14"},
      {"1 / 3.0f", "0.33333334"},
      {"(char)200", "-56"},
      {"big", "18446744073709551615"},
      {"u ? 1 : 2.5", "1"},
      {"!u || 1 / 0", "divides by zero"},
      {"u || 1 / 0", "true"},
      {"p", "out + 3"},
      {"p[-1] + *p", "50"},
      {"p - out", "3"},
      {"p[5]", "out of bounds"},
      {"cell", "tile[1] + 2"},
      {"own", "first.xs + 1"},
      {"tile[0][0]", "not set yet"},
      {"tile[1]", "{2.5, 2.5, 2.5, 2.5}"},
      {"first.next->xs[1]", "2"},
      {"first.next", "&last"},
      {"first.xs[2]", "out of bounds"},
      {"last", "{key = 4, next = nullptr, xs = {1, 2}}"},
      {"sizeof(Node) + sizeof tile", "56"},
      {"max(minus, -2) * blockDim.x", "4294967288"},
      {"*(unsigned*)cell", "1075838976"},
      {"minis", "Nothing in this kernel is called 'minis'. Did you mean 'minus'?"},
      {"u +", "'u +' ends too early"},
      {"last.nest", "'Node' has no member 'nest'. Did you mean 'next'?"}};
  for (const auto& [expression, value] : values) {
    CAPTURE(expression);
    CHECK(value_at(debugger, 12, expression) == value);
  }
  CHECK(value_at(debugger, 10, "minus * 100 + (int)u * 10 + more") == "-689");
}

}  // namespace warploom::test
