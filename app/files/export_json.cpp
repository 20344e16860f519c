#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "app/files/exports.h"
#include "app/run/figures.h"
#include "app/run/lines.h"

namespace warploom::app {
namespace {

using OrderedJson = nlohmann::ordered_json;

constexpr int kFormat = 1;
constexpr std::array<const char*, kStallCount> kStallKeys{"issuing",  "result",  "memory", "shared",
                                                          "constant", "barrier", "pipe",   "not_selected"};

template <typename T>
OrderedJson or_null(const std::optional<T>& value) {
  return value ? OrderedJson(*value) : OrderedJson();
}

std::string dump(const OrderedJson& json, int indent) {
  return json.dump(indent, ' ', false, OrderedJson::error_handler_t::replace) + "\n";
}

OrderedJson describe(const NamedCounts& counts) {
  OrderedJson object = OrderedJson::object();
  for (const auto& [name, count] : counts) object[name] = count;
  return object;
}

OrderedJson describe(const Dim3& size) { return {size.x, size.y, size.z}; }

OrderedJson describe_lines(const Side& side, const Scenario& scenario) {
  OrderedJson lines = OrderedJson::array();
  for (const LineFigures& it : figures_by_line(side, scenario)) {
    OrderedJson line{{"file", it.file},
                     {"line", it.line},
                     {"counters", describe(named_counts(it.counters))},
                     {"warp_cycles", nullptr}};
    for (int stall = 0; side.trace.timing && stall < kStallCount; ++stall)
      line["warp_cycles"][kStallKeys[stall]] = it.stalls[stall];
    lines.push_back(std::move(line));
  }
  return lines;
}

OrderedJson describe(const std::optional<analysis::Roofline>& it) {
  if (!it) return nullptr;
  OrderedJson json{{"flop", it->flop()},
                   {"flop_by_kind", OrderedJson::object()},
                   {"gflop_per_second", it->flop_per_second ? OrderedJson(*it->flop_per_second / 1e9) : OrderedJson()},
                   {"peak_gflop_per_second", it->peak / 1e9},
                   {"l2", nullptr},
                   {"dram", nullptr},
                   {"ceiling_gflop_per_second", nullptr},
                   {"limit", nullptr}};
  for (const auto& [kind, flop] : it->flop_by_kind) json["flop_by_kind"][analysis::name_of(kind)] = flop;
  if (it->levels.empty()) return json;
  for (const analysis::Roofline::Level& level : it->levels) {
    json[level.key] = {{"bytes", level.bytes},
                       {"arithmetic_intensity", or_null(it->intensity(level))},
                       {"peak_gb_per_second", level.bandwidth / 1e9}};
  }
  json["ceiling_gflop_per_second"] = it->ceiling() / 1e9;
  json["limit"] = it->limiting_level() != nullptr ? it->limiting_level()->key : analysis::name_of(it->limiting_kind);
  return json;
}

OrderedJson describe(const Sides& sides, const std::shared_ptr<const Side>& side, const Run& run) {
  if (!side) return nullptr;
  const Trace& trace = side->trace;
  const bool is_measured = trace.origin == Trace::Origin::measured;
  const bool has_counters = side->kernel() != nullptr && !trace.totals.empty();
  OrderedJson json{
      {"device", trace.device},
      {"origin", is_measured          ? (side->is_recorded ? "recorded" : "measured")
                 : trace.is_sampled() ? "sampled"
                                      : "simulated"},
      {"date", is_measured ? OrderedJson(side->date) : OrderedJson()},
      {"compiler", side->code->compiler},
      {"cycles", or_null(trace.cycles)},
      {"probed_cycles", or_null(trace.probed_cycles())},
      {"probed_cycles_range", or_null(range_of_probed_cycles(trace))},
      {"microseconds", or_null(trace.microseconds)},
      {"gb_per_second", or_null(gigabytes_per_second(sides, *side))},
      {"roofline", describe(roofline_of(sides, *side, run.gpu))},
      {"registers_per_thread", or_null(trace.registers_per_thread)},
      {"threads_per_tile_block", or_null(trace.threads_per_tile_block)},
      {"blocks_per_sm", trace.occupancy ? OrderedJson(trace.occupancy->blocks_per_sm) : OrderedJson()},
      {"occupancy", trace.occupancy ? OrderedJson{{"possible", trace.occupancy->possible},
                                                  {"limiter", Message(words_for(trace.occupancy->limiter)).english()}}
                                    : OrderedJson()},
      {"counters",
       has_counters ? describe(named_counts(*analysis::counters_of(*side->kernel(), trace))) : OrderedJson()},
      {"asynchronous", has_counters && trace.origin == Trace::Origin::simulated
                           ? describe(asynchronous_counts(*analysis::counters_of(*side->kernel(), trace)))
                           : OrderedJson()},
      {"tile_traffic", trace.tile_traffic ? describe(named_counts(*trace.tile_traffic)) : OrderedJson()},
      {"timing", nullptr},
      {"probes", nullptr},
      {"buffers", OrderedJson::object()},
      {"printed", trace.printed},
      {"lines", has_counters ? describe_lines(*side, *run.scenario) : OrderedJson()}};
  for (const BufferSummary& buffer : trace.buffers)
    json["buffers"][buffer.name] = {{"crc32", buffer.crc32}, {"sum", buffer.sum}};
  if (const auto& it = trace.timing) {
    json["timing"] = {{"timed_blocks", it->timed_blocks}, {"achieved_occupancy", it->achieved_occupancy},
                      {"l1_bytes", it->l1_bytes},         {"l2_bytes", it->l2_bytes},
                      {"dram_bytes", it->dram_bytes},     {"dram_peak_share", it->dram_peak_share},
                      {"bound", it->bound.english()},     {"is_representative", !side->code->as_written}};
    json["timing"]["replay"] = {{"sass_warp_instructions", it->replay.instructions},
                                {"sass_divergent_branches", it->replay.divergent_branches},
                                {"lost_warps", it->replay.lost_warps}};
  }
  if (const auto& it = trace.measured) {
    json["probes"] = {{"cycles_range", {it->fewest_cycles, it->most_cycles}},
                      {"overhead", it->overhead},
                      {"blocks_in_detail", trace.details.size()},
                      {"blocks_cut_short", std::ranges::count(trace.details, false, &BlockDetail::complete)}};
  }
  return json;
}

OrderedJson describe(const Sides& sides, const Run& run) {
  const Side& either = sides.simulated ? *sides.simulated : *sides.measured;
  OrderedJson json{{"kernel", either.code->name},
                   {"grid", describe(either.trace.shape.grid)},
                   {"block", describe(either.trace.shape.block)},
                   {"simulated", describe(sides, sides.simulated, run)},
                   {"measured", describe(sides, sides.measured, run)},
                   {"comparison", nullptr}};
  if (const auto it = sides.comparison()) {
    json["comparison"] = {{"verdict", name_of(it->verdict())},    {"warps_compared", it->lanes.warps},
                          {"same_paths", !it->lanes.path},        {"same_addresses", !it->lanes.address},
                          {"same_grouping", !it->lanes.grouping}, {"differing_buffers", it->differing_buffers},
                          {"summary", it->summary().english()}};
  }
  return json;
}

OrderedJson describe(const Finding& it) {
  return {{"kind", name_of(it.kind)},
          {"severity", name_of(it.severity)},
          {"file", it.file},
          {"line", it.line},
          {"message", it.message.english()},
          {"block", or_null(it.block)},
          {"thread", or_null(it.thread)},
          {"buffer", or_null(it.buffer)},
          {"index", or_null(it.index)},
          {"count", it.count}};
}

OrderedJson describe_tile_compiler(const Run& run) {
  OrderedJson choices = OrderedJson::array();
  for (const TileChoice& it : run.choices) {
    choices.push_back(!it.problem.empty()
                          ? OrderedJson{{"architecture", it.architecture}, {"problem", it.problem.english()}}
                          : OrderedJson{{"architecture", it.architecture},
                                        {"threads", it.threads},
                                        {"registers", it.registers},
                                        {"shared_bytes", it.shared_bytes},
                                        {"uses_tma", it.uses_tma},
                                        {"uses_tensor_cores", it.uses_tensor_cores}});
  }
  return {{"choices", choices},
          {"threads", run.beneath ? describe(*run.beneath, run) : OrderedJson()},
          {"problem", run.beneath ? OrderedJson() : OrderedJson(run.beneath_problem.english())}};
}

OrderedJson describe(const Number& value) {
  return value.is_real ? OrderedJson(value.real) : OrderedJson(value.integer);
}
OrderedJson describe(const Message& message) { return message.english(); }

template <typename T>
OrderedJson describe_all(const std::vector<T>& items) {
  OrderedJson list = OrderedJson::array();
  for (const T& item : items) list.push_back(describe(item));
  return list;
}

OrderedJson describe(const std::optional<LineFigures>& it, double cycles) {
  if (!it) return nullptr;
  return {{"file", it->file},
          {"line", it->line},
          {"text", it->text},
          {"cycles", cycles},
          {"counters", describe(named_counts(it->counters))}};
}

// One process for each SM and one thread for each warp slot. Times are cycles, shown as microseconds.
void add_warps(const Side& side, const char* name, int first_process, OrderedJson& events) {
  const Trace& trace = side.trace;
  const size_t warps = trace.shape.warps_per_block();
  std::set<int> sms;
  for (size_t i = 0; i < trace.warp_runs.size(); ++i) {
    const WarpRun& run = trace.warp_runs[i];
    const auto add = [&](const std::string& label, uint32_t start, uint32_t end) {
      events.push_back({{"name", label},
                        {"ph", "X"},
                        {"pid", first_process + run.sm},
                        {"tid", run.slot},
                        {"ts", start},
                        {"dur", end - start}});
    };
    sms.insert(run.sm);
    add(fmt::format("block {} warp {}", trace.shape.grid.name_of(i / warps), i % warps), run.start, run.end);
    const WarpDetail* detail = trace.detail_of(i / warps, int(i % warps));
    for (size_t at = 0; detail != nullptr && at < detail->spans.size(); ++at) {
      const Span& span = detail->spans[at];
      add(fmt::format("{}, {}", Message(words_for(span.stall)).english(),
                      side.kernel()->module->place(span.instruction)),
          span.start, span.end);
    }
  }
  for (const int sm : sms) {
    events.push_back({{"name", "process_name"},
                      {"ph", "M"},
                      {"pid", first_process + sm},
                      {"args", {{"name", fmt::format("{} SM {} (1 us = 1 cycle)", name, sm)}}}});
  }
}

}  // namespace

std::string to_json(const Run& run) {
  OrderedJson json{{"format", kFormat}};
  json.update(describe(run.main, run));
  json["params"] = OrderedJson::object();
  for (const auto& [name, value] : run.settings) json["params"][name] = describe(value);
  json["tile"] = run.twin ? describe(*run.twin, run) : OrderedJson();
  if (run.twin) json["tile"]["agrees"] = std::ranges::all_of(run.twin_buffers, &TwinBuffer::agrees);
  for (const TwinBuffer& it : run.twin ? run.twin_buffers : std::vector<TwinBuffer>()) {
    json["tile"]["against_threads"][it.name] = {{"agrees", it.agrees},
                                                {"worst_index", it.worst_index},
                                                {"threads", it.threads_value},
                                                {"tiles", it.tiles_value}};
  }
  json["tile_problem"] = run.twin_problem.empty() ? OrderedJson() : OrderedJson(run.twin_problem.english());
  json["tile_compiler"] = run.choices.empty() ? OrderedJson() : describe_tile_compiler(run);
  json["findings"] = describe_all(run.findings());
  return dump(json, 1);
}

std::string to_json(const Changes& changes, const std::vector<JudgedLimit>& limits) {
  OrderedJson json{{"format", kFormat},
                   {"summary", changes.verdict.english()},
                   {"setup", describe_all(changes.setup)},
                   {"reasons", describe_all(changes.reasons)},
                   {"figures", OrderedJson::object()},
                   {"lines", OrderedJson::array()},
                   {"differing_outputs", describe_all(changes.outputs)},
                   {"new_findings", describe_all(changes.new_findings)},
                   {"gone_findings", describe_all(changes.gone_findings)},
                   {"limits", OrderedJson::array()}};
  Settings either = changes.before;
  either.insert(changes.after.begin(), changes.after.end());
  for (const auto& entry : either) {
    const auto in = [&](const Settings& side) {
      return side.contains(entry.first) ? describe(side.at(entry.first)) : OrderedJson();
    };
    json["figures"][entry.first] = {{"a", in(changes.before)}, {"b", in(changes.after)}};
  }
  for (const LineChange& it : changes.lines) {
    json["lines"].push_back({{"a", describe(it.before, it.cycles_before)},
                             {"b", describe(it.after, it.cycles_after)},
                             {"reasons", describe_all(it.reasons)}});
  }
  for (const JudgedLimit& it : limits)
    json["limits"].push_back({{"figure", it.figure}, {"holds", it.holds}, {"message", it.words.english()}});
  return dump(json, 1);
}

std::string to_perfetto(const Run& run) {
  constexpr int kFirstMeasuredProcess = 100'000;
  OrderedJson events = OrderedJson::array();
  if (run.main.simulated) add_warps(*run.main.simulated, "simulated", 1, events);
  if (run.main.measured) add_warps(*run.main.measured, "measured", kFirstMeasuredProcess, events);
  return dump({{"traceEvents", std::move(events)}}, -1);
}

}  // namespace warploom::app
