// The terminal speaks Chinese when it is asked to, and only then. What is for scripts never does.
#include "app/run/figures.h"
#include "app/terminal/wrapping.h"
#include "sim/core/text.h"
#include "tests/support/folder.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

std::string strided_scenario() { return in_tests("scenarios/strided_read/strided_read.toml"); }

// As fmt measures it.
size_t columns_of(std::string_view line) {
  constexpr size_t kRoom = 400;
  return kRoom - (fmt::format("{:{}}", line, kRoom).size() - line.size());
}

InputError mistake_in(const std::string& launch) {
  try {
    run_source("__global__ void k(int* out) { out[0] = 1; }", launch);
  } catch (const InputError& error) {
    return error;
  }
  return InputError(Message());
}

}  // namespace

TEST_CASE("Terminal: --lang or WARPLOOM_LANG chooses the language, and the locale does not") {
  const std::string english = warploom({"run", strided_scenario()}).output;
  const std::string chinese = warploom({"run", strided_scenario(), "--lang", "zh"}).output;
  CHECK_THAT(english, ContainsSubstring("\nSimulated (H100 model)\n  time          "));
  CHECK_THAT(chinese, ContainsSubstring("\n模拟（H100 模型）\n  时间          ") && !ContainsSubstring(" the "));
  CHECK(warploom({"run", strided_scenario()}, {"LANG=zh_CN.UTF-8", "LC_ALL=zh_CN.UTF-8", "LANGUAGE=zh"}).output ==
        english);
  CHECK(warploom({"run", strided_scenario()}, {"WARPLOOM_LANG=zh"}).output == chinese);
  CHECK(warploom({"run", strided_scenario(), "--lang=en"}, {"WARPLOOM_LANG=zh"}).output == english);
}

TEST_CASE("Terminal: JSON, CSV and generated files are the same in every language") {
  const Folder folder;
  const std::string task = in_tests("../scenarios/exercises/1_guard/task.toml");
  const std::string wrong = folder.write("wrong.cu", "__global__ void k(float* a) { a[0] = 1； }");
  const std::string source = folder.write("k.cu", "__global__ void k(float* a) { a[0] = 1; }");
  const auto all_in = [&](const std::string& language) {
    const auto output = [&](const std::vector<std::string>& words) {
      return warploom(words, {"WARPLOOM_LANG=" + language}).output;
    };
    CHECK_THAT(output({"check", task, wrong, "--csv", folder.path("marks.csv")}),
               ContainsSubstring(language == "zh" ? "未通过" : "fail"));
    output({"new", source, "-o", folder.path(language + ".toml")});
    return output({"run", strided_scenario(), "--json", "--set", "stride=8"}) +
           output({"sweep", strided_scenario(), "stride", "1"}) + folder.read("marks.csv") +
           folder.read(language + ".toml");
  };
  CHECK(all_in("zh") == all_in("en"));
}

TEST_CASE("Terminal: every command has its help and its complaints in Chinese") {
  for (const char* command : {"run", "shot", "sweep", "new", "exec", "check", "record", "rehearse", "prove", "export",
                              "calibrate", "doctor"}) {
    const std::string help = warploom({command, "--help", "--lang", "zh"}).output;
    CAPTURE(help);
    CHECK_THAT(help, ContainsSubstring("选项") && !ContainsSubstring(" the ") && !ContainsSubstring(" a "));
    CHECK(std::ranges::all_of(split(help, '\n'), [](std::string_view line) { return columns_of(line) <= 100; }));
  }
  CHECK(warploom({"run", "--lang", "zh"}).errors == "warploom: 缺少 FILE。请参阅 --help\n");
  CHECK_THAT(warploom({"run", "x.cu", "--threads", "0", "--lang", "zh"}).errors,
             ContainsSubstring("--threads：0 不在 1 到 1024"));
}

TEST_CASE("Terminal: Chinese wraps between characters, and keeps its punctuation with them") {
  for (size_t shift = 0; shift < 12; ++shift) {
    std::string text(shift, 'x');
    for (int i = 0; i < 20; ++i) text += "线程（束）cells[3]，";
    const std::string lines = app::wrapped("  ", text, 2);
    std::string whole;
    for (const std::string_view line : split(lines, '\n')) {
      CAPTURE(line);
      whole += trimmed(line);
      CHECK((columns_of(line) <= 100 && (columns_of(line) > 85 || whole == text)));
      CHECK(!(line.starts_with("  ，") || line.starts_with("  ）") || line.ends_with("（") || line.ends_with("cells")));
    }
    CHECK(whole == text);
  }
}

TEST_CASE("Terminal: a scenario's mistake has a remark on its line") {
  const std::string start = "grid = 1\nblock = 1\n";
  const int first = mistake_in("gird = 1").remarks.at(0).line;
  for (const char* mistake : {"shared_bytes = 'n +'", "shared_bytes = '1 / 0'", "as_written = 2", "kernel = 'q'", "= 3",
                              "a = “b”", "args = [{ name = 'out', type = 'i32', value = 1 }]"}) {
    CAPTURE(mistake);
    const InputError error = mistake_in(start + mistake);
    REQUIRE(error.remarks.size() == 1);
    const Remark& remark = error.remarks.front();
    CHECK(remark.line == first + 2);
    CHECK(error.what() == fmt::format("{}:{}: {}", remark.file, remark.line, remark.message.english()));
    CHECK(remark.message.in(chinese_catalogue()) != remark.message.english());
  }
}

TEST_CASE("Terminal: every figure of a run has a label") {
  for (const auto& [name, value] :
       app::figures_of(run_file(in_tests("../scenarios/18_threads_or_tiles/threads_or_tiles.toml")))) {
    CAPTURE(name);
    CHECK_THAT(app::label_of_figure(name).in(chinese_catalogue()),
               !ContainsSubstring(name.substr(name.rfind('.') + 1)));
  }
}

}  // namespace warploom::test
