#include "sim/launch/attempt.h"

#include <future>

#include "sim/analysis/advice.h"
#include "sim/core/printf.h"

namespace warploom::exec {
namespace {

constexpr uint64_t kInstructionsWorthAThread = 100'000;

// While blocks run, only the first instruction of each segment is counted.
void spread_over_segments(const ptx::Flow& flow, std::vector<Totals>& totals) {
  for (const ptx::Segment& segment : flow.segments) {
    for (int i = segment.first + 1; i < segment.end; ++i) {
      totals[i].executions = totals[segment.first].executions;
      totals[i].lanes = totals[segment.first].lanes;
    }
  }
}

uint64_t instructions_so_far(const Context& context) {
  uint64_t instructions = 0;
  for (const ptx::Segment& segment : context.state.kernel.flow.segments) {
    instructions += context.totals[segment.first].executions * (segment.end - segment.first);
  }
  return instructions;
}

}  // namespace

GridRunner& Attempt::add_runner(bool is_one_of_many) {
  GridRunner& runner = runners_.emplace_back(state_, uint64_t(state_.gpu.sms) * blocks_per_sm_);
  if (is_one_of_many || state_.options.checks) runner.context().footprint.emplace();
  return runner;
}

void Attempt::start_timing(uint64_t instructions_per_block) {
  const Options& options = state_.options;
  const LaunchShape& shape = state_.launch.shape;
  const uint64_t blocks = shape.grid.volume();
  const timing::Sample sample =
      options.timing == Timing::full
          ? timing::whole_launch(blocks, state_.gpu.sms)
          : timing::choose_sample(blocks, state_.gpu.sms, blocks_per_sm_, instructions_per_block);
  std::map<uint64_t, size_t> spans;
  for (const uint64_t block : options.detailed_blocks)
    spans[block] = 4 * options.events_for(block) / shape.warps_per_block();
  model_.emplace(state_.kernel, state_.gpu,
                 timing::Model::Setup{shape, blocks_per_sm_, sample, uploaded_bytes_, spans});
  timed_blocks_ = sample.blocks;
}

bool Attempt::run(int host_threads) {
  const uint64_t blocks = state_.launch.shape.grid.volume();
  if (state_.options.progress != nullptr) state_.options.progress->begin("stage.simulating"_id, blocks);
  GridRunner& runner = add_runner(host_threads > 1);
  const auto time_block = [&](timing::BlockActivity&& activity) {
    if (!model_) start_timing(instructions_so_far(runner.context()));
    too_long_to_time_ |= !activity.is_whole;
    if (!too_long_to_time_) model_->add(std::move(activity));
  };
  const bool is_timed = state_.options.timing != Timing::off && !state_.kernel.code.instructions.empty();
  if (is_timed) runner.listen(time_block);

  // The first block shows how much work there is, and so what to sample and how far to spread it.
  ran_to_end_ = runner.run(0, 1, is_timed ? 1 : 0);
  const uint64_t work = instructions_so_far(runner.context());
  if (is_timed && !model_) start_timing(work);
  const double shares = double(work) * double(blocks - timed_blocks_) / kInstructionsWorthAThread;
  if (ran_to_end_) ran_to_end_ = run_rest(1, int(std::clamp<double>(shares, 1, host_threads)));
  runner.listen(nullptr);
  return !interfered();
}

// The first runner has the timed blocks as well as its share of the others.
bool Attempt::run_rest(uint64_t first, int host_threads) {
  const uint64_t blocks = state_.launch.shape.grid.volume();
  const uint64_t untimed = blocks - std::max(first, timed_blocks_);
  const auto start_of = [&](int share) {
    return share == host_threads ? blocks : blocks - untimed + untimed / host_threads * share;
  };
  std::vector<std::future<bool>> others;
  for (int share = 1; share < host_threads; ++share) {
    others.push_back(std::async(std::launch::async, [&, share, &runner = add_runner(true)] {
      return runner.run(start_of(share), start_of(share + 1), 0) && runner.finish();
    }));
  }
  bool ran_to_end = runners_.front().run(first, start_of(1), timed_blocks_) && runners_.front().finish();
  for (std::future<bool>& other : others) ran_to_end &= other.get();
  return ran_to_end;
}

bool Attempt::interfered() {
  if (!ran_to_end_ && runners_.size() > 1) return true;
  Context& first = runners_.front().context();
  for (GridRunner& runner : runners_) {
    Context& context = runner.context();
    if (context.wrote_unexpectedly) return true;
    if (&context == &first) continue;
    if (first.footprint->conflicts_with(*context.footprint)) return true;
    first.footprint->merge(*context.footprint);
  }
  return false;
}

void Attempt::fill(Trace& trace) {
  Findings findings;
  const Context& first = runners_.front().context();
  trace.ran_to_end = ran_to_end_;
  trace.regions = first.regions;
  trace.totals.resize(first.totals.size());
  for (GridRunner& runner : runners_) {
    const Context& context = runner.context();
    for (size_t i = 0; i < trace.totals.size(); ++i) trace.totals[i] += context.totals[i];
    for (auto& [block, detail] : runner.details()) trace.details.push_back(std::move(detail));
    append_printed(trace.printed, context.printed);
    findings.append(context.reporter.findings());
    if (Journal* journal = state_.options.journal) {
      journal->uses.resize(context.uses.size());
      for (size_t i = 0; i < context.uses.size(); ++i) journal->uses[i].add(context.uses[i]);
    }
  }
  spread_over_segments(state_.kernel.flow, trace.totals);
  trace.findings = findings.list();
  // A read that loses a race finds nothing written yet. The race is the mistake to name.
  std::erase_if(trace.findings, [&](const Finding& it) {
    return it.kind == FindingKind::uninitialized &&
           findings.find(FindingKind::race, Severity::error, it.file, it.line) != nullptr;
  });
  if (ran_to_end_ && model_ && !too_long_to_time_) model_->finish(trace);
  if (ran_to_end_) analysis::advise(state_.kernel, state_.options.checks ? &*first.footprint : nullptr, trace);
  rank(trace.findings);
}

}  // namespace warploom::exec
