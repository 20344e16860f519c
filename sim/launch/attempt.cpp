#include "sim/launch/attempt.h"

#include <future>

#include "sim/analysis/advice/advice.h"
#include "sim/core/printf.h"

namespace warploom::launch {
namespace {

constexpr uint64_t kInstructionsWorthAThread = 100'000;
// A sample cannot say when and where the other blocks ran.
constexpr uint64_t kInstructionsTimedForClocks = 10'000'000;

// While blocks run, only the first instruction of each segment is counted.
void spread_over_segments(const ptx::Flow& flow, std::vector<Totals>& totals) {
  for (const ptx::Segment& segment : flow.segments) {
    for (int i = segment.first + 1; i < segment.end; ++i) {
      totals[i].executions = totals[segment.first].executions;
      totals[i].lanes = totals[segment.first].lanes;
    }
  }
}

}  // namespace

uint64_t Attempt::instructions_so_far() {
  const std::vector<Totals>& totals = crews_.front().runner.context().totals;
  uint64_t instructions = 0;
  for (const ptx::Segment& segment : state_.kernel.flow.segments)
    instructions += totals[segment.first].executions * (segment.end - segment.first);
  return instructions;
}

void Attempt::start_timing() {
  const LaunchShape& shape = state_.launch.shape;
  const int resident = timing::blocks_on_an_sm(shape, orders_.occupancy.blocks_per_sm);
  const bool is_worth_all = orders_.follows_clocks && instructions_so_far() / shape.cluster_size() <=
                                                          kInstructionsTimedForClocks / shape.grid.volume();
  const timing::Sample sample = orders_.options.timing == Timing::full || is_worth_all
                                    ? timing::whole_launch(shape, state_.gpu)
                                    : timing::choose_sample(shape, state_.gpu, resident, instructions_so_far());
  std::map<uint64_t, size_t> spans;
  for (const auto& [block, events] : orders_.rooms) spans[block] = 4 * events / shape.warps_per_block();
  model_.emplace(
      state_.kernel, state_.gpu,
      timing::Model::Setup{shape, resident, sample, orders_.uploaded_bytes, spans, orders_.occupancy.carved_out_bytes});
  if (orders_.follows_clocks) model_->keep_timeline();
  listener_->time_blocks_before(timed_blocks_ = sample.blocks);
}

void Attempt::time_block(timing::BlockActivity&& activity) {
  if (!model_) start_timing();
  too_long_to_time_ |= !activity.is_whole;
  if (!too_long_to_time_) model_->add(std::move(activity));
}

bool Attempt::run(int host_threads) {
  const LaunchShape& shape = state_.launch.shape;
  if (state_.progress != nullptr) state_.progress->begin("stage.simulating"_id, shape.grid.volume());
  exec::GridRunner& runner = crews_.emplace_back(orders_, spots_, host_threads > 1).runner;
  if (orders_.options.timing != Timing::off && !state_.kernel.code.instructions.empty()) {
    runner.context().observers.add(
        listener_.emplace(state_.kernel, shape, crews_.front().meter,
                          [this](timing::BlockActivity&& activity) { time_block(std::move(activity)); }));
    crews_.front().listener = &*listener_;
  }

  // The first block shows how much work there is, and so what to sample and how far to spread it.
  const uint64_t first = orders_.options.first_turn / shape.cluster_size() * shape.cluster_size();
  ran_to_end_ = runner.run(first, first + shape.cluster_size());
  if (listener_ && !model_) start_timing();
  spots_.plan(instructions_so_far(), timed_blocks_);
  const double shares =
      double(instructions_so_far()) * double(shape.grid.volume() - timed_blocks_) / kInstructionsWorthAThread;
  if (ran_to_end_)
    ran_to_end_ = run_rest(first + shape.cluster_size(), int(std::clamp<double>(shares, 1, host_threads)));
  return !interfered();
}

// The first crew has the timed blocks as well as its share of the others.
bool Attempt::run_rest(uint64_t first, int host_threads) {
  const uint64_t blocks = state_.launch.shape.grid.volume();
  const uint64_t untimed = blocks - std::max(first, timed_blocks_);
  const auto start_of = [&](int share) {
    const uint64_t turn = share == host_threads ? blocks : blocks - untimed + untimed / host_threads * share;
    return round_up(turn, state_.launch.shape.cluster_size());
  };
  std::vector<std::future<bool>> others;
  for (int share = 1; share < host_threads; ++share) {
    others.push_back(
        std::async(std::launch::async, [&, share, &runner = crews_.emplace_back(orders_, spots_, true).runner] {
          return runner.run(start_of(share), start_of(share + 1)) && runner.finish();
        }));
  }
  exec::GridRunner& own = crews_.front().runner;
  bool ran_to_end = own.run(first, start_of(1)) && own.finish();
  for (std::future<bool>& other : others) ran_to_end &= other.get();
  return ran_to_end;
}

bool Attempt::interfered() {
  if (!ran_to_end_ && crews_.size() > 1) return true;
  std::optional<checks::Footprint>& all = crews_.front().footprint;
  for (const Crew& crew : crews_) {
    if (crew.footprint && crew.footprint->wrote_unexpectedly()) return true;
    if (&crew == &crews_.front()) continue;
    if (all->conflicts_with(*crew.footprint)) return true;
    all->merge(*crew.footprint);
  }
  return false;
}

Findings Attempt::findings_of_all() {
  Findings findings;
  for (Crew& crew : crews_) findings.append(crew.runner.context().reporter.findings());
  for (const Crew& crew : crews_) {
    if (crew.checker) crew.checker->watch.doubts.add_counts(findings);
  }
  return findings;
}

checks::Foresight Attempt::open_races() {
  Findings findings = findings_of_all();
  checks::Foresight open;
  for (const Crew& crew : crews_) {
    if (crew.checker) open.take_open(crew.checker->races.reports().late_writes(), state_.kernel, findings);
  }
  return open;
}

std::optional<timing::Timeline> Attempt::timeline() {
  return ran_to_end_ && model_ && !too_long_to_time_ ? std::optional(model_->take_timeline()) : std::nullopt;
}

// The first crew has all the timed blocks.
timing::TimelineClock::Agreement Attempt::agreement_with(const timing::Timeline& timeline) const {
  return crews_.front().clock->agreement_with(timeline);
}

std::optional<int> Attempt::first_clock_reader() const {
  for (const Crew& crew : crews_) {
    if (crew.clock && crew.clock->first_reader()) return crew.clock->first_reader();
  }
  return std::nullopt;
}

void Attempt::make_up_for_blocks_left_out(Trace& trace) {
  std::vector<uint64_t> counted(state_.kernel.flow.segments.size());
  for (const Crew& crew : crews_) std::ranges::transform(counted, crew.tally->executions, counted.begin(), std::plus());
  scale_up(state_.kernel.flow, counted, trace.totals);
  trace.findings.push_back(spots_.note());
  for (size_t i = 0; orders_.options.checks && i < state_.device.allocations().size(); ++i)
    checks::note_as_written(state_.device.allocation(i), crews_.front().footprint->of(i).written);
}

timing::Demand Attempt::demand_of(const Trace& trace) {
  timing::DemandMeter& all = *crews_.front().demand_meter;
  for (size_t i = 1; i < crews_.size(); ++i) all.merge(*crews_[i].demand_meter);
  timing::Demand demand = all.demand(trace.totals);
  demand.is_of_a_sample = spots_.leaves_blocks_out();
  const uint64_t on_an_sm = divide_up(trace.shape.grid.volume(), state_.gpu.sms);
  demand.measures[timing::Demand::bytes_in_use] = double(orders_.uploaded_bytes.value_or(0));
  demand.measures[timing::Demand::blocks_on_an_sm] = double(on_an_sm);
  demand.measures[timing::Demand::waves] = double(divide_up(on_an_sm, orders_.occupancy.blocks_per_sm));
  return demand;
}

void Attempt::fill(Trace& trace) {
  Findings findings = findings_of_all();
  trace.findings = findings.list();
  const exec::Context& first = crews_.front().runner.context();
  trace.ran_to_end = ran_to_end_;
  trace.regions = first.regions;
  trace.totals.resize(first.totals.size());
  costs::Examples examples(trace.totals.size());
  for (Crew& crew : crews_) {
    examples.append(crew.meter.examples());
    const exec::Context& context = crew.runner.context();
    for (size_t i = 0; i < trace.totals.size(); ++i) trace.totals[i] += context.totals[i];
    crew.mask_meter.add_to(trace.masked);
    crew.recorder.fill(trace);
    append_printed(trace.printed, context.printed);
    if (crew.checker) {
      crew.checker->unwritten.hand_over();
      crew.checker->races.reports().widen_cures(trace.findings);
    }
    if (crew.journal_keeper) crew.journal_keeper->hand_over(state_.device.allocations().size());
  }
  std::ranges::sort(trace.details, {}, &BlockDetail::block);
  spread_over_segments(state_.kernel.flow, trace.totals);
  if (spots_.leaves_blocks_out()) make_up_for_blocks_left_out(trace);
  if (orders_.options.demand != nullptr) *orders_.options.demand = demand_of(trace);
  // A read that loses a race finds nothing written yet. The race is the mistake to name.
  std::erase_if(trace.findings, [&](const Finding& it) {
    return it.kind == FindingKind::uninitialized &&
           findings.find(FindingKind::race, Severity::error, it.file, it.line) != nullptr;
  });
  if (ran_to_end_ && model_ && !too_long_to_time_) model_->finish(trace);
  if (ran_to_end_ && orders_.options.advises)
    analysis::advise({state_.kernel, state_.launch, state_.gpu, examples,
                      orders_.options.checks ? &*crews_.front().footprint : nullptr},
                     trace);
  rank(trace.findings);
  if (Journal* journal = orders_.options.journal; journal != nullptr && orders_.options.checks)
    journal->touched = crews_.front().footprint->take();
}

}  // namespace warploom::launch
