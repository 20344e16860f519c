// `warploom diff`, and the pairing of lines behind it.
#include <nlohmann/json.hpp>

#include "app/run/changes.h"
#include "tests/support/folder.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

const std::string kConflicting = R"(__global__ void turn(const float* in, float* out) {
  __shared__ float tile[32][32];
  int x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = in[y * 32 + x];
  __syncthreads();
  out[y * 32 + x] = tile[x][y];
})";

const std::string kPadded = R"(// With padding, and with its lines moved down.

__global__ void turn(const float* in, float* out) {
  __shared__ float tile[32][33];
  int x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = in[y * 32 + x];
  __syncthreads();
  out[32 * y + x] = tile[x][y];  // a column
})";

std::string write_version(const Folder& folder, const std::string& name, const std::string& source) {
  folder.write(name + ".cu", source);
  return folder.write(name + ".toml", "source = '" + name + R"(.cu'
grid = 1
block = [32, 32]
params.scale = 1
args = [{ name = "in", type = "f32", count = 1024, init = "i * scale" }, { name = "out", type = "f32", count = 1024 }])");
}

std::vector<app::LineFigures> lines_with(const std::vector<std::string>& texts) {
  std::vector<app::LineFigures> lines;
  lines.reserve(texts.size());
  for (const std::string& text : texts) lines.push_back({"k.cu", int(lines.size()) + 1, text});
  return lines;
}

}  // namespace

TEST_CASE("Diff: it names the line that changed most, in both sources, and why") {
  const Folder folder;
  const std::string before = folder.path("before.wlt");
  REQUIRE(warploom({"run", write_version(folder, "plain", kConflicting), "--save", before}).status == 0);
  const auto ending = warploom({"diff", before, write_version(folder, "padded", kPadded), "--json"});
  REQUIRE(ending.status == 0);
  const auto json = nlohmann::json::parse(ending.output);
  CHECK_THAT(json["summary"].get<std::string>(), ContainsSubstring("times as fast as A"));
  CHECK(json["figures"]["shared_bank_conflicts"] == nlohmann::json{{"a", 31 * 32}, {"b", 0}});
  CHECK((json["lines"][0]["a"]["line"] == 6 && json["lines"][0]["b"]["line"] == 8));
  CHECK(json["lines"][0]["reasons"][0] == "32 → 1 wavefronts for each shared request");
  CHECK(json["gone_findings"][0]["kind"] == "bank_conflicts");
  CHECK(json["differing_outputs"].empty());
}

TEST_CASE("Diff: limits set the exit status") {
  const Folder folder;
  const std::string slow = write_version(folder, "plain", kConflicting);
  const std::string fast = write_version(folder, "padded", kPadded);
  const auto [options, status, words] = GENERATE(table<std::vector<std::string>, int, std::string>({
      {{}, 0, "times as long as A"},
      {{"--max-increase", "cycles=5%"}, 1, "FAILS: cycles goes from"},
      {{"--max-increase", "cycles = 900 %"}, 0, "holds: cycles"},
      {{"--max-increase", "shared_bank_conflicts=992"}, 0, "may rise by 992"},
      {{"--max-increase", "shared_bank_conflicts=991"}, 1, "from 0 to 992"},
      {{"--max-increase", "shared_bank_conflicts=1000%"}, 1, "FAILS"},
      {{"--max-decrease", "cycles=0", "--same-outputs"}, 0, "holds: the outputs"},
      {{"--max-decrease", "gb_per_second=5%"}, 1, "may fall by 5%"},
      {{"--same-outputs", "--set-b", "scale=2"}, 1, "out differs"},
      {{"--max-increase", "cycels=5%"}, 2, "Did you mean 'cycles'?"},
      {{"--max-increase", "cycles=5%", "--timing", "off"}, 2, "A has no figure"},
      {{"--max-increase", "cycles=2,5%"}, 2, "is not a limit"},
      {{"--max-increase", "cycles"}, 2, "is not a limit"},
  }));
  std::vector<std::string> command{"diff", fast, slow};
  command.insert(command.end(), options.begin(), options.end());
  const auto ending = warploom(command);
  CHECK(ending.status == status);
  CHECK_THAT(ending.output + ending.errors, ContainsSubstring(words));
}

TEST_CASE("Diff: a run differs in nothing from itself, and a new error fails") {
  const Folder folder;
  const std::string right = write_version(folder, "right", kConflicting);
  const auto same = warploom({"diff", right, right});
  CHECK_THAT(same.output, ContainsSubstring("as fast as A") && ContainsSubstring("No figure changed") &&
                              !ContainsSubstring("Lines") && !ContainsSubstring("Findings"));
  std::string racing = kConflicting;
  racing.erase(racing.find("__syncthreads"), 16);
  const auto broken = warploom({"diff", right, write_version(folder, "racing", racing)});
  CHECK(broken.status == 1);
  CHECK_THAT(broken.output,
             ContainsSubstring("Findings only in B") && ContainsSubstring("- right.cu:5  __syncthreads();"));
}

TEST_CASE("Diff: a repeated line is told from its like by its neighbours, and a moved one is found") {
  const auto pairs = app::pair_lines(
      lines_with({"x = in[i];", "sync();", "total += x;", "out[i] = total;"}),
      lines_with({"out[i] = total;", "sync();", "clear(bins);", "x=in[i];", "sync();", "total += x * x;"}));
  std::vector<int> found;
  std::ranges::transform(pairs, std::back_inserter(found),
                         [](const app::LinePair& it) { return it.before ? it.before->line : 0; });
  CHECK(found == std::vector{4, 0, 0, 1, 2, 3});
}

}  // namespace warploom::test
