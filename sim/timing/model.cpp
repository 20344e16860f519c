#include "sim/timing/model.h"

#include <cmath>
#include <numeric>

#include "sim/core/give_way.h"
#include "sim/timing/verdict.h"

namespace warploom::timing {
namespace {

constexpr Cycle kTurn = 64;
constexpr uint64_t kMostWarpRuns = 1 << 18;

double share_of(const Profile& gpu, const Model::Setup& setup) {
  return setup.sample.sms /
         double(std::min<uint64_t>(usable_sms(gpu, setup.shape.cluster_size()), setup.shape.grid.volume()));
}

}  // namespace

Model::Model(const Kernel& kernel, const Profile& gpu, const Device& device, Navigator& navigator, Setup setup)
    : kernel_(kernel),
      gpu_(gpu),
      setup_(std::move(setup)),
      steps_(kernel, gpu),
      navigator_(navigator),
      memory_(gpu, device, setup_.uploaded_bytes, setup_.sample.sms, share_of(gpu, setup_)),
      stalls_(kernel.module->instructions.size()),
      chip_{gpu,
            steps_,
            memory_,
            stalls_,
            std::max(gpu.l1_bytes - setup_.carved_out_bytes, 0),
            share_of(gpu, setup_),
            [this](Sm& sm, const TimedBlock& block) { on_block_end(sm, block); }},
      dispatcher_(setup_.sample.sms, setup_.shape.cluster_size()),
      last_routes_(setup_.shape.warps_per_block()) {
  for (int number = 0; number < setup_.sample.sms; ++number) sms_.emplace_back(number, chip_);
  const uint64_t warps = setup_.shape.warps_per_block();
  runs_.resize(std::min(setup_.sample.blocks, kMostWarpRuns / warps) * warps);
}

void Model::add(BlockActivity&& activity) {
  auto block = std::make_unique<TimedBlock>(activity.block);
  block->gates = std::move(activity.gates);
  block->warps.reserve(activity.warps.size());
  for (size_t number = 0; number < activity.warps.size(); ++number) {
    WarpActivity& warp = activity.warps[number];
    for (const Visit& visit : warp.visits) block->work += visit.is_detour() ? 0 : work_in(visit.segment);
    // Most warps go the same way as their like in the last block.
    auto& [visits, route] = last_routes_[number];
    if (!route || visits != warp.visits) {
      route = std::make_shared<const Itinerary>(navigator_.follow(warp.visits));
      visits = std::move(warp.visits);
    }
    count(*route);
    block->warps.emplace_back(std::move(warp), route, steps_);
  }
  if (setup_.logged_blocks.contains(block->number)) {
    std::vector<WarpLog>& logs = logs_[block->number] =
        std::vector(block->warps.size(), WarpLog{.room = setup_.logged_blocks[block->number]});
    for (size_t number = 0; number < logs.size(); ++number) block->warps[number].log = &logs[number];
  }
  waiting_.push_back(std::move(block));
  if (waiting_.size() % setup_.shape.cluster_size() != 0) return;

  const uint64_t wave = sms_.size() * setup_.blocks_per_sm;
  if (dispatched_ < wave) start_cluster({int(dispatched_ % sms_.size()), dispatcher_.deal(dispatch_cycles())});
  run_while_waiting(wave);
}

void Model::count(const Itinerary& route) {
  replay_.instructions += route.instructions;
  replay_.divergent_branches += route.divergent_branches;
  if (route.lost_at && replay_.lost_warps++ == 0)
    replay_.lost_at_line = kernel_.instruction(*route.lost_at).source.line;
}

Replay Model::scaled_up(Replay replay, const Trace& trace) const {
  if (block_ends_.size() == setup_.shape.grid.volume()) return replay;
  const double instructions = work_of(trace);
  for (uint64_t* figure : {&replay.instructions, &replay.divergent_branches})
    *figure = std::llround(double(*figure) * instructions / work_done_.back());
  return replay;
}

double Model::dispatch_cycles() const {
  const bool is_ready = dispatched_ < sms_.size() * std::min(setup_.blocks_per_sm, gpu_.blocks_ready_per_sm);
  return setup_.shape.cluster_size() * (is_ready ? gpu_.first_dispatch_cycles : gpu_.block_dispatch_cycles) /
         share_of(gpu_, setup_);
}

void Model::start_cluster(Dispatcher::Order order) {
  for (int rank = 0; rank < setup_.shape.cluster_size(); ++rank, ++dispatched_) {
    sms_[order.first_sm + rank].admit(std::move(waiting_.front()), order.arrival);
    waiting_.pop_front();
  }
}

void Model::on_block_end(Sm& sm, const TimedBlock& block) {
  for (size_t number = 0; number < block.warps.size(); ++number) {
    const WarpRun& run = block.warps[number].run;
    warp_cycles_ += run.end - run.start;
    if (const size_t at = block.number * block.warps.size() + number; at < runs_.size()) runs_[at] = run;
    if (timeline_) timeline_->blocks[block.number].push_back({run.sm, run.slot, block.warps[number].readings});
  }
  block_ends_.push_back(block.end);
  work_done_.push_back(double(block.work) + (work_done_.empty() ? 0 : work_done_.back()));
  dispatcher_.add_room(sm.number(), block.end + Cycle(gpu_.retire_latency));
}

void Model::run_to_end() {
  run_while_waiting(0);
  for (Sm& sm : sms_) sm.load_store_unit().port().settle(double(now_));
}

// Blocks must be at hand when an SM asks for one, so time passes only while more than `blocks` wait.
void Model::run_while_waiting(size_t blocks) {
  while (waiting_.size() > blocks || blocks == 0) {
    give_way();
    Cycle next = waiting_.empty() ? kNever : dispatcher_.next();
    for (const Sm& sm : sms_) next = std::min(next, sm.next_issue());
    if (next == kNever && !end_a_hopeless_wait()) return;
    if (next == kNever) continue;
    memory_.begin_turn(now_ = next);
    while (!waiting_.empty() && dispatcher_.next() < now_ + kTurn) start_cluster(dispatcher_.send(dispatch_cycles()));
    // No SM is always first in the queues.
    const size_t first = now_ / kTurn * 37 % sms_.size();
    for (size_t i = 0; i < sms_.size(); ++i) sms_[(first + i) % sms_.size()].run_until(now_ + kTurn);
  }
}

// A sample has room for fewer blocks than the GPU, so all of them may be waiting for one that has not started.
bool Model::end_a_hopeless_wait() {
  Gate* oldest = nullptr;
  uint64_t number = UINT64_MAX;
  for (const Sm& sm : sms_) {
    for (const std::unique_ptr<TimedBlock>& block : sm.blocks()) {
      for (const TimedWarp& warp : block->warps) {
        if (warp.agenda.gate == nullptr || block->number >= number) continue;
        oldest = warp.agenda.gate;
        number = block->number;
      }
    }
  }
  if (oldest != nullptr) Waits::force_open(*oldest, now_);
  return oldest != nullptr;
}

int Model::work_in(int segment) const {
  const ptx::Segment& code = kernel_.flow.segments[segment];
  return steps_.duties.polls().is_in_waiting_loop(segment) ? 0 : code.end - code.first;
}

double Model::work_of(const Trace& trace) const {
  double instructions = 0;
  for (int segment = 0; segment < int(kernel_.flow.segments.size()); ++segment)
    instructions += double(trace.totals[kernel_.flow.segments[segment].first].executions) * work_in(segment);
  return instructions;
}

// From the middle of the sample, where the GPU is neither filling nor draining.
double Model::cycles_per_wave() const {
  const size_t wave = sms_.size() * setup_.blocks_per_sm;
  const size_t waves = block_ends_.size() / wave;
  if (waves < 3) return double(block_ends_.back()) * double(wave) / double(block_ends_.size());
  const size_t first = waves / 4;
  const auto growth = [&](const auto& by_block) {
    const auto mean_of = [&](size_t index) {
      return std::accumulate(by_block.begin() + index * wave, by_block.begin() + (index + 1) * wave, 0.0) /
             double(wave);
    };
    return mean_of(waves - 2) - mean_of(first);
  };
  // The blocks there may have had more or less work than the others.
  const double work_in_a_wave = work_done_.back() * double(wave) / double(work_done_.size());
  return growth(block_ends_) * work_in_a_wave / std::max(growth(work_done_), 1.0);
}

// Every block was executed, so it is known whether the sampled ones did more or less than their share.
double Model::estimate(const Trace& trace, double sampled_cycles) const {
  const double instructions = work_of(trace);
  const double weight =
      instructions / double(setup_.shape.grid.volume()) / (work_done_.back() / double(block_ends_.size()));
  return weight * (sampled_cycles + double(setup_.sample.waves_left_out) * cycles_per_wave());
}

Timeline Model::take_timeline() {
  run_to_end();
  timeline_->cycles = std::ranges::max(block_ends_);
  timeline_->blocks_in_wave = uint64_t(gpu_.sms) * setup_.blocks_per_sm;
  timeline_->wave_cycles = std::llround(cycles_per_wave());
  return *std::exchange(timeline_, std::nullopt);
}

bool Model::has_a_hot_spot() {
  run_to_end();
  return memory_.excess_of_busiest_slice() / share_of(gpu_, setup_) > double(now_) / 2;
}

void Model::fill_in_time(Trace& trace) {
  run_to_end();
  if (block_ends_.empty()) return;
  const Sm& slowest = *std::ranges::max_element(sms_, {}, &Sm::cycles);
  double active_cycles = 0;
  double l1_bytes = 0;
  for (const Sm& sm : sms_) {
    active_cycles += double(sm.active_cycles());
    l1_bytes += sm.load_store_unit().l1_bytes();
  }
  const double scale = double(setup_.shape.grid.volume()) / double(block_ends_.size());
  const double elapsed = scale == 1 ? double(slowest.cycles()) : estimate(trace, double(slowest.cycles()));
  // Nsight Compute does not count the cycles in which an SM has no block.
  const Sm& busiest = *std::ranges::max_element(sms_, {}, &Sm::active_cycles);
  const double cycles = elapsed * double(busiest.active_cycles()) / double(slowest.cycles());
  trace.cycles = std::llround(cycles);
  trace.microseconds = elapsed / gpu_.clock_mhz;
  const Cycle unseen = slowest.cycles() - std::ranges::max_element(sms_, {}, &Sm::probed_cycles)->probed_cycles();
  // Only under Nsight Compute does an SM's first load wait for its address to be translated.
  const double translation = slowest.load_store_unit().has_loaded() ? gpu_.translation_latency : 0;
  const uint64_t probed = std::max<Cycle>(std::llround(elapsed + gpu_.probe_latency - translation) - unseen, 0);
  trace.as_probed = {probed, uint64_t(slowest.start_up()), probed, probed};
  trace.timing = {
      .timed_blocks = block_ends_.size(),
      .stalls = stalls_,
      .achieved_occupancy = warp_cycles_ / active_cycles / gpu_.warps_per_sm,
      .l1_bytes = scale * l1_bytes,
      .l2_bytes = scale * memory_.l2_bytes(),
      .dram_bytes = scale * memory_.dram_bytes(),
      .dram_peak_share = scale * memory_.dram_bytes() / (*trace.microseconds * 1000 * gpu_.dram_gb_per_second),
  };
  trace.timing->bound = what_bounds(kernel_, slowest, memory_, *trace.timing);
  trace.timing->replay = scaled_up(replay_, trace);
  if (replay_.lost_warps > 0) trace.timing->bound = {"replay.rough_timeline"_id, {{"line", replay_.lost_at_line}}};
}

void Model::fill_in_warps(Trace& trace) {
  run_to_end();
  if (block_ends_.empty()) return;
  trace.warp_runs = std::move(runs_);
  for (BlockDetail& block : trace.details) {
    const auto logs = logs_.find(block.block);
    for (size_t warp = 0; logs != logs_.end() && warp < block.warps.size(); ++warp)
      logs->second[warp].fill(block, int(warp));
  }
}

}  // namespace warploom::timing
