#include "sim/launch/clocks.h"

namespace warploom::launch {

ClockSetter::ClockSetter(Orders& orders) : orders_(orders) {
  orders.follows_clocks =
      orders.preparation.clock_use.matters && orders.races.can_run_again && orders.options.timing != Timing::off;
}

// One more run is enough unless the clock steers the kernel. A loop that watches it takes two.
void ClockSetter::settle(std::optional<Attempt>& attempt, const std::function<void()>& run_again) {
  using Agreement = timing::TimelineClock::Agreement;
  constexpr int kRunsForExactness = 3;
  constexpr int kMostRuns = 6;
  for (int runs = 1; orders_.follows_clocks && attempt->first_clock_reader(); ++runs) {
    std::optional<timing::Timeline> found = attempt->timeline();
    if (!found) return;
    agrees_ = attempt->agreement_with(*found) >= (runs < kRunsForExactness ? Agreement::exact : Agreement::close);
    if (agrees_ || runs == kMostRuns) return;
    timeline_ = std::move(*found);
    orders_.earlier_timeline = &timeline_;
    run_again();
  }
}

void ClockSetter::add_note(const Attempt& attempt, Trace& trace) const {
  const std::optional<int> reader = attempt.first_clock_reader();
  if (!reader || !orders_.preparation.clock_use.matters || !trace.ran_to_end || (agrees_ && !trace.is_sampled()))
    return;
  const Message why = orders_.options.timing == Timing::off ? Message("clock.timing_off"_id)
                      : !trace.timing                       ? Message("clock.not_timed"_id)
                      : !orders_.follows_clocks             ? Message("clock.one_run"_id)
                      : !agrees_                            ? Message("clock.unsettled"_id)
                                                            : Message("clock.sampled"_id);
  const Kernel& kernel = orders_.state.kernel;
  trace.findings.push_back({.kind = FindingKind::limit,
                            .severity = Severity::note,
                            .file = kernel.module->file_of(*reader),
                            .line = kernel.instruction(*reader).source.line,
                            .message = why,
                            .instruction = reader});
}

}  // namespace warploom::launch
