#include "sim/launch/attempt.h"

#include <future>

#include "sim/analysis/advice/advice.h"
#include "sim/core/printf.h"

namespace warploom::launch {
namespace {

constexpr uint64_t kInstructionsWorthAThread = 100'000;
constexpr uint64_t kBlocksThatCostAsMuchAsTimingOne = 7;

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

Setback Attempt::run(int host_threads) {
  const LaunchShape& shape = state_.launch.shape;
  if (state_.progress != nullptr) state_.progress->begin("stage.simulating"_id, shape.grid.volume());
  Crew& crew = crews_.emplace_back(orders_, spots_, host_threads > 1, is_in_vain_);
  if (orders_.options.timing != Timing::off && !state_.kernel.code.instructions.empty())
    timer_.emplace(orders_, crew, host_threads > 1 && orders_.preparation.polls.empty());

  // The first block shows how much work there is, and so what to sample and how far to spread it.
  const uint64_t first = orders_.options.first_turn / shape.cluster_size() * shape.cluster_size();
  ran_to_end_ = crew.runner.run(first, first + shape.cluster_size());
  if (timer_) timed_blocks_ = timer_->start();
  if (orders_.options.runs_only_the_sample) {
    ran_to_end_ = ran_to_end_ && crew.runner.run(shape.cluster_size(), timed_blocks_) && crew.runner.finish();
    for (Totals& it : crew.runner.context().totals)
      it.executions = it.executions * shape.grid.volume() / std::max<uint64_t>(timed_blocks_, 1);
    return Setback::none;
  }
  spots_.plan(crew.instructions_so_far(), timed_blocks_);
  const double shares =
      double(crew.instructions_so_far()) * double(shape.grid.volume() - timed_blocks_) / kInstructionsWorthAThread;
  if (crew.runner.context().has_observed_order || is_in_vain_) host_threads = 1;
  if (ran_to_end_)
    ran_to_end_ = run_rest(first + shape.cluster_size(), int(std::clamp<double>(shares, 1, host_threads)));
  return setback();
}

// The first crew has the timed blocks, and is given fewer of the others.
bool Attempt::run_rest(uint64_t first, int host_threads) {
  const uint64_t blocks = state_.launch.shape.grid.volume();
  const uint64_t first_untimed = std::max(first, timed_blocks_);
  const uint64_t timing_work = kBlocksThatCostAsMuchAsTimingOne * timed_blocks_;
  const uint64_t second_share =
      std::max(first_untimed + timing_work, (blocks + timing_work) / host_threads) - timing_work;
  const auto start_of = [&](int share) {
    if (share == host_threads) return blocks;
    const uint64_t turn = second_share + (blocks - second_share) / (host_threads - 1) * (share - 1);
    return round_up(turn, state_.launch.shape.cluster_size());
  };
  const auto run_share = [&](exec::GridRunner& runner, uint64_t from, int share) {
    const bool ran = runner.run(from, start_of(share + 1)) && runner.finish();
    if (!ran && host_threads > 1) is_in_vain_ = true;
    return ran;
  };

  std::vector<std::shared_future<bool>> shares;
  std::promise<bool> own_share;  // if this thread throws, its end lets the others go before they are waited for
  shares.emplace_back(own_share.get_future());
  for (int share = 1; share < host_threads; ++share) {
    exec::GridRunner& runner = crews_.emplace_back(orders_, spots_, true, is_in_vain_).runner;
    runner.context().is_one_of_many = true;
    shares.emplace_back(std::async(std::launch::async, [&, share, before = shares.back()] {
      runner.context().postponed.hold_until([&] { before.get(); });
      const bool ran = run_share(runner, start_of(share), share);
      runner.context().postponed.catch_up();
      return ran;
    }));
  }
  exec::GridRunner& own = crews_.front().runner;
  own.context().is_one_of_many = host_threads > 1;
  const bool sample_ran = own.run(first, first_untimed);
  if (timer_) timer_->sample_has_run();
  own_share.set_value(sample_ran && run_share(own, first_untimed, 0));
  bool ran_to_end = true;
  for (const std::shared_future<bool>& share : shares) ran_to_end &= share.get();
  return ran_to_end;
}

bool Attempt::interfered() {
  std::optional<checks::Footprint>& all = crews_.front().footprint;
  if (!all) return false;
  const bool is_spread = crews_.size() > 1;
  for (Crew& crew : crews_) {
    if (crew.footprint->wrote_unexpectedly() || (is_spread && crew.runner.context().has_kept_a_block)) return true;
    if (&crew == &crews_.front()) continue;
    if (all->conflicts_with(*crew.footprint)) return true;
    all->merge(*crew.footprint);
  }
  // Only the first atomic on unwritten memory finds it so, but each crew would think that it has the first.
  const bool may_count_twice =
      all->has_contributions() &&
      std::ranges::count(findings_of_all().list(), FindingKind::uninitialized, &Finding::kind) > 0;
  const bool stand_apart = all->settle_contributions();
  return is_spread && (!ran_to_end_ || !stand_apart || may_count_twice);
}

Work Attempt::work() {
  Work all{.blocks = state_.launch.shape.grid.volume()};
  for (Crew& crew : crews_) all.add(crew.runner.context());
  return all;
}

Setback Attempt::setback() {
  for (Crew& crew : crews_) {
    if (crew.checker && !ran_to_end_) crew.checker->global_screen.block_ends();
    if (crew.checker && crew.checker->shared_screen.has_doubts()) return Setback::shared_needs_checking;
    if (crew.checker && crew.checker->global_screen.has_doubts()) return Setback::global_needs_checking;
  }
  if (interfered()) return Setback::out_of_order;
  if (!ran_to_end_ || !timer_ || timer_->is_whole() || orders_.spread_sample != nullptr) return Setback::none;
  const Work all = work();
  const bool blocks_stand_alone = !crews_.front().runner.context().has_observed_order;
  if (orders_.may_spread_the_sample && blocks_stand_alone && timer_->is_lopsided(all)) return Setback::lopsided_sample;
  return timer_->stands_for(all) ? Setback::none : Setback::unlike_blocks;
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
  return model() != nullptr ? std::optional(model()->take_timeline()) : std::nullopt;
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
  if (!orders_.options.checks) return;
  for (const auto& [allocation, touched] : crews_.front().footprint->all())
    checks::note_as_written(state_.device.allocation(allocation), touched.written);
}

timing::Demand Attempt::demand_of(const Trace& trace) {
  timing::DemandMeter& all = *crews_.front().demand_meter;
  for (size_t i = 1; i < crews_.size(); ++i) all.merge(*crews_[i].demand_meter);
  timing::Demand demand = all.demand(state_.kernel.flow, trace.totals);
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
  exec::Context& first = crews_.front().runner.context();
  trace.ran_to_end = ran_to_end_;
  // A whole program needs them only to explain something.
  if (orders_.options.journal == nullptr || orders_.options.advises || !trace.findings.empty())
    trace.regions = first.regions.all();
  trace.totals = std::move(first.totals);
  costs::Examples& examples = crews_.front().meter.examples();
  for (Crew& crew : crews_) {
    const exec::Context& context = crew.runner.context();
    if (&context != &first) examples.append(crew.meter.examples());
    for (size_t i = 0; &context != &first && i < trace.totals.size(); ++i) trace.totals[i] += context.totals[i];
    crew.mask_meter.add_to(trace.masked);
    crew.recorder.fill(trace);
    append_printed(trace.printed, context.printed);
    if (crew.checker) {
      crew.checker->unwritten.hand_over();
      crew.checker->races.reports().widen_cures(trace.findings);
    }
    if (crew.journal_keeper) crew.journal_keeper->hand_over();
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
  if (timing::Model* own = model()) {
    (orders_.spread_sample != nullptr ? orders_.spread_sample : own)->fill_in_time(trace);
    own->fill_in_warps(trace);
  }
  if (ran_to_end_ && orders_.options.advises)
    analysis::advise({state_.kernel, state_.launch, state_.gpu, examples,
                      orders_.options.checks ? &*crews_.front().footprint : nullptr},
                     trace);
  rank(trace.findings);
  if (Journal* journal = orders_.options.journal; journal != nullptr && orders_.options.checks)
    journal->touched = crews_.front().footprint->take();
}

}  // namespace warploom::launch
