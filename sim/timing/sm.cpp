#include "sim/timing/sm.h"

#include <cmath>

#include "sim/timing/clock_use.h"

namespace warploom::timing {
namespace {

constexpr int kStepsInFetch = 8;
constexpr int kNoCounter = 7;
constexpr Cycle kOperandRead = 8;
constexpr int kStepsInATurn = 768;
constexpr int kQueuedSteps = 2;

// A warp can leave work for these and go on.
bool has_a_queue(Pipe pipe) { return pipe == Pipe::special || pipe == Pipe::index; }

// The cache of instructions as an earlier launch has left it. It is empty if the whole kernel fits.
std::vector<int32_t> lines_in_cache(const Profile& gpu, size_t steps) {
  const size_t room = std::max(gpu.instruction_cache_bytes / 16 / kStepsInFetch, 1);
  const size_t lines = steps / kStepsInFetch + 1;
  std::vector<int32_t> cached(lines > room ? room : 0);
  for (size_t line = 0; line < lines && !cached.empty(); ++line) cached[line % room] = int32_t(line);
  return cached;
}

}  // namespace

Sm::Sm(int number, const Chip& chip)
    : number_(number),
      chip_(chip),
      memory_(chip.gpu, chip.memory, number, chip.l1_bytes),
      constants_(chip.gpu, chip.memory, chip.steps.constant_lines),
      waits_(*this, chip.gpu, chip.steps, {chip.gpu, chip.memory, memory_, number}, chip.share),
      fetched_(lines_in_cache(chip.gpu, chip.steps.all.size())) {
  for (Scheduler& scheduler : schedulers_) scheduler.ready.fill(kNever);
}

// Warps go to the schedulers in turn, passing over any that is full.
int Sm::take_slot() {
  while (true) {
    const int number = next_scheduler_++ % kSchedulers;
    const auto& warps = schedulers_[number].warps;
    const int slot = int(std::ranges::find(warps, nullptr) - warps.begin()) * kSchedulers + number;
    if (slot < chip_.gpu.warps_per_sm) return slot;
  }
}

void Sm::admit(std::unique_ptr<TimedBlock> block, Cycle now) {
  if (start_ < 0) {
    start_ = end_ = now;
    code_ready_ = Cycle(chip_.memory.read_code(double(now)));
  }
  if (blocks_.empty()) idle_ += std::max<Cycle>(now - end_, 0);
  block->sm = this;
  block->running = int(block->warps.size());
  for (TimedWarp& warp : block->warps) {
    const int slot = take_slot();
    const Cycle arrival = std::max(now, Cycle(launcher_.free_at()));
    launcher_.serve(double(now), chip_.gpu.warp_launch_cycles);
    warp.block = block.get();
    warp.run = {uint16_t(number_), uint16_t(slot), uint32_t(arrival - start_)};
    warp.accounted = arrival;
    warp.wait = {std::max(arrival, code_ready_) + Cycle(chip_.gpu.launch_latency), chip_.steps.all.front().origin,
                 Stall::constant};
    Scheduler& scheduler = scheduler_of(warp);
    scheduler.warps[slot / kSchedulers] = &warp;
    scheduler.turn_began[slot / kSchedulers] = scheduler.issued;
    scheduler.slots = std::max(scheduler.slots, slot / kSchedulers + 1);
    prepare(warp);
  }
  // Otherwise every block's first warp, which often has the most to do, would get the same scheduler.
  if (block->warps.size() % kSchedulers == 0) ++next_scheduler_;
  blocks_.push_back(std::move(block));
  choose_again();
}

void Sm::run_until(Cycle horizon) {
  while (true) {
    Scheduler& scheduler = *std::ranges::min_element(schedulers_, {}, &Scheduler::next);
    const Cycle now = scheduler.next;
    if (now >= horizon) return;
    issue(scheduler, *scheduler.warps[scheduler.chosen], now);
    choose(scheduler);
  }
}

// Stays with one warp for as long as it can issue. Then takes the first to be able to, and of
// equals the one whose turn began longest ago. A turn is long, so short blocks end in the order that they came.
void Sm::choose(Scheduler& scheduler) {
  const auto soonest = [&](int slot) {
    return std::max({scheduler.clock, scheduler.ready[slot], scheduler.pipe_free[int(scheduler.needs[slot])]});
  };
  scheduler.next = scheduler.clock;
  if (soonest(scheduler.chosen) == scheduler.clock) return;
  // One number orders them: the cycle, then the turn, then the slot.
  constexpr Cycle kLongWait = 0xffff;
  Cycle best = kNever << 24;
  for (int slot = 0; slot < scheduler.slots; ++slot) {
    const Cycle age = std::min(scheduler.issued - scheduler.turn_began[slot], kLongWait);
    best = std::min(best, soonest(slot) << 24 | (kLongWait - age) << 8 | slot);
  }
  scheduler.next = best >> 24;
  scheduler.chosen = int(best & 0xff);
}

void Sm::Scheduler::occupy(const Step& step, Cycle now) {
  const bool multiplies = step.pipe >= Pipe::multiply && step.pipe <= Pipe::fp16;
  const auto free = Cycle(pipes[int(multiplies ? Pipe::fp32 : step.pipe)].serve(double(now), step.interval));
  pipe_free[int(step.pipe)] = free - (has_a_queue(step.pipe) ? Cycle(kQueuedSteps * step.interval) : 0);
  if (multiplies) std::fill(&pipe_free[int(Pipe::multiply)], &pipe_free[int(Pipe::fp16) + 1], free);
  pipe_busy[int(step.pipe)] += step.interval;
}

// The scheduler is committed to the warp by now, so all of its warps wait with it.
Cycle Sm::gather_operands(Scheduler& scheduler, TimedWarp& warp, Cycle now) {
  const Step& step = chip_.steps.all[warp.step];
  const int line = warp.step / kStepsInFetch;
  if (!fetched_.empty() && std::exchange(fetched_[line % fetched_.size()], line) != line) {
    now += Cycle(chip_.gpu.fetch_latency);
    account(warp, now, Stall::constant, step.origin);
  }
  const bool is_in_a_row = std::exchange(scheduler.last, &warp) == &warp;
  const Pipe before = std::exchange(scheduler.last_pipe, step.pipe);
  now = scheduler.banks.use(now, step.banks, is_in_a_row, before == Pipe::integer && step.pipe != Pipe::integer);
  account(warp, now, Stall::pipe, step.origin);
  return now;
}

void Sm::issue(Scheduler& scheduler, TimedWarp& warp, Cycle now) {
  const Step& step = chip_.steps.all[warp.step];
  account(warp, warp.wait.until, warp.wait.stall, warp.wait.instruction);
  account(warp, scheduler.pipe_free[int(step.pipe)], Stall::pipe, step.origin);
  account(warp, now, Stall::not_selected, step.origin);
  now = gather_operands(scheduler, warp, now);
  account(warp, now + 1, Stall::issuing, step.origin);

  scheduler.clock = now + 1;
  scheduler.occupy(step, now);
  ++scheduler.issued;
  if (++warp.issued % kStepsInATurn == 0) scheduler.turn_began[warp.run.slot / kSchedulers] = scheduler.issued;
  first_issue_ = std::min(first_issue_, now);
  last_seen_ = std::max(last_seen_, now);
  warp.wait = {now + step.pause, step.origin, Stall::result};
  start_work(warp, step, now);

  if (++warp.step == warp.leg->end) {
    if (warp.leg == &warp.itinerary->back()) return retire(warp, now + 1);
    warp.step = (++warp.leg)->first;
    scheduler.clock += std::lround(chip_.gpu.jump_cycles);
    const bool switches = warp.leg->entry == Leg::Entry::switches_path;
    warp.wait.until += Cycle(switches ? chip_.gpu.divergence_latency : chip_.gpu.branch_latency);
  }
  step.has_duty ? waits_.perform(warp, step, now) : prepare(warp);
}

void Sm::start_work(TimedWarp& warp, const Step& step, Cycle now) {
  Scheduler& scheduler = scheduler_of(warp);
  const Cycle start = has_a_queue(step.pipe) ? Cycle(scheduler.pipes[int(step.pipe)].free_at() - step.interval) : now;
  Cycle result = start + step.latency;
  Cycle operands = start + kOperandRead;
  if (step.pipe >= Pipe::load_store) {
    // A shuffle has no request on record, and takes one pass. So does an access that every lane skips.
    const Request* recorded = warp.take_request(step);
    Request request = recorded != nullptr ? *recorded : Request{.passes = 1};
    for (int more = 1; more < step.matrices; ++more) {
      if (const Request* next = warp.take_request(step)) request.passes += next->passes;
    }
    const auto lines = std::span(warp.activity.lines).subspan(request.first_line, request.line_count);
    if (step.pipe == Pipe::constant) {
      result = Cycle(constants_.load(now, request.passes * double{step.least_passes}, lines));
      scheduler.pipe_free[int(step.pipe)] = scheduler.constants.add(constants_.free_at());
    } else {
      waits_.products().catch_up(now);
      const LoadStoreUnit::Client client{warp.run.slot, warp.block->number, double(warp.drained)};
      const double room = memory_.room_at();
      const LoadStoreUnit::Timing timing =
          step.spilled_words > 0 ? memory_.spill(now, step, client) : memory_.serve(now, step, request, lines, client);
      operands = Cycle(timing.released) + kOperandRead - 1;
      last_seen_ = std::max(last_seen_, unserved_.add(std::max(timing.released, room)));
      result = warp.answered = Cycle(timing.result);
      if (request.remote_lines > 0) result = waits_.engine().reach_peer(now, request);
      warp.drained = Cycle(timing.taken);
      warp.last_asker = step.origin;
      scheduler.pipe_free[int(step.pipe)] = scheduler.requests.add(timing.taken);
      warp.settled = std::max(warp.settled, Cycle(timing.settled));
    }
  } else if (step.reads_time) {
    warp.readings.push_back({step.origin, now});
  } else if (const Request* sleep = step.sleeps ? warp.take_request(step) : nullptr) {
    warp.wait = {end_of_sleep(chip_.gpu, now, sleep->nanoseconds), step.origin, Stall::result};
  } else if (step.prints) {
    warp.wait = {now + Cycle(chip_.gpu.print_latency), step.origin, Stall::memory};
  }
  if (step.result_counter != kNoCounter) warp.counters[step.result_counter].extend({result, step.origin, step.wait});
  if (step.operand_counter != kNoCounter)
    warp.counters[step.operand_counter].extend({operands, step.origin, step.wait});
}

// Works out when the warp's next instruction has all that it needs.
void Sm::prepare(TimedWarp& warp) {
  const Step& step = chip_.steps.all[warp.step];
  for (const int counter : LanesOf(step.awaited)) warp.wait.extend(warp.counters[counter]);
  if (step.constant_line >= 0 && warp.wait.until != kNever)
    warp.wait.extend(
        {constants_.operand(warp.wait.until, warp.run.slot % kSchedulers, step), step.origin, Stall::constant});
  Scheduler& scheduler = scheduler_of(warp);
  scheduler.ready[warp.run.slot / kSchedulers] = warp.wait.until;
  scheduler.needs[warp.run.slot / kSchedulers] = step.pipe;
}

inline void Sm::account(TimedWarp& warp, Cycle until, Stall stall, int32_t instruction) {
  if (until <= warp.accounted) return;
  chip_.stalls[instruction][int(stall)] += until - warp.accounted;
  if (warp.log != nullptr) warp.log->add(warp.accounted - start_, until - start_, stall, instruction, warp.wait);
  warp.accounted = until;
}

// A warp keeps its slot until its stores are on their way, and its block's other warps have ended too.
void Sm::retire(TimedWarp& warp, Cycle now) {
  account(warp, warp.drained, Stall::memory, warp.last_asker);
  warp.run.end = uint32_t(warp.accounted - start_);
  scheduler_of(warp).ready[warp.run.slot / kSchedulers] = kNever;
  TimedBlock& block = *warp.block;
  block.end = std::max(block.end, warp.accounted);
  waits_.leave(warp, now);
  if (--block.running > 0) return;

  end_ = std::max(end_, block.end);
  for (const TimedWarp& each : block.warps) scheduler_of(each).warps[each.run.slot / kSchedulers] = nullptr;
  const auto place = std::ranges::find(blocks_, &block, &std::unique_ptr<TimedBlock>::get);
  const std::unique_ptr<TimedBlock> ended = std::move(*place);
  blocks_.erase(place);
  chip_.on_block_end(*this, *ended);
}

Cycle Sm::next_issue() const { return std::ranges::min_element(schedulers_, {}, &Scheduler::next)->next; }

double Sm::issue_busy() const { return double(std::ranges::max_element(schedulers_, {}, &Scheduler::issued)->issued); }

double Sm::pipe_busy(Pipe pipe) const {
  double busiest = 0;
  for (const Scheduler& scheduler : schedulers_) busiest = std::max(busiest, scheduler.pipe_busy[int(pipe)]);
  return busiest;
}

}  // namespace warploom::timing
