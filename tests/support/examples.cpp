#include "tests/support/examples.h"

#include "sim/core/text.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

// The page's own line breaks are no part of a message.
std::string on_one_line(std::string text) {
  std::ranges::replace(text, '\n', ' ');
  return std::string(trimmed(text));
}

}  // namespace

Example Example::mended() const {
  Example result = *this;
  std::string before;
  std::string after;
  const auto apply = [&] {
    if (before == after) return;
    std::string& text = result.source.find(before) != std::string::npos ? result.source : result.launch;
    INFO("the cure changes lines that the example lacks: " << before);
    REQUIRE((!before.empty() && text.find(before) != std::string::npos));
    text.replace(text.find(before), before.size(), after);
  };
  for (const std::string_view line : split(cure, '\n')) {
    if (line.starts_with("@@")) {
      apply();
      before = after = "";
      continue;
    }
    const std::string rest = std::string(line.substr(line.empty() ? 0 : 1)) + '\n';
    if (!line.starts_with('+')) before += rest;
    if (!line.starts_with('-')) after += rest;
  }
  apply();
  return result;
}

std::vector<Example> examples_in(const std::string& page) {
  const std::string text = os::read_file(in_tests("../docs") / page, 1 << 20);
  std::vector<Example> examples;
  std::string kind;
  std::string usual_launch;
  std::optional<std::string_view> language;  // of the block that is open
  std::string block;
  const auto keep_block = [&] {
    if (language == "cuda" && !kind.empty()) examples.push_back({kind, block, usual_launch});
    if (language == "toml") (examples.empty() ? usual_launch : examples.back().launch) = block;
    if (language == "text" && !kind.empty()) examples.back().message = on_one_line(block);
    if (language == "diff" && !kind.empty()) examples.back().cure = block;
  };
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with("```")) {
      keep_block();
      language = language ? std::nullopt : std::optional(line.substr(3));
      block.clear();
    } else if (language) {
      block += std::string(line) + '\n';
    } else if (line.starts_with("## ")) {
      kind = line.starts_with("## `") ? line.substr(4, line.find('`', 4) - 4) : "";
    }
  }
  return examples;
}

}  // namespace warploom::test
