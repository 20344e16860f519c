// Marks that can be defended: right work passes, wrong and lazy work fails, and our faults cost nobody anything.
#include "app/files/scenario_file.h"
#include "app/marking/mutants.h"
#include "app/marking/results.h"
#include "tests/support/folder.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

const std::string kTidyTask = R"(source = 'answer.cu'
grid = 2
block = 128
args = [{ name = 'in', type = 'f32', count = 256, init = 'i % 10' }, { name = 'keys', type = 'i32', count = 256, init = 'i + 1' },
        { name = 'order', type = 'i32', count = 256, init = 'i' }, { name = 'out', type = 'f32', count = 256 },
        { name = 'a', type = 'f32', value = 3 }, { name = 'b', type = 'i32', value = 5 }, { name = 'n', type = 'i32', value = 256 }]
)";
const std::string kTidyAnswer = "if (i < n) out[order[i]] = a * in[i] + b * keys[i];";

std::string tidy_kernel(const std::string& body) {
  return "__global__ void k(const float* in, const int* keys, const int* order, float* out, float a, int b, int n) {\n"
         "int i = blockIdx.x * 128 + threadIdx.x;\n" +
         body + "\n}\n";
}

app::Marker marker_at(const os::Path& task, const gpu::Compiler& compiler = runner().compiler()) {
  return {app::load_scenario(task), app::load_profile("h100"), compiler, {}};
}

class TidyTask : public Folder {
 public:
  explicit TidyTask(const std::string& text, const std::string& answer = kTidyAnswer) {
    write("answer.cu", tidy_kernel(answer));
    marker.emplace(marker_at(write("task.toml", text)));
  }

  app::Mark mark_source(const std::string& source) const {
    return marker->mark(app::read_submission(write("mine.cu", source)), nullptr);
  }
  app::Mark mark(const std::string& body) const { return mark_source(tidy_kernel(body)); }

  std::optional<app::Marker> marker;
};

std::vector<std::string> kinds_in(const app::Mark& mark) {
  std::vector<std::string> kinds;
  kinds.reserve(mark.failures.size());
  for (const app::Verdict& it : mark.failures) kinds.push_back(it.kind);
  return kinds;
}

}  // namespace

TEST_CASE("Tasks: each sample submission gets its verdict, and each exercise catches every mutant of its answer") {
  const char* name = GENERATE("1_guard", "2_two_dimensions", "3_divergence", "4_coalescing", "5_padding", "6_tiles");
  const app::Marker marker = marker_at(os::data_folder() / "scenarios/exercises" / name / "task.toml");
  for (const auto& entry : std::filesystem::directory_iterator(in_tests("submissions"))) {
    const std::string file = entry.path().filename();
    if (file[0] != name[0]) continue;
    const app::Mark mark = marker.mark(app::read_submission(entry.path()), nullptr);
    CAPTURE(file, mark.first().reason.english());
    CHECK(mark.result() == std::string(file.find("_right_") == 1 ? "pass" : "fail"));
    CHECK((mark.first().kind == "compile") == (file == "1_wrong_host_variable.cu"));
  }
  Progress progress;
  const std::vector<app::Mutant> mutants = app::try_mutants(marker, 2, progress);
  CHECK(std::ranges::count(mutants, app::Mutant::Fate::caught, &app::Mutant::fate) >= 8);
  for (const app::Mutant& it : mutants) {
    CAPTURE(name, it.line, it.change.english());
    CHECK(it.fate != app::Mutant::Fate::survived);
  }
}

TEST_CASE("Tasks: format 2 sees through tidy inputs, and format 1 keeps its results with a warning") {
  const TidyTask released(kTidyTask);
  const TidyTask task("format = 2\n" + kTidyTask);
  CHECK(task.mark("out[order[i]] = fmaf(keys[i], b, in[i] * a);").passes());
  for (const char* lazy : {"out[order[i]] = a * int(in[i]) + b * keys[i];", "out[order[i]] = 3 * in[i] + b * keys[i];",
                           "out[order[i]] = a * in[i] + 5 * keys[i];", "out[order[i]] = a * (i % 10) + b * keys[i];",
                           "out[order[i]] = a * in[i] + b * (i + 1);",
                           "if (i == 0) for (; i < n; ++i) out[order[i]] = a * in[i] + b * keys[i];"}) {
    CAPTURE(lazy);
    CHECK(released.mark(lazy).passes());
    CHECK(kinds_in(task.mark(lazy)) == std::vector<std::string>{lazy[0] == 'i' ? "serial" : "output"});
  }
  const auto ending = warploom({"mutants", released.path("task.toml")});
  CHECK(ending.status == 1);
  CHECK_THAT(ending.errors, ContainsSubstring("Set `format = 2`"));
  CHECK_THAT(ending.output, ContainsSubstring("SURVIVED  line 1: a is always 3") &&
                                ContainsSubstring("SURVIVED  line 3: in is worked out") &&
                                ContainsSubstring("SURVIVED  line 1: one thread"));
  CHECK(TidyTask("format = 2\n" + kTidyTask + "[check]\nkeep = ['a']")
            .mark("out[i] = 3 * in[i] + b * keys[i];")
            .passes());
}

TEST_CASE("Tasks: a result that does not depend on the inputs' order must still be worked out from them") {
  const auto [init, answer, lazy] = GENERATE(table<std::string, std::string, std::string>(
      {{"i % 16", "atomicAdd(out + keys[i], 1);", "atomicAdd(out + i % 16, 1);"},
       {"i * 37 % 101", "atomicMax((int*)out, __float_as_int(keys[i]));", "atomicMax((int*)out, __float_as_int(100));"},
       {"255 - i", "atomicAdd(out, keys[i]);", "atomicAdd(out, i);"}}));
  std::string text = "format = 2\n" + kTidyTask;
  const TidyTask task(text.replace(text.find("i + 1"), 5, init), answer);
  CAPTURE(answer);
  CHECK(task.mark("i = 255 - i;" + answer).passes());
  CHECK(kinds_in(task.mark(lazy)) == std::vector<std::string>{"output"});
}

TEST_CASE("Tasks: all failures are listed, and the rubric gives points for the rest") {
  const TidyTask task(kTidyTask + R"([check]
rubric = [{ name = 'a', points = 1, needs = ['compiles'] }, { name = 'b', points = 2, needs = ['output'] },
          { name = 'c', points = 4, needs = ['no_errors'] }, { name = 'd', points = 8, needs = ['few'] }]
limits = [{ name = 'few', figure = 'global_store_requests', at_most = 8 }])");
  const auto points = [&](const std::string& body) { return app::points_of(task.mark(body)).earned; };
  const std::string race = "__shared__ volatile int s[1]; __shared__ int t; t = i; __syncthreads(); s[0] = t;";
  CHECK(points(kTidyAnswer) == 15);
  CHECK(points(race + kTidyAnswer) == 11);
  CHECK(points("((volatile float*)out)[i] = 0;" + kTidyAnswer) == 7);
  CHECK(points("") == 1);
  CHECK(points("oops") == 0);
  CHECK(kinds_in(task.mark(race + "((int*)keys)[i] = 0; if (i == 0) printf(\"hi\\n\");")) ==
        std::vector<std::string>{"race", "output", "output", "printed"});
  CHECK(task.mark("out[i] = x;\nout[i] += y;").failures.size() == 2);
  CHECK(TidyTask(kTidyTask + "[check]\nallow = ['race']", race + kTidyAnswer).mark(race + kTidyAnswer).passes());
}

TEST_CASE("Tasks: a submission cannot include the answer, however it is spelt") {
  const TidyTask task(kTidyTask);
  const std::string answer = task.path("answer.cu");
  task.write("answer.cuh", task.read("answer.cu"));
  for (const std::string& text :
       {"#include \"" + answer + "\"", "#include <" + answer + ">", "#include \"" + answer.substr(1) + "\"",
        "#include \"" + answer + "h\"", "#define A \"" + answer + "\"\n#include A",
        "%:/**/inc\\\nlude \"" + answer + "\"", "#include <../../../../../../../../.." + answer + ">"}) {
    CAPTURE(text);
    CHECK_THAT(task.mark_source(text).first().reason.english(), ContainsSubstring("may include only"));
  }
  CHECK(task.mark_source("// #include \"" + answer + "\"\n" + tidy_kernel(kTidyAnswer)).passes());
}

TEST_CASE("Tasks: a submission cannot include another variant's answer") {
  const Folder folder;
  folder.write("answer.cu", tidy_kernel(kTidyAnswer));
  folder.write("other.cu", tidy_kernel(kTidyAnswer));
  const app::Marker marker =
      marker_at(folder.write("task.toml", kTidyTask + "[variants.a]\n[variants.b]\nsource = 'other.cu'"));
  CHECK(marker.mark_file(folder.write("mine.cu", "#include \"other.cu\""), nullptr).kind == "compile");
}

TEST_CASE("Tasks: a compiler that breaks down is not the student's fail") {
  const TidyTask task(kTidyTask);
  gpu::Toolkit toolkit = app::installed_toolkit();
  toolkit.nvrtc_host = "/bin/false";
  const app::Marker marker = marker_at(task.path("task.toml"), {toolkit, app::installed_compiler_options()});
  const app::Submission never_seen =
      app::read_submission(task.write("mine.cu", "//" + task.path("") + "\n" + tidy_kernel(kTidyAnswer)));
  const app::Marked marked{never_seen, marker.mark(never_seen, nullptr)};
  CHECK(marked.mark.result() == std::string("unmarked"));
  CHECK_THAT(app::gradebook_csv({marked}, marker.rules(), app::Language::english),
             ContainsSubstring(",unmarked,,,,\""));
  CHECK_THAT(app::gradescope_json(marked, app::Language::english), !ContainsSubstring("score"));
}

TEST_CASE("Tasks: a library that the compiler lacks is not the student's fail") {
  const TidyTask task(kTidyTask);
  const std::string sorting = tidy_kernel("thrust::sort(thrust::seq, out, out + 1);");
  CHECK_THAT(task.mark_source("#include <thrust/sort.h>\n" + sorting).fault.english(),
             ContainsSubstring("uses Thrust"));
  CHECK(task.mark_source("#include <curand_kernel.h>\n" + tidy_kernel(kTidyAnswer)).passes());
  CHECK(task.mark_source("static_assert(sizeof(int) == 2);\n" + tidy_kernel(kTidyAnswer)).first().kind == "compile");
}

TEST_CASE("Tasks: a child's limit counts its work, and not its waiting") {
  CHECK(os::Process({"sleep", "0.4"}, {.cpu_seconds = 0.2}).wait().status == 0);
  CHECK_THROWS_AS(os::Process({"sh", "-c", "while :; do :; done"}, {.cpu_seconds = 0.2}).wait(), os::ProcessFailed);
}

TEST_CASE("Tasks: one that is handed out marks alike, and has no answer in C++") {
  const Folder folder;
  const os::Path guard = os::data_folder() / "scenarios/exercises/1_guard";
  REQUIRE(warploom({"assign", guard / "task.toml", "-o", folder.path("out")}).status == 0);
  CHECK(!exists(os::Path(folder.path("out/answer.cu"))));
  const app::Marker marker = marker_at(folder.path("out/task.toml"));
  CHECK(marker.mark_file(guard / "answer.cu", nullptr).passes());
  CHECK(marker.mark_file(folder.path("out/starter.cu"), nullptr).kind == "out_of_bounds");
  CHECK(marker.mark_file(in_tests("submissions/1_wrong_const_a.cu"), nullptr).kind == "output");
  CHECK(warploom({"assign", guard / "task.toml", "-o", folder.path("out")}).status == 2);
}

TEST_CASE("Tasks: whole programs run only if the task says so, with a warning and within limits") {
  const Folder folder;
  const auto program = [](const std::string& start) {
    return "#include <cstdio>\n#include <cstdlib>\n__global__ void k(int* a) { *a *= 2; }\nint main(int, char** words) "
           "{\n" +
           start +
           "\nint* a; cudaMallocManaged(&a, 4); *a = atoi(words[1]); k<<<1, 1>>>(a); cudaDeviceSynchronize();\n"
           "printf(\"%d\\n\", *a); cudaFree(a); }";
  };
  folder.write("answer.cu", program(""));
  folder.write("class/mine.cu",
               program("if (words[1][0] == '2') { puts(\"4\"); return 0; }\n"
                       "if (words[1][0] == '3') for (volatile int i = 0;; i = 0) {}\n"
                       "void* volatile much = malloc(1 << 30); if (words[1][0] == '4' && !much) return 9;"));
  const std::string task = folder.write(
      "task.toml",
      "format = 2\nsource = 'answer.cu'\n[check.program]\narguments = ['1', '2', '3', '4']\nseconds = 1\nmemory = 512");
  const auto ending = warploom({"check", task, folder.path("class")});
  CHECK_THAT(ending.errors, ContainsSubstring("runs each submission's main()"));
  CHECK_THAT(ending.output, !ContainsSubstring("arguments 1") &&
                                ContainsSubstring("arguments 2: the program launches no kernel") &&
                                ContainsSubstring("arguments 3: the program's own code used up its 1 s") &&
                                ContainsSubstring("arguments 4: the program ends with status 9"));
  CHECK_THROWS_WITH(marker_at(task), ContainsSubstring("only `warploom check`"));
}

TEST_CASE("Tasks: one of format 2 opens whole") {
  const app::Marker marker = marker_at(in_tests("formats/task_2/task.toml"));
  CHECK(load_element(Element::f32, &marker.answers().front()->bytes_of(1)[12]) == 2 * 4000 + 8);
  CHECK((marker.rules().seed == 7 && marker.rules().serial_limit == 4 && marker.setting_count() == 2));
  CHECK(app::points_of(marker.mark(marker.task(), nullptr)).earned == 3.5);
}

TEST_CASE("Host code: a mistake in something that the kernel needs is still reported") {
  const auto errors = [](const std::string& start) {
    return run_source(start + "\n__global__ void k() { P p; }", "grid = 1\nblock = 1");
  };
  CHECK_THROWS_WITH(errors("struct P { flaot x; };"), ContainsSubstring("k.cu:1: error: identifier \"flaot\""));
  CHECK_THROWS_WITH(errors("struct P {};\n__device__ void f() { } int x = 1; }"), ContainsSubstring("k.cu:2: error"));
  CHECK_THROWS_WITH(errors("#include <curand_kernel_typo.cuh>"), ContainsSubstring("curand_kernel_typo.cuh"));
  CHECK_NOTHROW(errors("#include <cub/cub.cuh>\nusing P = cub::WarpReduce<int>::TempStorage;"));
}

}  // namespace warploom::test
