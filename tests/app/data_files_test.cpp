// A data file gives the numbers that were saved, or a message that names the cause.
#include <numeric>

#include "app/files/scenario_file.h"
#include "app/scenario/data/data_file.h"
#include "app/text/encoding.h"
#include "tests/support/folder.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

using Numbers = std::vector<double>;
const Numbers kSavedNumbers{1.5, 2, -3, 4000, 5, 6};

std::string saved_file(const std::string& name) { return os::read_file(in_tests("data/" + name), 1 << 20); }

Numbers numbers_in(const std::string& name, const std::string& bytes, const app::DataRequest& request = {}) {
  const std::vector<std::byte> data = app::read_data(name, bytes, request).bytes;
  Numbers numbers;
  for (size_t at = 0; at < data.size(); at += bytes_of(request.element))
    numbers.push_back(load_element(request.element, &data[at]));
  return numbers;
}

Numbers numbers_saved(const std::string& name, const app::DataRequest& request = {}) {
  return numbers_in(name, saved_file(name), request);
}

}  // namespace

TEST_CASE("Data: what NumPy and pandas save is read as it was") {
  const char* name = GENERATE("plain.npy", "fortran.npy", "big_endian.npy", "one.npz", "two.npz", "pandas.csv",
                              "pandas_names.csv", "pandas_dates.csv", "pandas_series.csv", "savetxt.dat");
  CAPTURE(name);
  CHECK(numbers_saved(name, {.buffer = "x"}) == kSavedNumbers);
}

TEST_CASE("Data: an array keeps its order and its large integers") {
  Numbers counted(24);
  std::iota(counted.begin(), counted.end(), 0);
  CHECK(numbers_saved("cube.npy", {Element::u8}) == counted);
  CHECK(read_as<uint64_t>(&app::read_data("a.npy", saved_file("large.npy"), {Element::u64}).bytes[16]) ==
        (1ULL << 62) + 1);
  CHECK(numbers_saved("two.npz", {.buffer = "x", .array = "other"}) == Numbers{0, 0});
}

TEST_CASE("Data: row labels are not numbers, and a title is not a header with labels below it") {
  for (const char* text :
       {"\"\",\"V1\",\"V2\",\"V3\"\n\"1\",1.5,2,-3\n\"2\",4000,5,6\n",
        "\"\";\"V1\";\"V2\";\"V3\"\n\"1\";1,5;2;-3\n\"2\";4000;5;6\n",
        "\"V1\" \"V2\" \"V3\"\n\"1\" 1.5 2 -3\n\"2\" 4000 5 6\n", "a\tb\tc\n1\t1.5\t2\t-3\n2\t4000\t5\t6\n",
        "\"\",\"2019\",\"2020\",\"2021\"\n\"Oslo\",1.5,2,-3\n\"Bonn\",4000,5,6\n", "my results\n1.5 2 -3\n4000 5 6\n",
        ",2019,2020,2021\n0,1.5,2,-3\n1,4000,5,6\n", ",,a,b,c\n0,0,1.5,2,-3\n0,1,4000,5,6\n",
        ",Unnamed: 0,a,b,c\n0,0,1.5,2,-3\n1,1,4000,5,6\n", "day,a,b,c\n2020-01-01,1.5,2,-3\n2020-01-02,4000,5,6\n",
        ",a,b,c\n,1.5,2,-3\n,4000,5,6\n"}) {
    CAPTURE(text);
    CHECK(numbers_in("a.csv", text) == kSavedNumbers);
  }
}

TEST_CASE("Data: what would become another number is refused") {
  CHECK_THROWS_WITH(numbers_saved("plain.npy", {Element::i32}),
                    ContainsSubstring("element 0 is 1.5, which i32 cannot hold"));
  CHECK_THROWS_WITH(numbers_saved("large.npy", {Element::i32}), ContainsSubstring("1099511627776"));
  CHECK_THROWS_WITH(numbers_saved("large.npy", {Element::f16}), ContainsSubstring("f16 cannot hold"));
  CHECK_THROWS_WITH(numbers_in("a.csv", "x,y\nNA,1\nNA,2\n3,4"), ContainsSubstring("'NA' is not a number"));
  CHECK_THROWS_WITH(numbers_in("a.csv", "1e40"), ContainsSubstring("f32 can hold"));
  CHECK_THROWS_WITH(numbers_in("a.csv", "-1", {Element::u64}), ContainsSubstring("u64 can hold"));
  CHECK_THROWS_WITH(numbers_saved("complex.npy"), ContainsSubstring("<c16"));
  CHECK_THROWS_WITH(numbers_saved("two.npz", {.buffer = "y"}), ContainsSubstring("it has other, x"));
  CHECK_THROWS_WITH(numbers_saved("two.npz", {.buffer = "x", .most_bytes = 100}), ContainsSubstring("limit of 100"));
  CHECK_THROWS_WITH(numbers_in("a.xlsx", saved_file("one.npz")), ContainsSubstring("format of its own"));
  const std::string whole = saved_file("plain.npy");
  CHECK_THROWS_WITH(numbers_in("a.npy", std::string(whole).replace(whole.find("<f"), 3, "<U1")),
                    ContainsSubstring("<U1"));
  CHECK_THROWS_WITH(numbers_in("a.npy", whole.substr(0, whole.size() - 8)),
                    ContainsSubstring("says 6 elements, but it has 4"));
  for (size_t size = 0; size < whole.size(); ++size)
    CHECK_THROWS_AS(numbers_in("a.npy", whole.substr(0, size)), InputError);
}

TEST_CASE("Data: a gap in a single column is refused") {
  for (const std::string& text :
       {saved_file("pandas_gap.csv"), std::string("1\n\n3\n4\n"), std::string(",x\n0,\n1,2\n")}) {
    CAPTURE(text);
    CHECK_THROWS_WITH(numbers_in("a.csv", text), ContainsSubstring("a.csv:2: this row has no value"));
  }
  CHECK(numbers_in("a.csv", "x\n1\n# so far\n2\n\n\n") == Numbers{1, 2});
}

TEST_CASE("Data: a missing value is no heading, and no part of the layout") {
  for (const char* text :
       {"NA\n2\n3\n", "x\n#N/A\n2\n", "x,y\nNA,NA\n2,3\n", "#DIV/0!\n2\n", "TRUE\n1\n", "+-1\n", "１\n2\n", "−1\n2\n"})
    CHECK_THROWS_WITH(numbers_in("a.csv", text), ContainsSubstring("is not a number"));
  CHECK_THROWS_WITH(numbers_in("a.csv", "x\n\"\"\n1\n2\n"), ContainsSubstring("a.csv:2: this row has no value"));

  const char* text =
      GENERATE("x\n\n1\n2\n3\n", "1\n\n2\n\n3\n", "1,2\n3,\n", ",a,b\n0,1,2\n1,3,\n", "a,b,c,d\n1,,2,3\n");
  CAPTURE(text);
  CHECK_THROWS_WITH(numbers_in("a.csv", text),
                    ContainsSubstring("may be missing") && ContainsSubstring("`count` of 3"));
  CHECK(numbers_in("a.csv", text, {.count = 3}) == Numbers{1, 2, 3});
  CHECK(numbers_in("a.csv", text, {.format = 1}) == Numbers{1, 2, 3});
  CHECK(!app::read_data("a.csv", text, {.format = 1}).warning.empty());
}

TEST_CASE("Data: a first column that counts the rows is ambiguous until the count says") {
  const char* text = GENERATE("index,x\n0,5\n1,6\n2,7\n", "0,5\n1,6\n2,7\n", " x\n0 5\n1 6\n2 7\n",
                              "V1\n1 5\n2 6\n3 7\n", "\"1\" 5\n\"2\" 6\n\"3\" 7\n");
  CAPTURE(text);
  CHECK_THROWS_WITH(numbers_in("a.csv", text), ContainsSubstring("row numbers"));
  CHECK(numbers_in("a.csv", text, {.count = 3}) == Numbers{5, 6, 7});
  CHECK(numbers_in("a.csv", text, {.count = 6}).size() == 6);
  CHECK(numbers_in("a.csv", text, {.format = 1, .count = 3}).size() == 6);
  CHECK(numbers_in("a.csv", "time,x\n0,5\n1,6\n2,7\n").size() == 6);
}

TEST_CASE("Data: a header of column numbers is ambiguous until the scenario says") {
  const std::string name = "pandas_no_index.csv";
  CHECK_THROWS_WITH(numbers_saved(name), ContainsSubstring(".csv:1: ") && ContainsSubstring("header = true"));
  CHECK_THROWS_WITH(numbers_saved(name, {.count = 6}), ContainsSubstring("header = true"));
  CHECK_THROWS_WITH(numbers_in("a.csv", "0\n1.5\n2.5\n"), ContainsSubstring("header = true"));
  CHECK(numbers_saved(name, {.header = true}) == kSavedNumbers);
  CHECK(numbers_saved(name, {.header = false}).size() == 9);
  CHECK(numbers_saved(name, {.count = 9}).size() == 9);
  CHECK_THROWS_WITH(numbers_in("a.csv", "0\n1\n2\n"), ContainsSubstring("header = true"));
  CHECK(numbers_in("a.csv", "0\n1\n2\n", {.count = 3}) == Numbers{0, 1, 2});
  const app::Data released = app::read_data(name, saved_file(name), {.format = 1});
  CHECK(released.bytes.size() == 9 * sizeof(float));
  CHECK_THAT(released.warning.english(), ContainsSubstring("header = true"));
}

TEST_CASE("Data: text in a .dat file is numbers in format 2, and bytes with a warning in format 1") {
  const Folder folder;
  folder.write("k.cu", "__global__ void k(unsigned char*) {}");
  folder.write("a.dat", "1 2\n");
  const auto run = [&](int format) {
    const std::string rest =
        "source = 'k.cu'\ngrid = 1\nblock = 1\nargs = [{ name = 'a', type = 'u8', file = 'a.dat' }]";
    return warploom({"run", folder.write("k.toml", fmt::format("format = {}\n{}", format, rest)), "--json"});
  };
  CHECK_THAT(run(2).output, ContainsSubstring("\"sum\": 3"));
  CHECK(run(2).errors.empty());
  CHECK_THAT(run(1).output, ContainsSubstring("\"sum\": 141"));
  CHECK_THAT(run(1).errors, ContainsSubstring("warning: a.dat looks like text"));
  CHECK(numbers_in("a.bin", "1 2\n", {Element::u8}).size() == 4);
  CHECK(numbers_in("a.dat", std::string{'2', 0, '3', 0}, {Element::i16}) == Numbers{50, 51});
}

TEST_CASE("Text keeps its characters, and is saved as it was found") {
  using namespace std::string_literals;
  const auto [bytes, text] = GENERATE(table<std::string, std::string>({
      {"title = \"Gr\xf6\xdf"
       "e f\xfcr \xdc"
       "bung\"\r\n",
       "title = \"Größe für Übung\"\n"},
      {"// \xcf\xf2\xc1\xbf\xbc\xd3\xb7\xa8\nint x;\n", "// 向量加法\nint x;\n"},
      {"// \xcf\xf0\xe8\xe2\xe5\xf2 \xec\xe8\xf0\n", "// Привет мир\n"},
      {"// \x83\x78\x83\x4e\x83\x67\x83\x8b\x82\xcc\x95\x5c\n~'\\n'", "// ベクトルの表\n~'\\n'"},
      {"// 🚀 Größe\n", "// 🚀 Größe\n"},
      {"// café\rx\r", "// café\nx\n"},
      {"\ufeff// 🙂\r\n", "// 🙂\n"},
      {"\xfe\xff\0x\0\r\0\n"s, "x\n"},
      {"x\0\n\0"s, "x\n"},
  }));
  CHECK(app::decode_text(bytes) == text);
  CHECK(app::encode_like(text, bytes) == bytes);
  CHECK(!app::encode_like("加",
                          "Gr\xf6\xdf"
                          "e f\xfcr"));
}

TEST_CASE("A scenario's limits are named when a header or a key is past them") {
  const Folder folder;
  const std::string scenario = folder.write("k.toml", "source = 'k.cu'\ngrid = 1");
  std::filesystem::resize_file(folder.write("large.h", ""), (16 << 20) + 1);
  folder.write("k.cu", "#include \"large.h\"");
  CHECK_THROWS_WITH(app::load_scenario(scenario), ContainsSubstring("large.h is larger than the 16 MiB"));
  const auto includes = [](const std::string& path) {
    return path == "k.cu" ? "#include \"h\"" : "#include \"h" + path + "\"";
  };
  CHECK_THROWS_WITH(app::parse_scenario("k.toml", folder.read("k.toml"), includes), ContainsSubstring("at most 256"));

  std::string key = "a";
  for (int i = 0; i < 200'000; ++i) key += i % 2 == 0 ? ".a" : ".'='";
  for (const std::string& text : {key + " = 1", "[" + key + "]", "x = { " + key + " = 1 }"})
    CHECK_THROWS_WITH(app::load_scenario(folder.write("deep.toml", "title = '''\"'''\n" + text)),
                      ContainsSubstring("deep.toml:2: a key may have at most 16"));
  folder.write("k.cu", "");
  CHECK_NOTHROW(app::load_scenario(
      folder.write("dots.toml", "title = \"\\\"" + std::string(99, '.') + "\"\n" + folder.read("k.toml"))));
}

}  // namespace warploom::test
