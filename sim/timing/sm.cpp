#include "sim/timing/sm.h"

#include <cmath>

#include "sim/timing/clock_use.h"

namespace warploom::timing {
namespace {

constexpr int kStepsInFetch = 8;
constexpr Cycle kOperandRead = 8;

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
      constants_(chip.gpu, chip.memory, address_unit_, chip.steps.constant_lines),
      waits_(*this, chip.gpu, chip.steps, {chip.gpu, chip.memory, memory_, number}, chip.share),
      queues_(chip.gpu.scheduler_queue),
      fetched_(lines_in_cache(chip.gpu, chip.steps.all.size())) {}

// Warps go to the schedulers in turn, passing over any that is full.
int Sm::take_slot() {
  while (true) {
    const int number = next_scheduler_++ % kSchedulers;
    const int slot = schedulers_[number].free_place() * kSchedulers + number;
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
    scheduler_of(warp).seat(place_of(warp), &warp);
    scheduler_of(warp).set_rank(place_of(warp), int(blocks_.size()));
    prepare(warp);
  }
  // Otherwise every block's first warp, which often has the most to do, would get the same scheduler.
  if (block->warps.size() % kSchedulers == 0) ++next_scheduler_;
  blocks_.push_back(std::move(block));
  choose_again();
}

void Sm::rank_blocks() {
  for (size_t rank = 0; rank < blocks_.size(); ++rank) {
    for (const TimedWarp& warp : blocks_[rank]->warps) scheduler_of(warp).set_rank(place_of(warp), int(rank));
  }
}

void Sm::run_until(Cycle horizon) {
  while (true) {
    Scheduler& scheduler = *std::ranges::min_element(schedulers_, {}, &Scheduler::next);
    if (std::min(queues_.next(), scheduler.next()) >= horizon) break;
    if (queues_.next() <= scheduler.next()) {
      serve(queues_.next_scheduler(), queues_.next());
    } else {
      issue(scheduler, scheduler.next());
      scheduler.choose();
    }
  }
  memory_.port().catch_up(double(horizon));
}

void Sm::issue(Scheduler& scheduler, Cycle now) {
  TimedWarp& warp = scheduler.chosen();
  const Step& step = chip_.steps.all[warp.step];
  account(warp, warp.wait.until, warp.wait.stall, warp.wait.instruction);
  account(warp, scheduler.open_from(step), Stall::pipe, step.origin);
  account(warp, now, Stall::not_selected, step.origin);
  const int line = warp.step / kStepsInFetch;
  if (!fetched_.empty() && std::exchange(fetched_[line % fetched_.size()], line) != line) {
    now += Cycle(chip_.gpu.fetch_latency);
    account(warp, now, Stall::constant, step.origin);
  }
  now = scheduler.issue(step, now);
  account(warp, now, Stall::pipe, step.origin);
  account(warp, now + 1, Stall::issuing, step.origin);

  first_issue_ = std::min(first_issue_, now);
  last_seen_ = std::max(last_seen_, now);
  warp.wait = {now + step.pause, step.origin, Stall::result};
  if (step.reads_time) warp.readings.push_back({step.origin, now});
  is_queued(step.pipe) ? enqueue(warp, step, now) : start_work(warp, step, now);
  // A fence, a flag or an asynchronous copy must know what has become of the warp's requests.
  while (step.has_duty && step.kind != sass::Kind::barrier && warp.queued > 0) serve(warp.run.slot % kSchedulers, now);

  if (++warp.step == warp.leg->end) {
    if (warp.leg == &warp.itinerary->back()) return end(warp, now + 1);
    jump(warp, now);
  }
  step.has_duty ? waits_.perform(warp, step, now) : prepare(warp);
}

void Sm::jump(TimedWarp& warp, Cycle now) {
  const Profile& gpu = chip_.gpu;
  const Leg& leg = *++warp.leg;
  warp.step = leg.first;
  scheduler_of(warp).lose(std::lround(gpu.jump_cycles));
  warp.wait.until += Cycle(leg.entry == Leg::Entry::switches_path ? gpu.divergence_latency : gpu.branch_latency);
  if (leg.targets == 0) return;
  const double found =
      address_unit_.serve(double(now), 2 * gpu.constant_pass_cycles + (leg.targets - 1) * gpu.target_cycles);
  warp.wait.until += Cycle(found + gpu.target_latency) - now;
}

void Sm::start_work(TimedWarp& warp, const Step& step, Cycle now) {
  const Cycle start = scheduler_of(warp).occupy(step, now);
  warp.expect(step, start + step.latency, start + kOperandRead);
  if (const Request* sleep = step.sleeps ? warp.take_request(step) : nullptr) {
    warp.wait = {end_of_sleep(chip_.gpu, now, sleep->nanoseconds), step.origin, Stall::result};
  } else if (step.prints) {
    warp.wait = {now + Cycle(chip_.gpu.print_latency), step.origin, Stall::memory};
  }
}

void Sm::enqueue(TimedWarp& warp, const Step& step, Cycle now) {
  // A shuffle has no request on record, and takes one pass. So does an access that every lane skips.
  const Request* recorded = warp.take_request(step);
  Request request = recorded != nullptr ? *recorded : Request{.passes = 1};
  for (int more = 1; more < step.matrices; ++more) {
    if (const Request* next = warp.take_request(step)) request.passes += next->passes;
  }
  const int number = warp.run.slot % kSchedulers;
  queues_.add(number, {&warp, &step, request, now});
  warp.count_queued(step, 1);
  if (queues_.is_full(number)) schedulers_[number].set_queue_room(kNever);
  if (queues_.size(number) == 1) plan_service(now);
}

void Sm::plan_service(Cycle now) {
  queues_.plan(now, [&](int scheduler, Pipe pipe) {
    if (pipe == Pipe::load_store) return memory_.open_from();
    return pipe == Pipe::constant ? Cycle(address_unit_.free_at()) : schedulers_[scheduler].free_at(pipe);
  });
}

void Sm::serve(int scheduler, Cycle now) {
  const RequestQueues::Entry& entry = queues_.take(scheduler);
  TimedWarp& warp = *entry.warp;
  const Step& step = *entry.step;
  if (step.pipe == Pipe::load_store) {
    serve_memory(entry, now);
  } else if (step.pipe == Pipe::constant) {
    warp.expect(step, constants_.load(now, step, entry.request.passes, warp.lines_of(entry.request)),
                now + kOperandRead);
  } else {
    start_work(warp, step, now);
  }
  warp.count_queued(step, -1);
  plan_service(now);

  const bool was_full = schedulers_[scheduler].is_queue_full();
  const bool was_held = warp.is_held;
  if (was_full) schedulers_[scheduler].set_queue_room(now);
  if (was_held) prepare(warp);
  if (was_full || was_held != warp.is_held) schedulers_[scheduler].choose();
  if (warp.has_ended && warp.queued == 0) retire(warp);
}

void Sm::serve_memory(const RequestQueues::Entry& entry, Cycle now) {
  TimedWarp& warp = *entry.warp;
  const Step& step = *entry.step;
  const Request& request = entry.request;
  waits_.products().catch_up(now);
  const LoadStoreUnit::Client client{warp.run.slot, warp.block->number, double(std::max(entry.issued, warp.drained))};
  const double room = memory_.port().room_at();
  const LoadStoreUnit::Timing timing = step.spilled_words > 0
                                           ? memory_.spill(now, step, client)
                                           : memory_.serve(now, step, request, warp.lines_of(request), client);
  last_seen_ = std::max(last_seen_, unserved_.add(std::max(timing.released, room)));
  warp.answered = Cycle(timing.result);
  warp.drained = Cycle(timing.taken);
  warp.last_asker = step.origin;
  warp.expect(step, request.remote_lines > 0 ? waits_.engine().reach_peer(now, request) : warp.answered,
              Cycle(timing.released) + kOperandRead - 1);
}

// Works out when the warp's next instruction has all that it needs.
void Sm::prepare(TimedWarp& warp) {
  const Step& step = chip_.steps.all[warp.step];
  warp.is_held = false;
  for (const int counter : LanesOf(step.awaited)) {
    warp.wait.extend(warp.counters[counter]);
    warp.is_held |= warp.queued_for[counter] > 0;
  }
  if (step.constant_line >= 0 && warp.wait.until != kNever && !warp.is_held)
    warp.wait.extend(
        {constants_.operand(warp.wait.until, warp.run.slot % kSchedulers, step), step.origin, Stall::constant});
  scheduler_of(warp).set_ready(place_of(warp), warp.is_held ? kNever : warp.wait.until, step);
}

inline void Sm::account(TimedWarp& warp, Cycle until, Stall stall, int32_t instruction) {
  if (until <= warp.accounted) return;
  chip_.stalls[instruction][int(stall)] += until - warp.accounted;
  if (warp.log != nullptr) warp.log->add(warp.accounted - start_, until - start_, stall, instruction, warp.wait);
  warp.accounted = until;
}

void Sm::end(TimedWarp& warp, Cycle now) {
  scheduler_of(warp).set_idle(place_of(warp));
  warp.has_ended = true;
  waits_.leave(warp, now);
  if (warp.queued == 0) retire(warp);
}

// A warp keeps its slot until its stores are on their way, and its block's other warps have ended too.
void Sm::retire(TimedWarp& warp) {
  account(warp, warp.drained, Stall::memory, warp.last_asker);
  warp.run.end = uint32_t(warp.accounted - start_);
  TimedBlock& block = *warp.block;
  block.end = std::max(block.end, warp.accounted);
  if (--block.running > 0) return;

  end_ = std::max(end_, block.end);
  for (const TimedWarp& each : block.warps) scheduler_of(each).seat(place_of(each), nullptr);
  const auto place = std::ranges::find(blocks_, &block, &std::unique_ptr<TimedBlock>::get);
  const std::unique_ptr<TimedBlock> ended = std::move(*place);
  blocks_.erase(place);
  rank_blocks();
  chip_.on_block_end(*this, *ended);
}

Cycle Sm::next_issue() const {
  return std::min(queues_.next(), std::ranges::min_element(schedulers_, {}, &Scheduler::next)->next());
}

double Sm::issue_busy() const {
  return double(std::ranges::max_element(schedulers_, {}, &Scheduler::issued)->issued());
}

double Sm::pipe_busy(Pipe pipe) const {
  double busiest = 0;
  for (const Scheduler& scheduler : schedulers_) busiest = std::max(busiest, scheduler.busy(pipe));
  return busiest;
}

}  // namespace warploom::timing
