#include "app/files/scenario_file.h"
#include "app/marking/marker.h"
#include "app/marking/outputs.h"
#include "sim/core/text.h"
#include "tests/support/folder.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

const std::string kTask = R"(source = 'answer.cu'
grid = '(n + 63) / 64'
block = 64
args = [{ name = 'in', type = 'f32', count = 'n', init = 'i + 1' }, { name = 'out', type = 'f32', count = 'n' },
        { name = 'n', type = 'i32', value = 'n' }]
params = { n = 128 }
)";

// Each element is swapped with its neighbour, through shared memory.
std::string kernel_with(const std::string& load, const std::string& barrier, const std::string& store) {
  return "__global__ void swap(const float* in, float* out, int n) {\n"
         "  __shared__ float s[64]; int t = threadIdx.x, i = blockIdx.x * 64 + t;\n" +
         load + "\n" + barrier + "\n" + store + "\n}\n";
}

const std::string kLoad = "s[t] = i < n ? in[i] : 0;";
const std::string kBarrier = "__syncthreads();";
const std::string kStore = "if (i < n) out[i] = s[t ^ 1];";
const std::string kAnswer = kernel_with(kLoad, kBarrier, kStore);

app::Marker marker_of(const os::Path& task) {
  return {app::load_scenario(task), app::load_profile("h100"), runner().compiler(), {}};
}

app::Verdict verdict_on(const std::string& source, const std::string& task, const std::string& answer = kAnswer) {
  const Folder folder;
  folder.write("answer.cu", answer);
  return marker_of(folder.write("task.toml", task)).mark_file(folder.write("mine.cu", source), nullptr);
}

}  // namespace

TEST_CASE("A class's folder is marked row by row, whatever is in it") {
  const Folder folder;
  const std::string task = folder.write("task.toml", kTask + "[check]\nsettings = [{ n = 100 }]");
  folder.write("answer.cu", kAnswer);
  const std::string with_main = "#include <stdlib.h>\n__global__ void other() {}\n" + kAnswer +
                                "int main() { system(\"touch " + folder.path("ran") + "\"); }";
  const std::map<std::string, std::pair<std::string, std::string>> files{
      {"right.cu", {kernel_with("", "", "if (i < n) out[i] = in[i ^ 1] * 1.000001f;"), "pass,\"\",,"}},
      {"张 三/whole program.cu", {with_main, "pass,\"\",,"}},
      {"wrong.cu",
       {kernel_with(kLoad, kBarrier, "if (i < n) out[i] = s[t ^ 1] + (i == 70);"),
        "fail,\"With n = 128: out[70] is 73, but should be 72. Thread 6 of block 1 wrote it, at line 5.\",output,5"}},
      {"idle.cu", {kernel_with("", "", ""), "No thread wrote it. In all, 128 of 128 elements are wrong.\",output,"}},
      {"racy.cu", {kernel_with(kLoad, "", kStore), ",race,"}},
      {"unguarded.cu",
       {kernel_with("s[t] = in[i];", kBarrier, kStore), "fail,\"With n = 100: out_of_bounds at line 3"}},
      {"stuck.cu", {kernel_with("while (*(volatile float*)out == 0) {}", "", ""), ",hang,3"}},
      {"endless.cu", {kernel_with("for (;;) ((volatile float*)s)[t] = ++i;", "", ""), ",limit,3"}},
      {"typo.cu",
       {kernel_with(kLoad, "sync();", kStore), R"(typo.cu:4: error: identifier ""sync"" is undefined",compile,4)"}},
      {"signature.cu", {"__global__ void swap(float* out) {}", "takes 1 argument"}},
      {"borrowed.cu", {"#include \"answer.cu\"", ",compile,1"}},
      {"empty.cu", {"", "has no kernel"}}};
  for (const auto& [name, file] : files) folder.write("class/" + name, file.first);

  const auto ending = warploom({"check", task, folder.path("class"), "missing.cu", "--csv", folder.path("marks.csv")});
  CHECK(ending.status == 1);
  CHECK_THAT(ending.output, ContainsSubstring("2 of 13 passed"));
  CHECK(!exists(os::Path(folder.path("ran"))));
  const std::string csv = folder.read("marks.csv");
  const std::vector<std::string_view> rows = split(csv, '\n');
  REQUIRE(rows.size() == files.size() + 2);
  CHECK(rows.front() == "file,result,reason,kind,line");
  CHECK_THAT(std::string(rows.back()), ContainsSubstring("\"missing.cu\",fail,\"cannot read"));
  size_t row = 0;
  for (const auto& [name, file] : files)
    CHECK_THAT(std::string(rows[++row]), ContainsSubstring(name) && ContainsSubstring(file.second));

  const std::string right = folder.path("class/right.cu");
  CHECK(warploom({"check", task, right}).status == 0);
  CHECK(warploom({"check", task, right, "--csv", task}).status == 2);
  CHECK(warploom({"check", task, "--csv", folder.path("class/wrong.cu"), right}).status == 2);
  CHECK(folder.read("class/wrong.cu") == files.at("wrong.cu").first);
}

TEST_CASE("Each exercise's answer passes, and its starter fails for the reason that it teaches") {
  const std::map<std::string, std::string> kinds{{"1_guard", "out_of_bounds"}, {"2_two_dimensions", "output"},
                                                 {"3_divergence", "figure"},   {"4_coalescing", "figure"},
                                                 {"5_padding", "figure"},      {"6_tiles", "output"},
                                                 {"7_convolution", "output"},  {"8_stencil", "figure"},
                                                 {"9_histogram", "figure"},    {"10_scan", "race"},
                                                 {"11_shuffles", "figure"},    {"12_sparse", "figure"},
                                                 {"13_coarsening", "figure"},  {"14_matmul", "figure"},
                                                 {"15_parts", "output"},       {"16_bad_indices", "out_of_bounds"}};
  const os::Path exercises = os::data_folder() / "scenarios/exercises";
  CHECK(std::ranges::distance(std::filesystem::directory_iterator(exercises)) == std::ssize(kinds));
  for (const auto& [name, kind] : kinds) {
    CAPTURE(name);
    const app::Marker marker = marker_of(exercises / name / "task.toml");
    CHECK(marker.mark_file(exercises / name / "answer.cu", nullptr).reason.empty());
    CHECK(marker.mark_file(exercises / name / marker.rules().starter, nullptr).kind == kind);
  }
  CHECK_THAT(
      marker_of(exercises / "6_tiles/task.toml").mark_file(exercises / "1_guard/answer.cu", nullptr).reason.english(),
      ContainsSubstring("must be a __tile_global__ kernel"));
}

TEST_CASE("The writer of a wrong element is found anywhere in a large launch") {
  const std::string task =
      "source = 'answer.cu'\ngrid = 2000\nblock = 256\nargs = [{ name = 'a', type = 'i64', shape = [2000, 256] }]";
  const auto fill = [](const char* error) {
    return fmt::format(
        "__global__ void k(long long* a) {{ int i = (1999 - blockIdx.x) * 256 + threadIdx.x;\n"
        "a[i] = (1LL << 60) + {}; }}",
        error);
  };
  CHECK(verdict_on(fill("(i == 300)"), task, fill("0")).reason.english() ==
        "a[1][44] is 1152921504606846977, but should be 1152921504606846976. Thread 44 of block 1998 wrote it, at line "
        "2.");
}

TEST_CASE("A task's limits see counters, cycles and the answer's figures") {
  const std::string slow =
      kernel_with("for (int k = 0; k < 10 * n; ++k) ((volatile float*)s)[t] = in[i];", kBarrier, kStore);
  const std::string cycles =
      kTask + "[[check.limits]]\nfigure = 'cycles'\nat_most = '2 * answer.cycles'\nhint = 'Hurry.'";
  CHECK(verdict_on(kAnswer, cycles).passes());
  CHECK_THAT(verdict_on(slow, cycles).reason.english(), ContainsSubstring("cycles is") && ContainsSubstring("Hurry."));
  CHECK(verdict_on(slow, kTask + "[[check.limits]]\nfigure = 'shared_store_requests'\nat_most = 'n / 32'").line == 3);
  CHECK(verdict_on(kernel_with("", "", "out[i] = in[i ^ 1];"),
                   kTask + "[[check.limits]]\nfigure = 'shared_load_requests'\nat_least = 1")
            .reason.english() == "shared_load_requests is 0, but must be at least 1.");
}

TEST_CASE("Only the buffers that a task names are compared") {
  const std::string scribbles = kernel_with(kLoad + " ((float*)in)[i] = 0;", kBarrier, kStore);
  CHECK_THAT(verdict_on(scribbles, kTask).reason.english(), ContainsSubstring("in[0] is 0"));
  CHECK(verdict_on(scribbles, kTask + "[check]\nbuffers = ['out']").passes());
}

TEST_CASE("A fault in the task is not put down to the student") {
  const auto mark = [](const std::string& check) { return verdict_on(kAnswer, kTask + check); };
  CHECK_THROWS_WITH(mark("[check]\nsetings = []"), ContainsSubstring("task.toml:8") && ContainsSubstring("'settings'"));
  CHECK_THROWS_WITH(mark("[check]\nbuffers = ['outt']"), ContainsSubstring("Did you mean 'out'"));
  CHECK_THROWS_WITH(mark("[[check.limits]]\nfigure = 'cycels'\nat_most = 1"),
                    ContainsSubstring("Did you mean 'cycles'"));
  CHECK_THROWS_WITH(mark("[[check.limits]]\nfigure = 'cycles'\nat_most = 1"), ContainsSubstring("model answer"));
  CHECK_THROWS_WITH(verdict_on(kAnswer, kTask, kernel_with(kLoad, "", kStore)), ContainsSubstring("model answer"));
}

TEST_CASE("A submission may use the task's headers and its own, and the answer may be given as PTX") {
  const Folder folder;
  folder.write("answer.cu", "#include \"task.h\"\n" + kAnswer);
  folder.write("task.h", "#define PARTNER (t ^ 1)");
  folder.write("class/own.cuh", "#define WAIT __syncthreads();");
  const std::string mine = folder.write("class/mine.cu", "#include \"task.h\"\n#include \"own.cuh\"\n" +
                                                             kernel_with(kLoad, "WAIT", "out[i] = s[PARTNER];"));
  const std::string task = folder.write("task.toml", kTask);
  CHECK(marker_of(task).mark_file(mine, nullptr).reason.empty());

  folder.write("answer.ptx", run_file(task).main.simulated->code->ptx);
  const app::Marker hidden =
      marker_of(folder.write("task.toml", "source = 'answer.ptx'" + kTask.substr(kTask.find('\n'))));
  CHECK(hidden.mark_file(folder.write("mine.cu", kAnswer), nullptr).passes());
  CHECK(hidden.mark_file(folder.write("mine.cu", kernel_with("", "", "")), nullptr).kind == "output");
}

TEST_CASE("Marking can be cancelled") {
  const os::Path folder = os::data_folder() / "scenarios/exercises/1_guard";
  Progress progress;
  progress.cancelled = true;
  CHECK_THROWS_AS(marker_of(folder / "task.toml").mark_file(folder / "answer.cu", &progress), Cancelled);
}

TEST_CASE("Printed lines match in any order, and their decimals within the tolerance") {
  const auto reason = [](const char* printed, const char* wanted, bool in_order = false) {
    return app::compare_printed(printed, wanted, in_order, {1e-5, 0}).reason.english();
  };
  CHECK(reason("b 2.000001\na 1.0\n", "a 1.000001\nb 2.0\n").empty());
  CHECK(reason("b\na\n", "a\nb\n", true) == "\"b\" is printed, where \"a\" should be.");
  CHECK(reason("x 1000001\n", "x 1000000\n") == "\"x 1000001\" is printed, where \"x 1000000\" should be.");
  CHECK(reason("a\n", "a\na\n") == "the line \"a\" should be printed, and is not.");
  CHECK(verdict_on(kernel_with(kLoad, kBarrier, kStore + " if (i == 0) printf(\"hi\\n\");"), kTask).reason.english() ==
        "the line \"hi\" is printed, and should not be.");
}

}  // namespace warploom::test
