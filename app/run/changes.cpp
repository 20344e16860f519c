#include "app/run/changes.h"

#include <algorithm>

#include "app/run/figures.h"
#include "app/run/sentences.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr double kNotableShare = 0.02;

// Says how each quantity went from A to B, unless it stayed nearly the same.
class Reasons {
 public:
  void add(MessageId words, double before, double after) {
    if (std::abs(after - before) > kNotableShare * std::max(before, after))
      all.push_back({words, {{"before", three_digits(before)}, {"after", three_digits(after)}}});
  }

  // Of a count for each of something, which both sides must have.
  template <typename Counts>
  void add_mean(MessageId words, const Counts& a, const Counts& b, uint64_t Counts::* count, uint64_t Counts::* each) {
    if (a.*each > 0 && b.*each > 0) add(words, double(a.*count) / double(a.*each), double(b.*count) / double(b.*each));
  }

  // Waste comes first, and then the amount of work.
  void add_counters(const analysis::Counters& a, const analysis::Counters& b) {
    using analysis::Counters;
    const auto add_count = [&](MessageId words, uint64_t before, uint64_t after) {
      add(words, double(before), double(after));
    };
    add_mean("changes.load_sectors"_id, a.loads, b.loads, &Totals::sectors, &Totals::global_requests);
    add_mean("changes.store_sectors"_id, a.stores, b.stores, &Totals::sectors, &Totals::global_requests);
    add_mean("changes.wavefronts"_id, a.memory(), b.memory(), &Totals::wavefronts, &Totals::shared_requests);
    add_mean("changes.passes"_id, a.loads, b.loads, &Totals::constant_passes, &Totals::constant_requests);
    add_mean("changes.lanes"_id, a, b, &Counters::thread_instructions, &Counters::warp_instructions);
    add_count("changes.splits"_id, a.divergent_branches, b.divergent_branches);
    add_count("changes.atomics"_id, a.atomics.global_requests + a.atomics.shared_requests,
              b.atomics.global_requests + b.atomics.shared_requests);
    add_count("changes.global"_id, a.loads.global_requests + a.stores.global_requests,
              b.loads.global_requests + b.stores.global_requests);
    add_count("changes.shared"_id, a.loads.shared_requests + a.stores.shared_requests,
              b.loads.shared_requests + b.stores.shared_requests);
    add_count("changes.instructions"_id, a.warp_instructions, b.warp_instructions);
  }

  std::vector<Message> all;
};

// The kind of wait that does most to explain a line's change.
Message describe_waits(const LineChange& line) {
  const auto cycles_of = [](const std::optional<LineFigures>& it, double cycles, int stall) {
    return cycles > 0 ? cycles * double(it->stalls[stall]) / double(it->warp_cycles()) : 0;
  };
  std::array<double, kStallCount> growth{};
  for (int stall = 0; stall < kStallCount; ++stall)
    growth[stall] = cycles_of(line.after, line.cycles_after, stall) - cycles_of(line.before, line.cycles_before, stall);
  const bool grows = line.change() > 0;
  const auto* most = grows ? std::ranges::max_element(growth) : std::ranges::min_element(growth);
  return {grows ? "changes.more_time"_id : "changes.less_time"_id,
          {{"stall", words_for(Stall(most - growth.begin()))}}};
}

// A tile kernel's time is that of the threads beneath it.
const Sides& timed_sides(const Run& run) { return run.tiles() == &run.main && run.beneath ? *run.beneath : run.main; }

std::vector<Message> compare_setups(const Run& a, const Run& b) {
  std::vector<Message> setup;
  const auto add = [&](const Message& what, const std::string& before, const std::string& after) {
    if (before != after)
      setup.push_back({"changes.from_to"_id, {{"what", what}, {"before", before}, {"after", after}}});
  };
  const Side& first = *a.main.simulated;
  const Side& second = *b.main.simulated;
  add("changes.model"_id, a.gpu.name, b.gpu.name);
  add("changes.kernel"_id, first.code->name, second.code->name);
  add("changes.grid"_id, first.trace.shape.grid.to_string(), second.trace.shape.grid.to_string());
  add("changes.block"_id, first.trace.shape.block.to_string(), second.trace.shape.block.to_string());
  const auto value_in = [](const Run& run, const Parameter& it) {
    const Number& value = run.settings.at(it.name);
    return it.names.empty() ? value.to_string() : it.names[value.integer];
  };
  for (const Parameter& it : a.scenario->parameters) {
    const auto other = std::ranges::find(b.scenario->parameters, it.name, &Parameter::name);
    if (other != b.scenario->parameters.end()) add(Message::as_is(it.name), value_in(a, it), value_in(b, *other));
  }
  return setup;
}

Message compare_run_times(const Sides& a, const Sides& b) {
  const Trace& first = a.simulated->trace;
  const Trace& second = b.simulated->trace;
  if (!first.microseconds || !second.microseconds || !first.cycles || !second.cycles) return "changes.not_timed"_id;
  Message simulated(first.is_sampled() || second.is_sampled() ? "changes.sampled"_id : "changes.simulated"_id,
                    {{"speed", compare_speeds(*first.microseconds, *second.microseconds)},
                     {"before", *first.cycles},
                     {"after", *second.cycles}});
  if (!a.measured || !b.measured || !a.measured->trace.cycles || !b.measured->trace.cycles ||
      a.measured->trace.device != b.measured->trace.device)
    return simulated;
  const uint64_t before = *a.measured->trace.cycles;
  const uint64_t after = *b.measured->trace.cycles;
  return sentences({simulated,
                    {"changes.measured"_id,
                     {{"gpu", b.measured->trace.device},
                      {"speed", compare_speeds(double(before), double(after))},
                      {"before", before},
                      {"after", after}}}});
}

std::vector<Message> compare_launches(const Side& a, const Side& b) {
  Reasons reasons;
  if (a.kernel() == nullptr || b.kernel() == nullptr) return {};
  reasons.add_counters(*analysis::counters_of(*a.kernel(), a.trace), *analysis::counters_of(*b.kernel(), b.trace));
  reasons.add("changes.local"_id, a.code->machine.local_bytes, b.code->machine.local_bytes);
  const std::optional<TimingDetail>& first = a.trace.timing;
  const std::optional<TimingDetail>& second = b.trace.timing;
  if (!first || !second) return reasons.all;
  reasons.add("changes.l2"_id, first->l2_bytes, second->l2_bytes);
  reasons.add("changes.dram"_id, first->dram_bytes, second->dram_bytes);
  reasons.add("changes.occupancy"_id, 100 * first->achieved_occupancy, 100 * second->achieved_occupancy);
  if (first->bound == second->bound) return reasons.all;
  reasons.all.push_back({"changes.of_side"_id, {{"side", "A"}, {"words", first->bound}}});
  reasons.all.push_back({"changes.of_side"_id, {{"side", "B"}, {"words", second->bound}}});
  return reasons.all;
}

std::vector<Message> compare_outputs(const Trace& a, const Trace& b) {
  std::vector<Message> outputs;
  for (const BufferSummary& it : a.buffers) {
    const auto other = std::ranges::find(b.buffers, it.name, &BufferSummary::name);
    if (other == b.buffers.end()) {
      outputs.push_back({"changes.no_buffer"_id, {{"name", it.name}}});
    } else if (other->crc32 != it.crc32) {
      outputs.push_back({"changes.buffer"_id, {{"name", it.name}, {"before", it.sum}, {"after", other->sum}}});
    }
  }
  if (a.printed != b.printed) outputs.emplace_back("changes.printed"_id);
  return outputs;
}

}  // namespace

std::vector<LineChange> changes_by_line(const Side& a, const Scenario& of_a, const Side& b, const Scenario& of_b) {
  const auto cycles_a = double(a.trace.cycles.value_or(0));
  const auto cycles_b = double(b.trace.cycles.value_or(0));
  std::vector<LineChange> lines;
  for (LinePair& pair : pair_lines(figures_by_line(a, of_a), figures_by_line(b, of_b))) {
    LineChange& line = lines.emplace_back(std::move(pair));
    const LineFigures before = line.before.value_or(LineFigures());
    const LineFigures after = line.after.value_or(LineFigures());
    Reasons reasons;
    reasons.add_counters(before.counters, after.counters);
    line.reasons = std::move(reasons.all);
    if (cycles_a == 0 || cycles_b == 0) continue;
    line.cycles_before = cycles_a * before.time_share;
    line.cycles_after = cycles_b * after.time_share;
    if (std::abs(line.change()) <= kNotableShare * std::max(cycles_a, cycles_b)) continue;
    line.is_a_cause = !line.reasons.empty();
    line.reasons.push_back(describe_waits(line));
  }
  std::ranges::stable_sort(lines, std::greater(),
                           [](const LineChange& it) { return std::pair(it.is_a_cause, std::abs(it.change())); });
  return lines;
}

void Changes::compare_findings(std::vector<Finding> of_a, const std::vector<Finding>& of_b,
                               const std::function<bool(const Finding&, const Finding&)>& is_same_place) {
  for (const Finding& finding : of_b) {
    const auto old = std::ranges::find_if(of_a, [&](const Finding& it) {
      return it.kind == finding.kind && it.severity == finding.severity && is_same_place(it, finding);
    });
    if (old == of_a.end()) {
      new_findings.push_back(finding);
    } else {
      of_a.erase(old);
    }
  }
  gone_findings = std::move(of_a);
  ends_with_error = has_error(of_b);
}

Changes changes_between(const Run& a, const Run& b) {
  const Side& first = *timed_sides(a).simulated;
  const Side& second = *timed_sides(b).simulated;
  Changes changes{.setup = compare_setups(a, b),
                  .verdict = compare_run_times(timed_sides(a), timed_sides(b)),
                  .reasons = compare_launches(first, second),
                  .before = figures_of(a),
                  .after = figures_of(b),
                  .lines = changes_by_line(first, *a.scenario, second, *b.scenario),
                  .outputs = compare_outputs(a.main.simulated->trace, b.main.simulated->trace)};
  changes.compare_findings(a.findings(), b.findings(), [&](const Finding& old, const Finding& now) {
    const auto pair = std::ranges::find_if(changes.lines, [&](const LineChange& it) {
      return it.before && it.before->file == old.file && it.before->line == old.line;
    });
    // A finding about the whole launch stands at a line that does not run, and goes wherever that does.
    return pair == changes.lines.end() ||
           (pair->after && pair->after->file == now.file && pair->after->line == now.line);
  });
  std::erase_if(changes.lines,
                [](const LineChange& it) { return it.reasons.empty() && it.before->text == it.after->text; });
  return changes;
}

Message compare_speeds(double a, double b) {
  const std::string ratio = three_digits(std::max(a, b) / std::min(a, b));
  if (a == b || ratio == "1") return "changes.as_fast"_id;
  return {b < a ? "changes.faster"_id : "changes.slower"_id, {{"ratio", ratio}}};
}

}  // namespace warploom::app
