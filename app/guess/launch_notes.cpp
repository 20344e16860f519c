#include "app/guess/launch_notes.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "app/guess/names.h"
#include "sim/core/source_text.h"
#include "sim/core/text.h"
#include "sim/source/declarations.h"

namespace warploom::app {
namespace {

constexpr size_t kAbsent = std::string_view::npos;

std::vector<std::string_view> comment_lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (const TextRun& run : runs_of(text)) {
    if (run.kind != TextRun::Kind::comment) continue;
    for (std::string_view line : split(text.substr(run.first, run.end - run.first), '\n')) {
      line.remove_prefix(std::min(line.find_first_not_of("/* \t"), line.size()));
      lines.push_back(line.substr(0, line.find("*/")));
    }
  }
  return lines;
}

// The statement in a line such as "launch with scale<<<4, 64>>>(x, n), for instance".
std::string launch_in(std::string_view line, const std::string& kernel) {
  const size_t open = line.find("<<<");
  const size_t close = line.find(">>>", open);
  if (close == kAbsent) return "";
  size_t first = open;
  while (first > 0 && is_name_letter(line[first - 1])) --first;
  const bool has_arguments = line.substr(close + 3).starts_with('(') && closing_bracket(line, close + 3) != kAbsent;
  return fmt::format("{}{}{};\n", first == open ? kernel : line.substr(first, open - first),
                     line.substr(open, close + 3 - open),
                     has_arguments ? line.substr(close + 3, closing_bracket(line, close + 3) - close - 2) : "()");
}

std::string declaration_in(std::string_view line) {
  const size_t dim3 = line.find("dim3 ");
  const bool is_number = (line.starts_with("int ") || line.starts_with("const int ")) && line.find('=') != kAbsent;
  if (!is_number && (dim3 == kAbsent || line.find_first_of("({=", dim3) == kAbsent)) return "";
  const size_t first = is_number ? 0 : dim3;
  const size_t end = line.find(';') != kAbsent ? line.rfind(';') : line.find_last_of(")}0123456789") + 1;
  return end > first ? std::string(line.substr(first, end - first)) + ";\n" : "";
}

// The sizes before a word, as in "16x16 threads".
std::string count_before(std::string_view word, const std::string& prose) {
  for (size_t at = prose.find(word); at != kAbsent; at = prose.find(word, at + 1)) {
    const std::string_view before = trimmed(std::string_view(prose).substr(0, at));
    std::string sizes(before.substr(before.find_last_not_of("0123456789x") + 1));
    if (sizes.empty() || sizes.starts_with('x') || sizes.ends_with('x')) continue;
    std::ranges::replace(sizes, 'x', ',');
    return "dim3(" + sizes + ")";
  }
  return "";
}

// "blocksPerGrid" and "numBlocks" are grids; "threadsPerBlock", "blockSize" and "dimBlock" are blocks.
bool names_a_grid(const std::string& name) {
  const std::string lower = lower_case(name);
  return !has_one_of(name, "thread") && !lower.starts_with("blocksize") &&
         (lower.find("grid") != kAbsent || has_one_of(name, "blocks"));
}

bool names_a_block(const std::string& name) {
  return !names_a_grid(name) && has_one_of(name, "thread block tpb") && !has_one_of(name, "id idx index");
}

// The first of each that is declared outside any kernel.
std::pair<std::string, std::string> declared_sizes(const std::string& host_code) {
  const source::Syntax syntax(host_code);
  std::pair<std::string, std::string> found;
  for (const bool wants_dim3 : {true, false}) {
    for (const source::Variable& it : source::variables_in(syntax.root())) {
      const std::string_view value = it.value.text();
      const bool is_hosts =
          it.declaration.is({"declaration"}) && value.find("Idx") == kAbsent && value.find("Dim.") == kAbsent;
      const bool is_number = it.type.find("int") != kAbsent && it.declaration.parent().is({"translation_unit"}) &&
                             !it.is("const") && !it.is("constexpr");
      if (!it.value || (wants_dim3 ? it.type != "dim3" : !is_hosts || !is_number)) continue;
      if (found.first.empty() && names_a_grid(it.name)) found.first = it.name;
      if (found.second.empty() && names_a_block(it.name)) found.second = it.name;
    }
  }
  return found;
}

}  // namespace

NotedLaunch noted_launch(std::string_view text, const std::string& kernel, bool reads_words) {
  std::string code = std::string(text) + "\n";
  std::string launches;
  std::string prose;
  for (const std::string_view line : comment_lines_of(text)) {
    code += declaration_in(line);
    launches += launch_in(line, kernel);
    prose += lower_case(line) + "\n";
  }
  if (!launches.empty()) return {code + launches};

  auto [grid, block] = declared_sizes(code);
  const bool tells_of_launch = prose.find("launch") != kAbsent || prose.find("threads per block") != kAbsent ||
                               !count_before("block", prose).empty();
  if (reads_words && tells_of_launch && grid.empty() && block.empty()) {
    grid = count_before("block", prose);
    block = count_before("threads", prose);
    if (block.empty() || (grid.find(',') != kAbsent && prose.find("blocks") == kAbsent)) return {};
  }
  if (grid.empty() && block.empty()) return {};
  return {fmt::format("{}{}<<<{}, {}>>>();\n", code, kernel, grid.empty() ? "1" : grid, block.empty() ? "1" : block),
          !grid.empty(), !block.empty()};
}

}  // namespace warploom::app
