// No command replaces a file that it should not.
#include "tests/support/folder.h"
#include "tests/support/support.h"

namespace warploom::test {

TEST_CASE("Overwriting: every command leaves a user's file alone") {
  const Folder folder;
  const std::string source = "__global__ void k(int* a) { a[threadIdx.x] = 1; }";
  const std::string mine = folder.write("mine.cu", source);
  const std::string data = folder.write("a.csv", "1,2\n");
  folder.write("k.cu", source);
  const std::string scenario = folder.write("k.toml",
                                            "source = 'k.cu'\ngrid = 1\nblock = 2\nargs = [{ name = 'a', type = 'i32', "
                                            "file = 'a.csv' }]\nparams = { n = 1 }");
  const std::string trace = folder.path("p.wlt");
  REQUIRE(warploom({"run", scenario, "--save", trace}).status == 0);
  const std::string recording = folder.write("k.wlt", os::read_file(in_tests("formats/format_1.wlt"), 1 << 20));

  const std::string commented = folder.write("other.cu", "// in,result,n\n" + source);
  std::filesystem::create_symlink(mine, folder.path("link.csv"));

  // Each names the file last.
  for (const std::vector<std::string>& command :
       std::vector<std::vector<std::string>>{{"shot", mine, "-o", mine},
                                             {"run", scenario, "--save", mine},
                                             {"run", scenario, "--perfetto", mine},
                                             {"run", scenario, "--csv", data},
                                             {"run", trace, "--csv", trace},
                                             {"run", scenario, "--csv", commented},
                                             {"run", scenario, "--csv", folder.path("link.csv")},
                                             {"run", scenario, "--save", recording},
                                             {"run", scenario, "--gpu", "--save", recording},
                                             {"sweep", scenario, "n", "-o", mine},
                                             {"new", mine, "-o", scenario},
                                             {"exec", mine, "--save", recording},
                                             {"exec", mine, "--report", mine},
                                             {"export", scenario, "--html", mine},
                                             {"calibrate", "-o", scenario},
                                             {"check", scenario, mine, "--gradebook", data},
                                             {"check", scenario, folder.path("k.cu"), "--gradescope", mine}}) {
    CAPTURE(command);
    const std::string before = os::read_file(command.back(), 1 << 20);
    const auto ending = warploom(command, {"CUDA_VISIBLE_DEVICES="});
    CHECK(ending.status == 2);
    CHECK_THAT(ending.errors, ContainsSubstring("not overwritten") || ContainsSubstring("left as it is"));
    CHECK(os::read_file(command.back(), 1 << 20) == before);
  }
}

TEST_CASE("Overwriting: a command may be run again, and a bad place is refused before the run") {
  const Folder folder;
  const std::string source = folder.write("k.cu", "__global__ void k(int* a) { a[threadIdx.x] = 1; }");
  const std::vector<std::string> again{
      "run", source, "--save", folder.path("run.out"), "--csv", folder.path("lines.txt"), "--perfetto", "/dev/null"};
  CHECK(warploom(again).status == 0);
  CHECK(warploom(again).status == 0);
  const std::string broken = folder.write("broken.cu", "__global__ void k(int* a) { oops }");
  CHECK_THAT(warploom({"run", broken, "--save", folder.path("no/k.wlt")}).errors, ContainsSubstring("no such folder"));
  CHECK_THAT(warploom({"run", broken, "--save", folder.path("x"), "--csv", folder.path("x")}).errors,
             ContainsSubstring("two outputs"));
}

}  // namespace warploom::test
