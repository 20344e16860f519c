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
  for (const char* quotes : {"\"\"\"", "'''"}) {
    const size_t open = text.rfind(quotes, kernel);
    if (open == std::string::npos) continue;
    return std::string(std::ranges::count(text.substr(0, open), '\n'), '\n') +
           text.substr(open + 3, text.find(quotes, open + 3) - open - 3);
  }
  return text;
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
    const size_t start = code.find_first_not_of(" \n");
    const bool has_magic = start != std::string::npos && code.compare(start, 2, "%%") == 0;
    const std::string magic = has_magic ? code.substr(start, code.find('\n', start) - start) : "";
    if (has_magic) code.erase(start, magic.size());
    if (magic.starts_with("%%writefile ") || magic.starts_with("%%file ")) {
      std::string& file = sources[std::string(split(trimmed(magic), ' ').back())];
      file = magic.find(" -a") != std::string::npos ? file + '\n' + code : code;
    } else if (code.find("_global__") != std::string::npos) {
      sources[fmt::format("cell {:03}.cu", number)] = has_magic ? code : inside_python(code);
    }
  }
  return sources;
} catch (const nlohmann::json::exception&) {
  refuse("roster.bad_notebook"_id, {{"file", name}});
}

}  // namespace warploom::app
