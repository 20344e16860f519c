#include "app/run/sentences.h"

#include <algorithm>

#include "app/run/figures.h"
#include "sim/core/text.h"

namespace warploom::app {

std::string describe_time(const Sides& sides, const Side& side) {
  const Trace& trace = side.trace;
  if (!trace.microseconds) return "";
  const bool is_measured = trace.origin == Trace::Origin::measured;
  std::string text = trace.cycles ? counted(*trace.cycles, "cycle") + ", " : "";
  text += fmt::format("{:.{}f} µs{}", *trace.microseconds, *trace.microseconds < 100 ? 2 : 0,
                      is_measured ? " with the launch itself" : "");
  if (const auto rate = gigabytes_per_second(sides, side))
    text += fmt::format(", {:.{}f} GB/s", *rate, *rate < 100 ? 1 : 0);
  if (trace.timing) text += fmt::format(" (DRAM at {:.0f}% of its peak)", 100 * trace.timing->dram_peak_share);
  if (trace.is_sampled())
    text += fmt::format("; estimated from {} of the {}", with_commas(trace.timing->timed_blocks),
                        counted(trace.shape.grid.volume(), "block"));
  if (side.code->as_written) text += "; compiled as written, so unrepresentative of real use";
  return text;
}

std::string describe_probes(const Trace& trace) {
  if (!trace.measured) return "";
  std::string text = fmt::format(
      "cycles are the median of launches that took {} to {}; reading the clocks changed the elapsed time by {:+.1f}%",
      with_commas(trace.measured->fewest_cycles), with_commas(trace.measured->most_cycles),
      100 * trace.measured->overhead);
  text += fmt::format("; {} of {} traced lane by lane", with_commas(trace.details.size()),
                      counted(trace.shape.grid.volume(), "block"));
  const auto cut = uint64_t(std::ranges::count(trace.details, false, &BlockDetail::complete));
  return cut == 0 ? text : text + fmt::format(", {} only until the record buffer was full", with_commas(cut));
}

std::string describe_occupancy(const Trace& trace) {
  if (!trace.occupancy || !trace.registers_per_thread) return "";
  const Occupancy& it = *trace.occupancy;
  return fmt::format("{} a thread; {} on an SM, limited by {}; {:.0f}% possible{}",
                     counted(*trace.registers_per_thread, "register"), counted(it.blocks_per_sm, "block"),
                     Message(words_for(it.limiter)).english(), 100 * it.possible,
                     trace.timing ? fmt::format(", {:.0f}% achieved", 100 * trace.timing->achieved_occupancy) : "");
}

size_t sms_used(const Trace& trace) {
  std::set<int> sms;
  for (const WarpRun& run : trace.warp_runs) sms.insert(run.sm);
  return sms.size();
}

std::string compare_times(const Sides& sides) {
  const Trace& simulated = sides.simulated->trace;
  const Trace& measured = sides.measured->trace;
  constexpr uint64_t kShortLaunch = 1500;
  if (!simulated.cycles || !measured.cycles) return "";
  std::string cycles = fmt::format("The model's cycles are {:+.1f}% from the GPU's.",
                                   100 * (double(*simulated.cycles) / double(*measured.cycles) - 1));
  if (*measured.cycles < kShortLaunch)
    return cycles +
           " A launch this short varies by hundreds of cycles with where its data lies, and probes miss the time "
           "before a warp's first instruction.";
  if (simulated.is_sampled()) return cycles;
  return fmt::format("{} Blocks ran on {} in the model and {} on the GPU, which chooses freely.", cycles,
                     counted(sms_used(simulated), "SM"), sms_used(measured));
}

std::string describe_agreement(const Run& run) {
  if (run.twin_buffers.empty()) return "The two kernels have no buffer of one name and size to compare.";
  const auto worst = std::ranges::max(run.twin_buffers, {}, [](const TwinBuffer& it) {
    return std::pair(!it.agrees, std::abs(it.tiles_value - it.threads_value));
  });
  if (worst.agrees && worst.tiles_value == worst.threads_value) return "Threads and tiles give the same results.";
  return fmt::format(
      "Threads and tiles {} rtol {:g} and atol {:g}. The worst element is {}[{}]: {:.9g} from threads, {:.9g} from "
      "tiles.",
      worst.agrees ? "agree within" : "disagree by more than", run.scenario->rtol, run.scenario->atol, worst.name,
      worst.worst_index, worst.threads_value, worst.tiles_value);
}

std::string describe_choice(const TileChoice& it) {
  if (!it.problem.empty()) return it.problem;
  return fmt::format("{}, {} each, {} of shared memory, {}TMA, {}tensor cores", counted(it.threads, "thread"),
                     counted(it.registers, "register"), counted(it.shared_bytes, "byte"), it.uses_tma ? "" : "no ",
                     it.uses_tensor_cores ? "" : "no ");
}

std::string against_ideal(uint64_t actual, uint64_t ideal, uint64_t requests) {
  const auto mean = [&](uint64_t total) { return std::round(10 * double(total) / double(requests)) / 10; };
  return requests == 0 ? "" : fmt::format("{:g} / {:g}", mean(actual), mean(ideal));
}

}  // namespace warploom::app
