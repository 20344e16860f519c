// A class's download gives a row for each student, and marks in the forms that teachers use.
#include <nlohmann/json.hpp>

#include "app/marking/roster.h"
#include "sim/core/text.h"
#include "tests/support/support.h"
#include "tests/support/zipped.h"

namespace warploom::test {
namespace {

std::string guard_file(const std::string& name) { return os::data_folder() / "scenarios/exercises/1_guard" / name; }

struct MockStudent {
  FileTexts files;
  std::string outcome;  // in the gradebook's row
};

std::vector<MockStudent> kinds_of_student() {
  const std::string right = os::read_file(guard_file("answer.cu"), 1 << 20);
  const std::string starter = os::read_file(guard_file("starter.cu"), 1 << 20);
  const auto cell = [](const std::string& text) { return nlohmann::json{{"cell_type", "code"}, {"source", {text}}}; };
  const nlohmann::json notebook{{"cells", {cell("!nvidia-smi"), cell("%%cuda\n" + starter), cell("%%cuda\n" + right)}}};
  const std::string with_header = "#include \"inc/My Util.h\"\nstatic_assert(kOne == 1);\n" + right;
  const std::string pass = ",pass,10,10,";
  std::string deep = right;
  for (int i = 0; i < 6; ++i) deep = zipped({{i == 0 ? "k.cu" : "again.zip", deep}});
  return {
      {{{"kernel.cu", right}}, pass},
      {{{"kernel.cu", starter}}, "out_of_bounds"},
      {{{"kernel.cpp", right}, {"report.pdf", "%PDF"}}, pass},
      {{{"kernel.cu.txt", right}}, pass},
      {{{"KERNEL.CU", right}, {"starter.cu", starter}}, pass},
      {{{"kernel.cu", starter + "// tried"}, {"kernel-2.cu", right}}, "kernel-2.cu was marked, and not kernel.cu"},
      {{{"kernel-1.cu", with_header}, {"my_util-3.h", "const int kOne = 1;"}}, pass},
      {{{"main.cu", "#include \"axpy.cuh\"\nint main() {}"}, {"axpy.cuh", right}}, pass},
      {{{"\xd7\xf7\xd2\xb5\xd2\xbb.cu", right}}, pass},
      {{{"-my \"work\".cu", right}}, pass},
      {{{"lab.ipynb", notebook.dump()}}, pass},
      {{{"lab.zip", zipped({{"lab\\src\\kernel.cu", right}, {"__MACOSX/._kernel.cu", "x"}, {"a.out", "x"}})}}, pass},
      {{{"lab.zip", zipped({{"../../escaped/kernel.cu", right}})}}, pass},
      {{{"lab.zip", deep}}, "more than 4 deep"},
      {{{"lab.zip", zipped({{"kernel.cu", std::string(2 << 20, ' ')}})}}, "more than the limit"},
      {{{"lab.zip", "not a zip"}}, "cannot be unpacked"},
      {{{"lab.ipynb", "{"}}, "not a notebook"},
      {{{"lab.rar", "Rar!"}}, ",unmarked,"},
      {{{"screen.png", "x"}, {"notes.txt", "sorry"}}, "no CUDA source"},
      {{{"kernel.cu", ""}}, "has no kernel"}};
}

std::vector<std::string> students_in(const FileTexts& files) {
  const Folder folder;
  for (const auto& [name, bytes] : files) folder.write(name, bytes);
  app::Roster roster({"k", ""}, 1 << 30);
  roster.add(folder.path(""));
  std::vector<std::string> students;
  students.reserve(roster.submissions.size());
  for (const app::Submission& it : roster.submissions) students.push_back(it.student + (it.problem.empty() ? "" : "!"));
  return students;
}

}  // namespace

TEST_CASE("A class of 200 gives 200 rows, from Canvas or Moodle, zipped or not") {
  const std::string layout = GENERATE("canvas", "moodle", "flat moodle");
  const bool is_zipped = GENERATE(false, true);
  CAPTURE(layout, is_zipped);
  const std::vector<MockStudent> kinds = kinds_of_student();
  FileTexts files{{".DS_Store", "x"}, {"Thumbs.db", "x"}, {"index.html", "x"}, {"__MACOSX/._a_1_1000_k.cu", "x"}};
  for (size_t i = 0; i < 200; ++i) {
    for (const auto& [name, bytes] : kinds[i % kinds.size()].files) {
      const std::string start =
          layout == "canvas"
              ? fmt::format("s{:03}{}_{}_{}_", i, i % 7 == 0 ? "_LATE" : "", 4000 + i, 90000 + files.size())
              : fmt::format("s{:03}_{}_assignsubmission_file_{}", i, 4000 + i, layout == "moodle" ? "/" : "");
      files[start + name] = bytes;
    }
  }
  const Folder folder;
  if (is_zipped) files = {{"", zipped(files)}};
  for (const auto& [name, bytes] : files) folder.write(is_zipped ? "class.zip" : "class/" + name, bytes);

  const auto ending = warploom({"check", guard_file("task.toml"), folder.path(is_zipped ? "class.zip" : "class"),
                                "--gradebook", folder.path("marks.csv"), "--feedback", folder.path("pages")});
  CHECK_THAT(ending.output, ContainsSubstring("120 of 200 passed"));
  CHECK_THAT(ending.errors, ContainsSubstring("index.html"));
  const std::string gradebook = folder.read("marks.csv");
  const std::vector<std::string_view> rows = split(gradebook, '\n');
  REQUIRE(rows.size() == 201);
  CHECK(rows[0].starts_with("\ufeffstudent,id,result,points,out_of,"));
  for (size_t i = 0; i < 200; ++i) {
    CHECK_THAT(std::string(rows[i + 1]), ContainsSubstring(fmt::format("\"s{:03}\",\"{}\"", i, 4000 + i)) &&
                                             ContainsSubstring(kinds[i % kinds.size()].outcome));
  }
  CHECK(std::ranges::distance(std::filesystem::directory_iterator(folder.path("pages"))) == 200);
  CHECK_THAT(folder.read("pages/s001_4001.html"),
             ContainsSubstring("<mark data-line=10>") && ContainsSubstring("i &#60; n"));
  CHECK(std::ranges::distance(std::filesystem::directory_iterator(folder.path(""))) == 3);
}

TEST_CASE("In a teacher's own folder too, nobody vanishes") {
  using Students = std::vector<std::string>;
  const std::string work = "__global__ void k() {}";
  CHECK(students_in({{"ada.cu", work},
                     {"ada.pdf", ""},
                     {"bo.cpp", work},
                     {"cy.docx", ""},
                     {"di.zip", zipped({{"a.cu", work}, {"b.cu", work}})},
                     {"ed/k.cu", work},
                     {"ed/main.cu", "int main() {}"},
                     {"ed/plot.png", ""},
                     {"flo/report.pdf", ""},
                     {"marks.csv", ""},
                     {"README.txt", ""},
                     {"common.h", ""}}) == Students{"ada", "bo", "cy!", "di", "ed", "flo!"});
  CHECK(students_in({{"hw_1_20231234_ada.cu", work}, {"hw_1_20235678_bo.cu", work}}).size() == 2);
  CHECK(students_in({{"monday/ada.cu", work},
                     {"monday/bo.pdf", ""},
                     {"tuesday/cy.cu", work},
                     {"monday/al.cu", work},
                     {"tuesday/di.cu", ""}})
            .size() == 5);
  CHECK(students_in({{"download.zip", zipped({{"ada_1_1000_k.cu", work}, {"bo_2_text.html", ""}})}}) ==
        Students{"ada", "bo!"});
}

TEST_CASE("A student's work is found in odd places, and litter alone gives a row") {
  const auto notebook = [](const std::string& cell) {
    return nlohmann::json{{"cells", {{{"cell_type", "code"}, {"source", cell}}}}}.dump();
  };
  const std::string work = "__global__ void k() {}";
  const std::string download =
      zipped({{"A_1_assignsubmission_file/n.ipynb", notebook("# mine\n%%cuda\n" + work)},
              {"B_2_assignsubmission_file/n.ipynb", notebook("\"\"\"a\"\"\"\nb = '''" + work + "'''")},
              {"C_3_assignsubmission_file/.DS_Store", "x"},
              {"d_4_1000_k.cu", "#include \"u.hh\"\n" + work},
              {"d_4_1001_u-5f0c9a52-1b7e-4c1d-9a3e-0d2f6b8c7e41.hh", "// mine"}});
  app::Roster roster({"k", ""}, 1 << 30);
  roster.add_class("class.zip", app::list_archive("class.zip", download, 1 << 30));
  const std::vector<app::Submission>& all = roster.submissions;
  REQUIRE(all.size() == 4);
  CHECK(all[0].files.at(all[0].source) == "\n\n" + work);
  CHECK(all[1].files.at(all[1].source) == "\n" + work);
  CHECK_THAT(all[2].problem.english(), ContainsSubstring("nothing was handed in"));
  CHECK(all[3].files.at("u.hh") == "// mine");
}

TEST_CASE("An archive that swells costs only its own student's row") {
  FileTexts many;
  for (int i = 0; i < 3; ++i) many[fmt::format("{}.ipynb", i)] = std::string(30 << 20, ' ');
  const std::vector<app::HandedFile> files = app::list_archive(
      "class.zip", zipped({{"ada_1_1000_a.zip", zipped(many)}, {"bo_2_2000_k.cu", "__global__ void k() {}"}}), 1 << 30);
  app::Roster roster({"k", ""}, 1 << 30);
  roster.add_class("class.zip", files);
  REQUIRE(roster.submissions.size() == 2);
  CHECK_THAT(roster.submissions[0].problem.english(), ContainsSubstring("more than 64 MiB"));
  CHECK(roster.submissions[1].problem.empty());
}

TEST_CASE("Gradescope gets one student's points, item by item") {
  const Folder folder;
  folder.write("submission/mine.cu", os::read_file(in_tests("submissions/1_wrong_serial.cu"), 1 << 20));
  folder.write("submission/main.cu", "int main() {}");
  CHECK(warploom(
            {"check", guard_file("task.toml"), folder.path("submission"), "--gradescope", folder.path("results.json")})
            .status == 1);
  const auto results = nlohmann::json::parse(folder.read("results.json"));
  CHECK(results["score"] == 7);
  CHECK(results["tests"][1]["max_score"] == 3);
  CHECK(results["tests"][1]["status"] == "failed");
  CHECK_THAT(results["output"].get<std::string>(), ContainsSubstring("Share the work"));
}

}  // namespace warploom::test
