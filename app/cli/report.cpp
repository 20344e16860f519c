#include "app/cli/report.h"

#include <algorithm>

#include "app/run/figures.h"
#include "app/run/lines.h"
#include "app/run/sentences.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr size_t kWidth = 100;
constexpr size_t kLabelWidth = 14;
constexpr size_t kMostLines = 12;

// Wraps between words, and indents all but the first line.
std::string wrapped(std::string_view start, std::string_view text, size_t indent) {
  std::string result(start);
  size_t column = result.size();
  for (const std::string_view word : split(text, ' ')) {
    if (column > indent && column + word.size() >= kWidth) {
      result += '\n' + std::string(column = indent, ' ');
    } else if (!result.empty() && result.back() != ' ') {
      result += ' ';
    }
    result += word;
    column += word.size() + 1;
  }
  return result + '\n';
}

std::string row(std::string_view label, std::string_view text) {
  return text.empty() ? "" : wrapped(fmt::format("  {:{}}", label, kLabelWidth), text, kLabelWidth + 2);
}

std::string describe_launch(const Side& side) {
  const LaunchShape& shape = side.trace.shape;
  if (side.code->tiles != nullptr)
    return fmt::format("{}: a tile kernel, grid {}\n", side.code->name, shape.grid.to_string());
  return fmt::format("{}: grid {}, block {} ({} in {})\n", side.code->name, shape.grid.to_string(),
                     shape.block.to_string(), counted(shape.grid.volume() * shape.block.volume(), "thread"),
                     counted(shape.grid.volume() * shape.warps_per_block(), "warp"));
}

std::string describe_counters(const analysis::Counters& it) {
  const auto global = [](const Totals& t) {
    return t.global_requests == 0 ? ""
                                  : fmt::format("{}, {} ({} would do)", counted(t.global_requests, "request"),
                                                counted(t.sectors, "sector"), with_commas(t.ideal_sectors));
  };
  const auto shared = [](const Totals& t) {
    return t.shared_requests == 0 ? ""
                                  : fmt::format("{}, {} ({} would do)", counted(t.shared_requests, "request"),
                                                counted(t.wavefronts, "wavefront"), with_commas(t.ideal_wavefronts));
  };
  return row("instructions", fmt::format("{} by warps, with {:.0f}% of lanes active", with_commas(it.warp_instructions),
                                         100.0 * double(it.thread_instructions) /
                                             double(std::max<uint64_t>(it.warp_instructions, 1) * kWarpSize))) +
         row("branches", fmt::format("{} split a warp, {} only masked lanes off", with_commas(it.divergent_branches),
                                     with_commas(it.predicated_branches))) +
         row("global loads", global(it.loads)) + row("global stores", global(it.stores)) +
         row("atomics", global(it.atomics)) + row("shared loads", shared(it.loads)) +
         row("shared stores", shared(it.stores));
}

std::string describe_side(const char* heading, const Sides& sides, const Side& side) {
  const Trace& trace = side.trace;
  std::string text = fmt::format("\n{} ({})\n", heading, provenance(side).english());
  if (!trace.ran_to_end) text += row("stopped", "by the error below, so these figures are of part of the launch");
  text += row("time", describe_time(sides, side).english());
  if (trace.timing) text += row("", trace.timing->bound.english());
  text += row("probes", describe_probes(trace).english());
  text += row("occupancy", describe_occupancy(trace).english());
  if (trace.threads_per_tile_block)
    text +=
        row("threads", fmt::format("{} for each tile block, chosen by the compiler", *trace.threads_per_tile_block));
  if (side.kernel() != nullptr && !trace.totals.empty())
    text += describe_counters(*analysis::counters_of(*side.kernel(), trace));
  if (const auto& it = trace.tile_traffic) {
    for (const auto& [label, way] : {std::pair("loads", it->loads), std::pair("stores", it->stores)}) {
      text += row(label, fmt::format("{}, {} in {}", counted(way.tiles, "tile"), counted(way.bytes, "byte"),
                                     counted(way.sectors, "sector")));
    }
  }
  for (const BufferSummary& buffer : trace.buffers) {
    text += row(&buffer == trace.buffers.data() ? "buffers" : "",
                fmt::format("{}: sum {:.10g}, CRC-32 {:08x}", buffer.name, buffer.sum, buffer.crc32));
  }
  if (!trace.printed.empty()) text += "  printed\n" + trace.printed + (trace.printed.ends_with('\n') ? "" : "\n");
  return text;
}

std::string describe_sides(const Sides& sides) {
  std::string text = describe_launch(sides.simulated ? *sides.simulated : *sides.measured);
  if (sides.simulated) text += describe_side("Simulated", sides, *sides.simulated);
  if (sides.measured) text += describe_side("Measured", sides, *sides.measured);
  if (const auto comparison = sides.comparison())
    text += "\nSimulated against measured\n" +
            wrapped("  ", comparison->summary().english() + " " + compare_times(sides).english(), 2);
  return text;
}

std::string describe_lines(const Run& run) {
  std::vector<LineFigures> lines =
      run.main.simulated ? figures_by_line(*run.main.simulated, *run.scenario) : std::vector<LineFigures>();
  if (lines.empty()) return "";
  const bool is_cut = lines.size() > kMostLines;
  std::ranges::stable_sort(lines, std::greater(), [](const LineFigures& it) {
    return std::pair(it.time_share, it.counters.warp_instructions);
  });
  lines.resize(std::min(lines.size(), kMostLines));
  std::ranges::sort(lines, {}, [](const LineFigures& it) { return std::pair(it.file, it.line); });
  std::string text = fmt::format(
      "\n{}, simulated (sectors and wavefronts for each request / the ideal)\n  line  time lanes    sectors "
      "wavefronts\n",
      is_cut ? "Costliest lines" : "Lines");
  for (const LineFigures& line : lines) {
    const Totals memory = line.counters.memory();
    text += fmt::format("  {:>4} {:>5} {:>4.0f}% {:>10} {:>10}  {:.58}\n", line.line,
                        run.main.simulated->trace.timing ? fmt::format("{:.0f}%", 100 * line.time_share) : "",
                        100 * line.lane_share(),
                        against_ideal(memory.sectors, memory.ideal_sectors, memory.global_requests),
                        against_ideal(memory.wavefronts, memory.ideal_wavefronts, memory.shared_requests), line.text);
  }
  return text;
}

std::string describe_tiles(const Run& run) {
  std::string text;
  if (run.twin)
    text += "\n" + describe_sides(*run.twin) + "\nThreads against tiles\n" +
            wrapped("  ", describe_agreement(run).english(), 2);
  if (!run.twin_problem.empty()) text += "\n" + wrapped("Tile twin: ", run.twin_problem.english(), 2);
  if (!run.choices.empty()) text += "\nWhat the tile compiler chose\n";
  for (const TileChoice& choice : run.choices)
    text += row(fmt::format("sm_{}", choice.architecture), describe_choice(choice).english());
  if (run.beneath) text += "\nThe threads beneath " + describe_sides(*run.beneath);
  if (!run.beneath_problem.empty())
    text += "\n" + wrapped("The threads beneath the tiles cannot be shown: ", run.beneath_problem.english(), 2);
  return text;
}

}  // namespace

std::string report_on(const Run& run) {
  std::string text = run.scenario->title;
  for (const Parameter& parameter : run.scenario->parameters) {
    if (run.settings.contains(parameter.name))
      text += fmt::format(", {} = {}", parameter.name, run.settings.at(parameter.name).to_string());
  }
  text += "\n" + describe_sides(run.main) + describe_lines(run) + describe_tiles(run);
  text += fmt::format("\nThe {} model is {}.\n", run.gpu.name, run.gpu.standing);
  const std::vector<Finding> findings = run.findings();
  text += findings.empty() ? "\nNo findings.\n" : "\nFindings\n";
  for (const Finding& it : findings) {
    text += fmt::format("  {}:{}: {}: {}{}\n", it.file, it.line, name_of(it.severity), name_of(it.kind),
                        it.count > 1 ? fmt::format(" ({} times)", with_commas(it.count)) : "");
    text += wrapped("    ", it.message.english(), 4);
  }
  return text;
}

}  // namespace warploom::app
