// `warploom inspect`, and expected outputs.
#include <nlohmann/json.hpp>

#include "tests/support/folder.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

nlohmann::json inspected(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"inspect", "--json"});
  const os::Process::Ending ending = warploom(arguments);
  INFO(ending.errors);
  REQUIRE(ending.status == 0);
  return nlohmann::json::parse(ending.output);
}

const os::Path kRunningSum = in_tests("scenarios/running_sum/running_sum.toml");

}  // namespace

TEST_CASE("inspect gives each thread's values at a line") {
  const nlohmann::json threads =
      inspected({kRunningSum, "--line", "10", "--pass", "2", "gap", "earlier", "out + t", "sums[t] > 4"})["threads"];
  REQUIRE(threads.size() == 64);
  CHECK(
      threads[3] ==
      R"({"thread": [3, 0, 0], "values": {"gap": 2, "earlier": 3.0, "out + t": "out + 3", "sums[t] > 4": true}})"_json);
  CHECK(inspected({kRunningSum, "--line", "12", "gap"})["threads"][0] ==
        R"({"thread": [0, 0, 0], "values": {"gap": null}, "absent": {"gap": "out of scope"}})"_json);
  CHECK(inspected({kRunningSum, "--line", "10", "--pass", "7", "gap"})["threads"].empty());
  CHECK_THAT(warploom({"inspect", kRunningSum, "--line", "8"}).output,
             ContainsSubstring("thread      in      out   n   t  gap\n"));
}

TEST_CASE("inspect gives the writes to an element, and the reads that fed each") {
  const nlohmann::json writes = inspected({kRunningSum, "--element", "out[5]"})["writes"];
  REQUIRE(writes.size() == 1);
  CHECK(writes[0]["line"] == 12);
  CHECK(writes[0]["thread"] == R"([5, 0, 0])"_json);
  CHECK(writes[0]["value"] == 21);
  CHECK(writes[0]["from"][0]["element"] == "sums[5]");
  std::multiset<std::string> inputs;
  const std::function<void(const nlohmann::json&)> gather = [&](const nlohmann::json& write) {
    for (const nlohmann::json& it : write["from"])
      it.contains("writes") ? gather(it["writes"].back()) : void(inputs.insert(it["element"]));
  };
  gather(writes[0]);
  CHECK(inputs == std::multiset<std::string>{"in[0]", "in[1]", "in[2]", "in[3]", "in[4]", "in[5]"});
  CHECK(inspected({kRunningSum, "--element", "sums[5]"})["writes"].size() == 7);
}

TEST_CASE("inspect says what is wrong with a question") {
  const auto [arguments, complaint] = GENERATE(table<std::vector<std::string>, std::string>({
      {{"--line", "1", "t"}, "The next line that has some is 2"},
      {{"--line", "8", "gapp"}, "Did you mean 'gap'?"},
      {{"--line", "8", "--block", "0,1", "t"}, "there is no block 0,1"},
      {{"--element", "out[60]"}, "outside"},
      {{"t"}, "either --line"},
  }));
  std::vector<std::string> all{"inspect", kRunningSum};
  all.insert(all.end(), arguments.begin(), arguments.end());
  const os::Process::Ending ending = warploom(all);
  CHECK(ending.status == 2);
  CHECK_THAT(ending.errors, ContainsSubstring(complaint));
}

TEST_CASE("inspect looks into a launch of a whole program") {
  const Folder folder;
  const std::string source = folder.write("twice.cu", R"(#include <vector>
template <typename T> __global__ void scale(T* data, T by) {
  const T old = data[threadIdx.x];
  data[threadIdx.x] = old * by;
}
int main() {
  std::vector<REAL> numbers{1, 2, 3};
  REAL* data;
  cudaMalloc(&data, 3 * sizeof(REAL));
  cudaMemcpy(data, numbers.data(), 3 * sizeof(REAL), cudaMemcpyHostToDevice);
  for (REAL by : {2, 10}) scale<<<1, 3>>>(data, by);
  return cudaFree(data);
})");
  REQUIRE(warploom({"exec", source, "-DREAL=double", "--save", folder.path("twice.wlt"), "--launch", "2"}).status == 0);
  CHECK(inspected({folder.path("twice.wlt"), "--launch", "2", "--line", "4", "old", "by"})["threads"][2]["values"] ==
        R"({"old": 6.0, "by": 10.0})"_json);
  CHECK(inspected({folder.path("twice.wlt"), "--element", "data[1]"})["writes"][0]["value"] == 4);
}

TEST_CASE("A scenario can expect an expression, a file or what another kernel leaves") {
  const Folder folder;
  folder.write("k.cu", R"(__global__ void k(float* data) { data[threadIdx.x] *= threadIdx.x < 2 ? 2.000001f : 3; }
__global__ void right(float* data) { data[threadIdx.x] *= 2; })");
  folder.write("model.cu", "__global__ void model(float* data) { data[threadIdx.x] += data[threadIdx.x]; }");
  folder.write("want.csv", "2, 4, 6, 8\n");
  const std::string expected = GENERATE(as<std::string>(), "expected = '2 * data[i]'", "expected_file = 'want.csv'",
                                        "expected_source = 'model.cu'", "expected_kernel = 'right'");
  const auto run_of = [&](const std::string& kernel) {
    return run_file(
        folder.write("k.toml", fmt::format("source = 'k.cu'\nkernel = '{}'\ngrid = 1\nblock = 4\n"
                                           "args = [{{ name = 'data', type = 'f32', count = 4, init = 'i + 1', {} }}]",
                                           kernel, expected)));
  };
  CHECK_THAT(errors_of(run_of("right")), IsEmpty());
  const Finding finding = run_of("k").findings().at(0);
  CHECK(finding.kind == FindingKind::wrong_output);
  CHECK(finding.message.english() == "data[2] is 9, but 6 was expected. Wrong elements: 2 of 4.");
}

}  // namespace warploom::test
