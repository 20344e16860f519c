#include "app/run/lines.h"

#include <numeric>

#include "sim/core/text.h"

namespace warploom::app {

uint64_t LineFigures::warp_cycles() const { return std::accumulate(stalls.begin(), stalls.end(), uint64_t{0}); }

double LineFigures::lane_share() const {
  return double(counters.thread_instructions) / double(counters.warp_instructions * kWarpSize);
}

std::string path_of_source(const Scenario& scenario, std::string_view name) {
  for (const auto& [path, text] : scenario.files) {
    if (path == name || path.ends_with(fmt::format("/{}", name))) return path;
  }
  return {};
}

std::vector<LineFigures> figures_by_line(const Side& side, const Scenario& scenario) {
  if (side.kernel() == nullptr) return {};
  const Kernel& kernel = *side.kernel();
  std::map<ptx::SourceLine, TimingDetail::Stalls> stalls;
  double all = 0;
  kernel.flow.for_each_instruction([&](int i) {
    for (int stall = 0; side.trace.timing && stall < kStallCount; ++stall) {
      stalls[kernel.instruction(i).source][stall] += side.trace.timing->stalls[i][stall];
      all += double(side.trace.timing->stalls[i][stall]);
    }
  });
  std::vector<LineFigures> lines;
  std::vector<std::string_view> text;
  for (const auto& [where, counters] : analysis::counters_by_line(kernel, side.trace)) {
    if (counters.warp_instructions == 0) continue;
    const std::string& file = kernel.module->files.at(where.file);
    if (lines.empty() || lines.back().file != file) {
      const std::string path = path_of_source(scenario, file);
      text = split(path.empty() ? std::string_view() : scenario.files.at(path), '\n');
    }
    LineFigures& line = lines.emplace_back(
        file, where.line, std::string(size_t(where.line - 1) < text.size() ? trimmed(text[where.line - 1]) : ""),
        counters, stalls[where]);
    line.time_share = all > 0 ? double(line.warp_cycles()) / all : 0;
  }
  return lines;
}

}  // namespace warploom::app
