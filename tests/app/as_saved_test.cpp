// Files as people save them, and the mistakes that they make in them.
#include <iconv.h>

#include "app/scenario/data/data_file.h"
#include "sim/core/text.h"
#include "tests/support/folder.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

// The last character of the comment ends in a backslash's byte in GBK.
const std::string kSource = "__global__ void k(float* a, int n) {  // 加 誠\n  a[threadIdx.x] += n;\n}\n";
const std::string kScenario = R"(title = "加法"
source = '代码 1\k.cu'
grid = 1
block = [4]
args = [{ name = "a", type = "Float", file = '代码 1\a.csv' },
        { name = "n", type = "int", value = 2 }]
)";

std::string encoded(std::string text, const char* encoding) {
  std::string bytes(4 * text.size(), '\0');
  char* from = text.data();
  char* to = bytes.data();
  size_t unread = text.size();
  size_t room = bytes.size();
  iconv_t converter = ::iconv_open(encoding, "UTF-8");
  ::iconv(converter, &from, &unread, &to, &room);
  ::iconv_close(converter);
  REQUIRE(unread == 0);
  return bytes.substr(0, bytes.size() - room);
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

std::string write_all(const Folder& folder, const std::string& scenario, const std::string& source) {
  folder.write("代码 1/k.cu", source);
  folder.write("代码 1/a.csv", "1,2\n3,4\n");
  return folder.write("加 法.toml", scenario);
}

std::vector<std::byte> csv(std::string_view text, Element element = Element::f32) {
  return app::read_data("a.csv", text, {element}).bytes;
}

}  // namespace

TEST_CASE("A scenario, its source and its data mean the same in every encoding") {
  const auto [encoding, mark] = GENERATE(table<const char*, const char*>({{"UTF-8", ""},
                                                                          {"UTF-8", "\ufeff"},
                                                                          {"UTF-16LE", "\ufeff"},
                                                                          {"UTF-16BE", "\ufeff"},
                                                                          {"UTF-16LE", ""},
                                                                          {"GBK", ""}}));
  const char* line_end = GENERATE("\n", "\r\n");
  CAPTURE(encoding, mark, line_end);
  const auto saved = [&](const std::string& text) { return encoded(mark + replaced(text, "\n", line_end), encoding); };
  const Folder folder;
  const std::string path = write_all(folder, saved(kScenario), saved(kSource));
  folder.write("代码 1/a.csv", saved("x,数\n1,2\n\n3,4\n"));
  const app::Run run = run_file(path, {}, "RTX 4090");
  CHECK(run.scenario->title == "加法");
  CHECK(trace_of(run).buffers[0].sum == 18);
}

TEST_CASE("A pasted kernel may include the usual headers") {
  std::string source;
  for (const char* header : {"stdio.h", "math.h", "stdint.h", "cuda_runtime.h", "device_launch_parameters.h"})
    source += fmt::format("#include <{0}>\n#include \"{0}\"\n", header);
  source += "__global__ void k(uint8_t* a) { a[0] = fminf(INFINITY, UINT8_MAX); }\nint main() { puts(\"\"); }";
  const Folder folder;
  folder.write("k.cu", source);
  const std::string path =
      folder.write("k.toml", "source = 'k.cu'\ngrid = 1\nblock = 1\nargs = [{ name = 'a', type = 'U8', count = 1e0 }]");
  CHECK(trace_of(run_file(path)).buffers[0].sum == 255);
}

TEST_CASE("A source with a Chinese name has its findings and its lines") {
  const Folder folder;
  const std::string threads = "__global__ void k(int* a) {\n  a[-1] = 1;\n}";
  const std::string tiles = "#include <cuda_tile.h>\n__tile_global__ void k(int* a) { cuda::tiles::store(a - 1, 1); }";
  for (const std::string& source : {tiles, threads}) {
    folder.write("加 法.cu", source);
    const std::string launch =
        "source = '加 法.cu'\ngrid = 1\nblock = 1\nargs = [{ name = 'a', type = 'i32', count = 1 }]";
    CHECK_THAT(warploom({"run", folder.write("k.toml", launch)}).output,
               ContainsSubstring("加 法.cu:2: error: out_of_bounds"));
  }
  CHECK_THAT(warploom({"run", folder.path("k.toml")}).output, ContainsSubstring("a[-1] = 1;"));
}

TEST_CASE("CSV is read with any separator, header or empty rows") {
  const auto plain = csv("1.5,2\n-3,4000\n");
  for (const char* text : {"x;y\n1,5;2\n;\n-3;4000\n", "1.5\t2\n\n-3\t4e3", "# by hand; 2 rows\n1.5   2\n -3 +4000\n",
                           "Results | 2nd try\n\"x\",\"y\"\n\"1.5\",\"2\",\n-3,4000,\n", "sep=|\n|1.5|2\n|-3|4000\n",
                           "1.5\n2\n-3\n4000\n", "1.5, 2, -3,\n4000"}) {
    CAPTURE(text);
    CHECK(csv(text) == plain);
  }
  CHECK(read_as<int64_t>(csv("9007199254740993", Element::i64).data()) == 9'007'199'254'740'993);
}

TEST_CASE("CSV that could be misread is refused, by its line") {
  for (const char* text : {"1,2,3\n4,,6\n", "1,2,3\n4,5,\n7,8,9\n", "1,2\n#N/A,4\n", "x,y\n1.O,2\n", "1\t2\n1,234\t5\n",
                           "1,5;2\n1.234;5\n", "1,2\n3,−4\n", "1;2\n3 4;5\n"}) {
    CAPTURE(text);
    CHECK_THROWS_WITH(csv(text), ContainsSubstring("a.csv:2: "));
  }
  CHECK_THROWS_WITH(csv("1,300", Element::u8), ContainsSubstring("'300' is not a value that u8 can hold"));
  CHECK_THROWS_WITH(csv("x,y\n"), ContainsSubstring("no numbers"));
}

TEST_CASE("A mistake gets status 2 and one message, with its place and its cure") {
  struct Mistake {
    const char* right;
    const char* wrong;
    const char* place;
    const char* cure;
  };
  for (const Mistake& it : std::initializer_list<Mistake>{
           {"grid", "gird", "法.toml:3", "Did you mean 'grid'?"},
           {"grid = 1", "kernel = 'q'\ngrid = 1", "法.toml:3", "It has k"},
           {"value = 2", "count = 2", "法.toml:6", "parameter 2 of k is a scalar i32"},
           {"[4]", "[2048]", "法.toml:4", "1 to 1,024"},
           {"grid = 1", "grid = 1\nshared_bytes = 300000", "法.toml:", "gives one at most"},
           {"grid = 1", "grid = '4 / (2 - 2)'", "法.toml:3", "division by zero"},
           {"grid = 1", "format = 7\ngrid = 1", "法.toml:3", "update this one"},
           {"grid = 1", "grid = 1\n[=", "法.toml:4", "parsing key"},
           {"grid = 1", "grid ＝ 1", "法.toml:3", "column 6 has '＝' (U+FF1D, a full-width '=')"},
           {"grid = 1", "grid =\u00a01", "法.toml:3", "a non-breaking space"},
           {"grid = 1", "grid = '（4）'", "法.toml:3", "a full-width '('"},
           {"'代码 1\\k.cu'", "\"代码 1\\k.cu\"", "法.toml:2", "'single quotes'"},
           {"k.cu'", "q.cu'", "法.toml:2", "No such file"},
           {"+= n;", "+= n；", "k.cu:2", "column 22 has '；' (U+FF1B, a full-width ';')"},
           {"+= n;", "+=\u00a0n;", "k.cu:2", "a non-breaking space"}}) {
    CAPTURE(it.wrong);
    const Folder folder;
    const auto ending = warploom(
        {"run", write_all(folder, replaced(kScenario, it.right, it.wrong), replaced(kSource, it.right, it.wrong))});
    CHECK(ending.status == 2);
    CHECK(ending.output.empty());
    CHECK(split(ending.errors, '\n').size() == 1);
    CHECK_THAT(ending.errors, ContainsSubstring(it.place) && ContainsSubstring(it.cure));
  }
  CHECK_THROWS_WITH(run_source(kSource + '\0' + "more", "grid = 1\nblock = 1"),
                    ContainsSubstring("k.cu:4: there is a zero byte"));
}

}  // namespace warploom::test
