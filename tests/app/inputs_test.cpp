// Pictures, lists, texts and generators fill a buffer with what the manual says.
#include <set>

#include "app/scenario/job.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

using Elements = std::vector<double>;

app::Job job_with(const std::string& keys, int format = 2) {
  const auto scenario = app::parse_scenario(
      "k.toml", fmt::format("format = {}\nsource = 'k.cu'\ngrid = 1\nargs = [{{ name = 'x', {} }}]", format, keys),
      [](const std::string& file) {
        if (file == "k.cu" || file == "words.txt") return std::string("\xef\xbb\xbfHi\r\n");
        if (file == "cut.png") return os::read_file(in_tests("data/rgba.png"), 1 << 20).substr(0, 50);
        return os::read_file(in_tests("data/" + file), 1 << 20);
      });
  return app::make_job(*scenario, scenario->main, {}, false, {});
}

Elements elements_with(const std::string& keys, int format = 2) {
  const Buffer buffer = job_with(keys, format).buffers.at(0);
  std::vector<std::byte> bytes(buffer.bytes());
  buffer.fill(bytes);
  Elements elements;
  for (size_t at = 0; at < bytes.size(); at += bytes_of(buffer.element))
    elements.push_back(load_element(buffer.element, &bytes[at]));
  return elements;
}

Elements generated(int64_t count, const std::string& init) {
  return elements_with(fmt::format("type = 'i32', count = {}, init = '{}'", count, init));
}

}  // namespace

TEST_CASE("Inputs: a PNG gives its pixels and its shape") {
  CHECK(job_with("type = 'u8', file = 'rgba.png'").buffers[0].shape == std::vector<int64_t>{2, 3, 4});
  CHECK(elements_with("type = 'u8', file = 'rgba.png'").back() == 230);
  const Elements colours{0, 10, 20, 40, 50, 60, 80, 90, 100, 120, 130, 140, 160, 170, 180, 200, 210, 220};
  for (const char* keys : {"file = 'palette.png'", "file = 'rgba.png', channels = 3", "file = 'rgba.png', count = 18"})
    CHECK(elements_with(fmt::format("type = 'f32', {}", keys)) == colours);
  // Pillow's convert("L") gives the same.
  CHECK(elements_with("type = 'u8', file = 'rgba.png', shape = ['x.rows', 'x.columns']") ==
        Elements{8, 48, 88, 128, 168, 208});
  CHECK(elements_with("type = 'u16', file = 'deep.png'") == Elements{0, 1, 256, 1000, 40000, 65535});
}

TEST_CASE("Inputs: a picture that would be misread is refused") {
  CHECK_THROWS_WITH(job_with("type = 'u8', file = 'rgba.png', shape = [3, 2]"),
                    ContainsSubstring("2 rows of 3 pixels"));
  CHECK_THROWS_WITH(job_with("type = 'u8', file = 'rgba.png', count = 5"), ContainsSubstring("2 rows of 3 pixels"));
  CHECK_THROWS_WITH(job_with("type = 'u8', file = 'deep.png'"), ContainsSubstring("256, which u8 cannot hold"));
  CHECK_THROWS_WITH(job_with("type = 'u8', file = 'cut.png'"), ContainsSubstring("cannot be read as a PNG"));
}

TEST_CASE("Inputs: format 1 keeps a PNG's raw bytes, and warns") {
  CHECK(elements_with("type = 'u8', count = 4, file = 'rgba.png'", 1) == Elements{0x89, 'P', 'N', 'G'});
  CHECK_THAT(job_with("type = 'u8', file = 'rgba.png'", 1).warnings.at(0).english(), ContainsSubstring("format = 2"));
}

TEST_CASE("Inputs: lists, texts and arrays of structs") {
  CHECK(elements_with("type = 'f32', values = [1, 0.5, '2 + 2']") == Elements{1, 0.5, 4});
  CHECK(elements_with("type = 'i32', count = 3, text = 'ab'") == Elements{'a', 'b', 'a'});
  CHECK(elements_with("type = 'u8', file = 'words.txt', characters = true") == Elements{'H', 'i', '\n'});
  CHECK(elements_with("count = 2, fields = [{ name = 'a', type = 'u8', value = '7 + i' }, "
                      "{ name = 'b', type = 'u16', repeat = 2, value = 'i' }]") ==
        Elements{7, 0, 0, 0, 1, 0, 8, 0, 2, 0, 3, 0});
  CHECK_THROWS_WITH(job_with("type = 'f32', count = 3, values = [1, 2]"), ContainsSubstring("`values` lists 2"));
  CHECK_THROWS_WITH(job_with("type = 'f32', init = 'i', values = [1, 2]"), ContainsSubstring("only one of"));
  CHECK_THROWS_WITH(job_with("count = 2, fields = [{ name = 'p', type = 'u8', count = 1 }]"),
                    ContainsSubstring("is a pointer"));
}

TEST_CASE("Inputs: sorted numbers never fall, and a shuffle has each index once") {
  CHECK(std::ranges::is_sorted(generated(20000, "sorted(i, 3)")));
  CHECK(generated(100, "sorted(i, 1)") != generated(100, "sorted(i, 2)"));
  Elements order = generated(1000, "shuffled(i, 1000)");
  CHECK(!std::ranges::is_sorted(order));
  std::ranges::sort(order);
  CHECK(order == generated(1000, "i"));
  CHECK_THROWS_WITH(generated(11, "shuffled(i, 10)"),
                    ContainsSubstring("at i = 10, shuffled fails: its value 1 is 10"));
}

TEST_CASE("Inputs: a sparse matrix has uneven rows whose columns rise") {
  const auto [rows, each, columns] = GENERATE(table<int, int, int>({{300, 4, 300}, {50, 7, 20}, {5, 5, 5}, {1, 1, 1}}));
  const auto call = [&](const char* name) { return fmt::format("{}(i, {}, {}, {})", name, rows, each, columns); };
  const Elements starts = generated(rows + 1, call("row_start"));
  const Elements row_of = generated(rows * each, call("entry_row"));
  const Elements column_of = generated(rows * each, call("entry_column"));
  REQUIRE((starts.front() == 0 && starts.back() == rows * each));
  double longest = 0;
  bool is_sound = true;
  for (int row = 0; row < rows; ++row) {
    longest = std::max(longest, starts[row + 1] - starts[row]);
    is_sound &= starts[row + 1] > starts[row];
    for (auto at = size_t(starts[row]); at < size_t(starts[row + 1]); ++at)
      is_sound &= row_of[at] == row && column_of[at] < columns &&
                  (at == size_t(starts[row]) || column_of[at] > column_of[at - 1]);
  }
  CHECK(is_sound);
  CHECK(generated(1, fmt::format("longest_row({}, {}, {})", rows, each, columns)) == Elements{longest});
  CHECK((longest > each) == (each < columns));
}

TEST_CASE("Inputs: a graph has each edge both ways, and is connected") {
  const Elements starts = generated(201, "edge_start(i, 200, 3)");
  const Elements from = generated(600, "edge_from(i, 200, 3)");
  const Elements to = generated(600, "edge_to(i, 200, 3)");
  std::set<std::pair<double, double>> edges;
  for (size_t i = 0; i < to.size(); ++i) edges.emplace(from[i], to[i]);
  CHECK(edges.size() == 600);
  CHECK(std::ranges::all_of(edges, [&](const auto& it) { return edges.contains({it.second, it.first}); }));
  std::vector<size_t> reached{0};
  for (size_t next = 0; next < reached.size(); ++next) {
    for (auto at = size_t(starts[reached[next]]); at < size_t(starts[reached[next] + 1]); ++at) {
      if (std::ranges::count(reached, size_t(to[at])) == 0) reached.push_back(size_t(to[at]));
    }
  }
  CHECK(reached.size() == 200);
}

}  // namespace warploom::test
