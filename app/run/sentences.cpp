#include "app/run/sentences.h"

#include <algorithm>

#include "app/run/figures.h"
#include "app/scenario/profiles.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr double kWorthARange = 1.02;

Message phrases(std::initializer_list<Message> parts) { return joined("figures.phrases"_id, parts); }
Message clauses(std::initializer_list<Message> parts) { return joined("text.clauses"_id, parts); }

// Large figures have no decimals.
std::string rounded(double value, int decimals) { return fmt::format("{:.{}f}", value, value < 100 ? decimals : 0); }

// A tiny share keeps its digits, and is not shown as 0.
std::string two_digits(double percent) {
  return fmt::format("{:.{}f}", percent, std::clamp(1 - int(std::floor(std::log10(std::max(percent, 1e-9)))), 0, 9));
}

Message describe_kinds(const analysis::Roofline& roofline) {
  std::vector<Message> kinds;
  for (const auto& [kind, flop] : roofline.flop_by_kind) {
    const Message share("roofline.share"_id, {{"percent", two_digits(100.0 * double(flop) / double(roofline.flop()))},
                                              {"kind", analysis::words_for(kind)}});
    kinds.push_back(roofline.flop_by_kind.size() == 1 ? analysis::words_for(kind) : share);
  }
  return joined("figures.phrases"_id, kinds);
}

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
  if (trace.timing && trace.timing->replay.lost_warps > 0)
    time = clauses({time, {"replay.lost"_id, {{"line", trace.timing->replay.lost_at_line}}}});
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
  if (!simulated.cycles || !measured.measured) return {};
  const auto error_of = [&](uint64_t cycles) { return 100 * (double(cycles) / double(*measured.cycles) - 1); };
  // A trace from an earlier release lacks the probed cycles.
  if (!simulated.as_probed) return {"probed.unlike"_id, {{"percent", error_of(*simulated.cycles)}}};
  const ProbedCycles& model = *simulated.as_probed;
  const Message error("probed.error"_id, {{"model", model.cycles},
                                          {"gpu", *measured.cycles},
                                          {"percent", error_of(model.cycles)},
                                          {"fewest", measured.measured->fewest_cycles},
                                          {"most", measured.measured->most_cycles}});
  const Message sms("figures.sms_used"_id, {{"simulated", sms_used(simulated)}, {"measured", sms_used(measured)}});
  return sentences({error, describe_guesses(*sides.simulated), simulated.is_sampled() ? Message() : sms});
}

Message describe_guesses(const Side& side) {
  const std::optional<ProbedCycles>& model = side.trace.as_probed;
  if (!model) return {};
  const bool has_range = double(model->most) > kWorthARange * double(model->fewest);
  const std::vector<bool>& locks = side.kernel()->flow.loop_locks;
  return sentences(
      {has_range ? Message("probed.placement"_id, {{"fewest", model->fewest}, {"most", model->most}}) : Message(),
       std::ranges::count(locks, true) > 0 ? "probed.lock"_id : Message()});
}

Message describe_roofline(const analysis::Roofline& it, Trace::Origin timed_by) {
  Message work("roofline.work"_id, {{"flop", it.flop()}, {"kinds", describe_kinds(it)}});
  if (!it.flop_per_second) return work;
  return clauses({work,
                  {timed_by == Trace::Origin::measured ? "roofline.measured_rate"_id : "roofline.rate"_id,
                   {{"rate", in_flops(*it.flop_per_second)},
                    {"percent", two_digits(100 * *it.flop_per_second / it.peak)},
                    {"peak", in_flops(it.peak)}}}});
}

Message describe_intensity(const analysis::Roofline& it) {
  if (it.levels.empty()) return {};
  std::vector<Message> parts;
  for (const analysis::Roofline::Level& level : it.levels) {
    const std::optional<double> intensity = it.intensity(level);
    parts.push_back(
        intensity ? Message("roofline.intensity"_id, {{"intensity", three_digits(*intensity)}, {"level", level.name}})
                  : Message("roofline.no_bytes"_id, {{"level", level.name}}));
  }
  return joined("figures.phrases"_id, parts);
}

Message describe_ceiling(const analysis::Roofline& it) {
  if (it.levels.empty() || !it.flop_per_second) return {};
  const analysis::Roofline::Level* level = it.limiting_level();
  const Message under = level != nullptr
                            ? Message("roofline.bandwidth"_id, {{"level", level->name}})
                            : Message("roofline.arithmetic"_id, {{"kind", analysis::words_for(it.limiting_kind)}});
  return {"roofline.ceiling"_id,
          {{"what", under},
           {"ceiling", in_flops(it.ceiling())},
           {"percent", two_digits(100 * *it.flop_per_second / it.ceiling())}}};
}

std::string three_digits(double value) {
  return value < 999.5 ? fmt::format("{:.3g}", value) : with_commas(std::llround(value));
}

std::string in_flops(double per_second) {
  if (per_second >= 1e12) return three_digits(per_second / 1e12) + " TFLOP/s";
  return per_second >= 1e9 ? three_digits(per_second / 1e9) + " GFLOP/s" : three_digits(per_second / 1e6) + " MFLOP/s";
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
