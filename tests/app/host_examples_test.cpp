// The examples in docs/host-findings.md say what the page says, and their cures work.
#include <regex>

#include "tests/support/examples.h"
#include "tests/support/programs.h"

namespace warploom::test {
namespace {

// Each build takes seconds, so all the programs are made into one. Each has a folder and a namespace of one name.
class Anthology {
 public:
  void add(const std::string& name, const std::string& source) {
    create_directory(folder_.path() / name);
    os::write_file(folder_.path() / name / "example.cu",
                   std::regex_replace(source, std::regex("int main"), "void run"));
    for (const std::string_view line : split(source, '\n')) {
      if (line.starts_with("#include")) includes_ += std::string(line) + "\n";
    }
    programs_ += fmt::format("namespace {0} {{\n#include \"{0}/example.cu\"\n}}\n", name);
    choices_ += fmt::format("  if (strcmp(arguments[1], \"{0}\") == 0) {0}::run();\n", name);
    os::write_file(path_, includes_ + programs_ + "int main(int, char** arguments) {\n" + choices_ + "}\n");
  }

  app::ProgramTrace run(const std::string& name, int devices) const {
    return run_program(path_, {.arguments = {name}}, {.devices = devices});
  }

 private:
  os::ScratchFolder folder_;
  os::Path path_ = folder_.path() / "all.cu";
  std::string includes_ = "#include <cstdio>\n#include <cstring>\n";
  std::string programs_;
  std::string choices_;
};

}  // namespace

TEST_CASE("Host findings: the manual has an example of each kind, and its cure works") {
  const std::vector<Example> examples = examples_in("host-findings.md");
  for (const FindingTraits& it : finding_kinds().subspan(size_t(FindingKind::host_pointer))) {
    CAPTURE(it.name);
    CHECK(std::ranges::count(examples, it.name, &Example::kind) > 0);
  }
  Anthology all;
  Anthology older;  // its note comes from the build, and so with every run
  const auto faulty = [&](size_t i) -> Anthology& { return examples[i].kind == "older_cuda" ? older : all; };
  for (size_t i = 0; i < examples.size(); ++i) {
    faulty(i).add(fmt::format("faulty_{}", i), examples[i].source);
    all.add(fmt::format("mended_{}", i), examples[i].mended().source);
  }
  for (size_t i = 0; i < examples.size(); ++i) {
    CAPTURE(examples[i].kind);
    const int devices = examples[i].kind == "other_device" ? 2 : 1;
    const std::vector<Finding> findings = faulty(i).run(fmt::format("faulty_{}", i), devices).record.findings;
    const auto found = std::ranges::find(findings, finding_kind_named(examples[i].kind), &Finding::kind);
    REQUIRE(found != findings.end());
    CHECK(std::regex_replace(found->message.english(), std::regex("faulty_[0-9]+(::|/)"), "") == examples[i].message);

    const app::ProgramTrace mended = all.run(fmt::format("mended_{}", i), devices);
    CHECK(mended.record.exit_status == 0);
    CHECK(mended.record.findings.empty());
    CHECK(!has_error(mended.findings()));
  }
}

}  // namespace warploom::test
