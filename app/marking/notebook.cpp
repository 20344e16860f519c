#include "app/marking/notebook.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "sim/core/error.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

// One string, or one for each line.
std::string text_of_cell(const nlohmann::json& source) {
  if (source.is_string()) return source;
  std::string text;
  for (const nlohmann::json& line : source) text += line.get<std::string>();
  return text;
}

// PyCUDA and CuPy take their kernels in triple quotes. What stands before them is blanked, so lines keep their numbers.
std::string inside_python(const std::string& text) {
  const size_t kernel = text.find("_global__");
  const std::string_view before = std::string_view(text).substr(0, kernel);
  // These are 0 for quotes that are not there.
  const size_t open = std::max(before.rfind(R"(""")") + 1, before.rfind("'''") + 1);
  if (open == 0) return text;
  const size_t first = open + 2;
  return std::string(std::ranges::count(before.substr(0, first), '\n'), '\n') +
         text.substr(first, text.find(text.substr(open - 1, 3), first) - first);
}

// Takes a line such as "%%writefile k.cu" out of a cell. Colab allows comments above it, which go too.
std::string take_magic(std::string& code) {
  size_t lines = 0;
  for (const std::string_view line : split(code, '\n')) {
    std::string words(trimmed(line));
    if (words.starts_with("%%")) {
      code.replace(0, line.data() + line.size() - code.data(), lines, '\n');
      return words;
    }
    if (!words.empty() && !words.starts_with('#')) break;
    ++lines;
  }
  return "";
}

}  // namespace

std::map<std::string, std::string> sources_in_notebook(const std::string& name, const std::string& text) try {
  std::map<std::string, std::string> sources;
  const nlohmann::json notebook = nlohmann::json::parse(text);
  int number = 0;
  for (const nlohmann::json& cell : notebook.at("cells")) {
    ++number;
    if (cell.at("cell_type") != "code") continue;
    std::string code = text_of_cell(cell.at("source"));
    std::erase(code, '\r');
    const std::string magic = take_magic(code);
    if (magic.starts_with("%%writefile ") || magic.starts_with("%%file ")) {
      std::string& file = sources[std::string(split(trimmed(magic), ' ').back())];
      file = magic.find(" -a") != std::string::npos ? fmt::format("{}\n{}", file, code) : code;
    } else if (code.find("_global__") != std::string::npos) {
      sources[fmt::format("cell {:03}.cu", number)] = magic.empty() ? inside_python(code) : code;
    }
  }
  return sources;
} catch (const nlohmann::json::exception&) {
  refuse("roster.bad_notebook"_id, {{"file", name}});
}

}  // namespace warploom::app
