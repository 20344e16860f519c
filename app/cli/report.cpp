#include "app/cli/report.h"

#include <algorithm>

#include "app/run/figures.h"
#include "app/run/guessed.h"
#include "app/run/lines.h"
#include "app/run/sentences.h"
#include "app/terminal/wrapping.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr size_t kLabelWidth = 14;
constexpr size_t kMostLines = 12;

Message describe_launch(const Side& side) {
  const LaunchShape& shape = side.trace.shape;
  if (side.code->tiles != nullptr)
    return {"report.tile_launch"_id, {{"kernel", side.code->name}, {"grid", shape.grid.to_string()}}};
  return {"report.launch"_id,
          {{"kernel", side.code->name},
           {"grid", shape.grid.to_string()},
           {"block", shape.block.to_string()},
           {"threads", shape.grid.volume() * shape.block.volume()},
           {"warps", shape.grid.volume() * shape.warps_per_block()}}};
}

Message describe_global(const Totals& it) {
  if (it.global_requests == 0) return {};
  return {"report.global"_id, {{"requests", it.global_requests}, {"sectors", it.sectors}, {"ideal", it.ideal_sectors}}};
}

Message describe_shared(const Totals& it) {
  if (it.shared_requests == 0) return {};
  return {"report.shared"_id,
          {{"requests", it.shared_requests}, {"wavefronts", it.wavefronts}, {"ideal", it.ideal_wavefronts}}};
}

Message describe_traffic(const TileTraffic::Way& it) {
  return {"report.tile_traffic"_id, {{"tiles", it.tiles}, {"bytes", it.bytes}, {"sectors", it.sectors}}};
}

class Report {
 public:
  Report(const Run& run, Language language) : run_(run), language_(language) {
    add_title();
    text_ += say(launch_of(run.main)) + '\n';
    if (const std::vector<std::string> guesses = guesses_in(run.scenario->main.at(run.settings)); !guesses.empty())
      add_paragraph({"guess.still_guessed"_id, {{"names", listed(guesses)}}}, 0);
    add_sides(run.main);
    add_lines();
    add_tiles();
    add_heading(describe_model(run.gpu));
    add_findings();
  }

  const std::string& text() const { return text_; }

 private:
  static Message launch_of(const Sides& sides) {
    return describe_launch(sides.simulated ? *sides.simulated : *sides.measured);
  }

  std::string say(const Message& message) const { return message.in(catalogue_of(language_)); }

  void add_heading(const Message& heading) { text_ += '\n' + say(heading) + '\n'; }
  void add_paragraph(const Message& words, size_t indent) {
    text_ += wrapped(std::string(indent, ' '), say(words), indent);
  }
  void add_problem(MessageId kind, const Message& problem) {
    if (!problem.empty()) text_ += '\n' + wrapped("", say({kind, {{"problem", problem}}}), 2);
  }
  void add_row(const Message& label, const Message& words) {
    if (!words.empty()) text_ += wrapped(fmt::format("  {:{}}", say(label), kLabelWidth), say(words), kLabelWidth + 2);
  }

  void add_title() {
    Message title = Message::as_is(run_.scenario->titles.in(language_));
    for (const Parameter& it : run_.scenario->parameters) {
      if (run_.settings.contains(it.name))
        title = {"report.with_setting"_id,
                 {{"title", say(title)}, {"name", it.name}, {"value", run_.settings.at(it.name).to_string()}}};
    }
    text_ += say(title) + '\n';
  }

  void add_counters(const analysis::Counters& it) {
    const double active =
        100.0 * double(it.thread_instructions) / double(std::max<uint64_t>(it.warp_instructions, 1) * kWarpSize);
    add_row("row.instructions"_id, {"report.instructions"_id, {{"count", it.warp_instructions}, {"percent", active}}});
    add_row("row.branches"_id,
            {"report.branches"_id, {{"split", it.divergent_branches}, {"masked", it.predicated_branches}}});
    add_row("row.global_loads"_id, describe_global(it.loads));
    add_row("row.global_stores"_id, describe_global(it.stores));
    add_row("row.atomics"_id, describe_global(it.atomics));
    add_row("row.shared_loads"_id, describe_shared(it.loads));
    add_row("row.shared_stores"_id, describe_shared(it.stores));
    add_row("row.bulk_copies"_id, describe_global(it.asynchronous));
    add_row("row.async_shared"_id, describe_shared(it.asynchronous));
  }

  void add_results(const Trace& trace) {
    for (const BufferSummary& it : trace.buffers) {
      add_row(&it == trace.buffers.data() ? "row.buffers"_id : Message(),
              {"report.buffer"_id, {{"name", it.name}, {"sum", it.sum}, {"crc", it.crc32}}});
    }
    if (!trace.printed.empty())
      text_ +=
          fmt::format("  {}\n{}{}", say("row.printed"_id), trace.printed, trace.printed.ends_with('\n') ? "" : "\n");
  }

  void add_roofline(const Sides& sides, const Side& side) {
    const std::optional<analysis::Roofline> roofline = roofline_of(sides, side, run_.gpu);
    if (!roofline) return;
    add_row("row.arithmetic"_id, describe_roofline(*roofline, side.trace.origin));
    if (&side != sides.simulated.get()) return;
    add_row("row.intensity"_id, describe_intensity(*roofline));
    add_row("row.roofline"_id, describe_ceiling(*roofline));
  }

  void add_side(MessageId heading, const Sides& sides, const Side& side) {
    const Trace& trace = side.trace;
    add_heading({heading, {{"origin", provenance(side)}}});
    if (!trace.ran_to_end) add_row("row.stopped"_id, "report.stopped"_id);
    add_row("row.time"_id, describe_time(sides, side));
    if (trace.timing) add_row({}, trace.timing->bound);
    add_roofline(sides, side);
    add_row("row.probes"_id, describe_probes(trace));
    add_row("row.occupancy"_id, describe_occupancy(trace));
    if (trace.threads_per_tile_block)
      add_row("row.threads"_id, {"report.tile_threads"_id, {{"threads", *trace.threads_per_tile_block}}});
    if (side.kernel() != nullptr && !trace.totals.empty()) add_counters(*analysis::counters_of(*side.kernel(), trace));
    if (trace.tile_traffic) {
      add_row("row.loads"_id, describe_traffic(trace.tile_traffic->loads));
      add_row("row.stores"_id, describe_traffic(trace.tile_traffic->stores));
    }
    add_results(trace);
  }

  void add_sides(const Sides& sides) {
    if (sides.simulated) add_side("report.simulated"_id, sides, *sides.simulated);
    if (sides.measured) add_side("report.measured"_id, sides, *sides.measured);
    if (const auto comparison = sides.comparison()) {
      add_heading("report.against_measured"_id);
      add_paragraph(sentences({comparison->summary(), compare_times(sides)}), 2);
    }
  }

  void add_lines() {
    if (!run_.main.simulated) return;
    std::vector<LineFigures> lines = figures_by_line(*run_.main.simulated, *run_.scenario);
    if (lines.empty()) return;
    add_heading(lines.size() > kMostLines ? "report.costliest_lines"_id : "report.lines"_id);
    std::ranges::stable_sort(lines, std::greater(), [](const LineFigures& it) {
      return std::pair(it.time_share, it.counters.warp_instructions);
    });
    lines.resize(std::min(lines.size(), kMostLines));
    std::ranges::sort(lines, {}, [](const LineFigures& it) { return std::pair(it.file, it.line); });
    const auto columns = [](const auto&... cells) {
      return fmt::format("  {:>4} {:>5} {:>5} {:>10} {:>10}", cells...);
    };
    const auto percent = [](double share) { return fmt::format("{:.0f}%", 100 * share); };
    text_ += columns(say("column.line"_id), say("column.time"_id), say("column.lanes"_id), say("column.sectors"_id),
                     say("column.wavefronts"_id)) +
             '\n';
    for (const LineFigures& line : lines) {
      const Totals memory = line.counters.memory();
      text_ += columns(line.line, run_.main.simulated->trace.timing ? percent(line.time_share) : "",
                       percent(line.lane_share()),
                       against_ideal(memory.sectors, memory.ideal_sectors, memory.global_requests),
                       against_ideal(memory.wavefronts, memory.ideal_wavefronts, memory.shared_requests));
      text_ += fmt::format("  {:.58}\n", line.text);
    }
  }

  void add_tiles() {
    if (run_.twin) {
      add_heading(launch_of(*run_.twin));
      add_sides(*run_.twin);
      add_heading("report.against_tiles"_id);
      add_paragraph(describe_agreement(run_), 2);
    }
    add_problem("report.no_twin"_id, run_.twin_problem);
    if (!run_.choices.empty()) add_heading("report.choices"_id);
    for (const TileChoice& choice : run_.choices)
      add_row({"row.architecture"_id, {{"number", choice.architecture}}}, describe_choice(choice));
    if (run_.beneath) {
      add_heading({"report.beneath"_id, {{"launch", launch_of(*run_.beneath)}}});
      add_sides(*run_.beneath);
    }
    add_problem("report.nothing_beneath"_id, run_.beneath_problem);
  }

  void add_findings() {
    const std::vector<Finding> findings = run_.findings();
    add_heading(findings.empty() ? "report.no_findings"_id : "report.findings"_id);
    for (const Finding& it : findings) {
      const Message placed("text.at_line"_id, {{"file", it.file}, {"line", it.line}, {"problem", describe_kind(it)}});
      text_ += "  " + say(it.kind == FindingKind::wrong_output ? describe_kind(it) : placed) + '\n';
      add_paragraph(it.message, 4);
    }
  }

  const Run& run_;
  Language language_;
  std::string text_;
};

}  // namespace

std::string report_on(const Run& run, Language language) { return Report(run, language).text(); }

}  // namespace warploom::app
