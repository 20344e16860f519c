#include <algorithm>
#include <numeric>

#include "app/files/exports.h"
#include "app/run/figures.h"
#include "app/run/lines.h"

namespace warploom::app {

std::string csv_text(std::string_view text) {
  const size_t first = text.find_first_not_of(' ');
  std::string cell =
      first != std::string_view::npos && std::string_view("=+-@\t\r").find(text[first]) != std::string_view::npos
          ? "\"'"
          : "\"";
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

std::string to_csv(const Run& run) {
  std::string text = "side,file,line,source,warp_cycles";
  for (const auto& [name, count] : named_counts(analysis::Counters())) text += fmt::format(",{}", name);
  text += '\n';
  for (const auto& side : {run.main.simulated, run.main.measured}) {
    for (const LineFigures& line : side ? figures_by_line(*side, *run.scenario) : std::vector<LineFigures>()) {
      text += fmt::format("{},{},{},{},{}", side == run.main.simulated ? "simulated" : "measured", csv_text(line.file),
                          line.line, csv_text(line.text), side->trace.timing ? std::to_string(line.warp_cycles()) : "");
      for (const auto& [name, count] : named_counts(line.counters)) text += fmt::format(",{}", count);
      text += '\n';
    }
  }
  return text;
}

}  // namespace warploom::app
