#include "app/run/sentences.h"

#include <algorithm>

#include "app/run/figures.h"
#include "app/scenario/profiles.h"

namespace warploom::app {
namespace {

Message phrases(std::initializer_list<Message> parts) { return joined("figures.phrases"_id, parts); }
Message clauses(std::initializer_list<Message> parts) { return joined("text.clauses"_id, parts); }

// Large figures have no decimals.
std::string rounded(double value, int decimals) { return fmt::format("{:.{}f}", value, value < 100 ? decimals : 0); }

}  // namespace

Message provenance(const Side& side) {
  const Trace& trace = side.trace;
  if (trace.origin != Trace::Origin::measured)
    return side.code->tiles != nullptr ? "origin.interpreted"_id : Message("origin.model"_id, {{"gpu", trace.device}});
  return side.is_recorded ? Message("origin.recorded"_id, {{"gpu", trace.device}, {"date", side.date}})
                          : Message("origin.measured"_id, {{"gpu", trace.device}});
}

Message describe_model(const Profile& gpu) {
  return {"origin.standing"_id, {{"gpu", gpu.name}, {"standing", standing_of(gpu)}}};
}

Message describe_time(const Sides& sides, const Side& side) {
  const Trace& trace = side.trace;
  if (!trace.microseconds) return {};
  const bool is_measured = trace.origin == Trace::Origin::measured;
  const std::optional<double> rate = gigabytes_per_second(sides, side);
  Message time = phrases({trace.cycles ? Message("figures.cycles"_id, {{"cycles", *trace.cycles}}) : Message(),
                          {is_measured ? "figures.time_with_launch"_id : "figures.time"_id,
                           {{"microseconds", rounded(*trace.microseconds, 2)}}},
                          rate ? Message("figures.rate"_id, {{"rate", rounded(*rate, 1)}}) : Message()});
  if (trace.timing) time = {"figures.with_dram"_id, {{"time", time}, {"percent", 100 * trace.timing->dram_peak_share}}};
  if (trace.is_sampled())
    time = clauses(
        {time, {"figures.sampled"_id, {{"timed", trace.timing->timed_blocks}, {"blocks", trace.shape.grid.volume()}}}});
  return side.code->as_written ? clauses({time, "figures.as_written"_id}) : time;
}

Message describe_probes(const Trace& trace) {
  if (!trace.measured) return {};
  const Message probes("figures.probes"_id, {{"fewest", trace.measured->fewest_cycles},
                                             {"most", trace.measured->most_cycles},
                                             {"percent", 100 * trace.measured->overhead},
                                             {"traced", trace.details.size()},
                                             {"blocks", trace.shape.grid.volume()}});
  const auto cut = std::ranges::count(trace.details, false, &BlockDetail::complete);
  return phrases({probes, cut == 0 ? Message() : Message("figures.cut_short"_id, {{"blocks", cut}})});
}

Message describe_occupancy(const Trace& trace) {
  if (!trace.occupancy || !trace.registers_per_thread) return {};
  const Occupancy& it = *trace.occupancy;
  Message possible("figures.occupancy"_id, {{"registers", *trace.registers_per_thread},
                                            {"blocks", it.blocks_per_sm},
                                            {"limiter", words_for(it.limiter)},
                                            {"percent", 100 * it.possible}});
  if (!trace.timing) return possible;
  return phrases({possible, {"figures.achieved"_id, {{"percent", 100 * trace.timing->achieved_occupancy}}}});
}

Message compare_times(const Sides& sides) {
  const Trace& simulated = sides.simulated->trace;
  const Trace& measured = sides.measured->trace;
  constexpr uint64_t kShortLaunch = 1500;
  if (!simulated.cycles || !measured.cycles) return {};
  Message cycles("figures.model_error"_id,
                 {{"percent", 100 * (double(*simulated.cycles) / double(*measured.cycles) - 1)}});
  if (*measured.cycles < kShortLaunch) return sentences({cycles, "figures.short_launch"_id});
  if (simulated.is_sampled()) return cycles;
  return sentences(
      {cycles, {"figures.sms_used"_id, {{"simulated", sms_used(simulated)}, {"measured", sms_used(measured)}}}});
}

Message describe_agreement(const Run& run) {
  if (run.twin_buffers.empty()) return "twin.no_buffers"_id;
  const auto worst = std::ranges::max(run.twin_buffers, {}, [](const TwinBuffer& it) {
    return std::pair(!it.agrees, std::abs(it.tiles_value - it.threads_value));
  });
  if (worst.agrees && worst.tiles_value == worst.threads_value) return "twin.same"_id;
  return sentences({{worst.agrees ? "twin.agrees"_id : "twin.disagrees"_id,
                     {{"rtol", run.scenario->rtol}, {"atol", run.scenario->atol}}},
                    {"twin.worst"_id,
                     {{"buffer", worst.name},
                      {"index", worst.worst_index},
                      {"threads", worst.threads_value},
                      {"tiles", worst.tiles_value}}}});
}

Message describe_choice(const TileChoice& it) {
  if (!it.problem.empty()) return it.problem;
  return phrases(
      {{"twin.choice"_id, {{"threads", it.threads}, {"registers", it.registers}, {"bytes", it.shared_bytes}}},
       it.uses_tma ? "twin.tma"_id : "twin.no_tma"_id,
       it.uses_tensor_cores ? "twin.tensor_cores"_id : "twin.no_tensor_cores"_id});
}

Message describe_kind(const Finding& finding) {
  constexpr std::array kSeverities{"severity.error"_id, "severity.warning"_id, "severity.note"_id};
  const Message kind(kSeverities[size_t(finding.severity)], {{"kind", name_of(finding.kind)}});
  return finding.count > 1 ? Message("severity.repeated"_id, {{"finding", kind}, {"times", finding.count}}) : kind;
}

std::string against_ideal(uint64_t actual, uint64_t ideal, uint64_t requests) {
  const auto mean = [&](uint64_t total) { return std::round(10 * double(total) / double(requests)) / 10; };
  return requests == 0 ? "" : fmt::format("{:g} / {:g}", mean(actual), mean(ideal));
}

}  // namespace warploom::app
