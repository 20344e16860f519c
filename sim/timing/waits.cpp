#include "sim/timing/waits.h"

#include "sim/timing/sm.h"

namespace warploom::timing {
namespace {

using Act = Cue::Act;

bool holds_up(Act act) { return act == Act::awaits || act == Act::meets || act == Act::takes; }

void sleep_at(Gate& gate, TimedWarp& warp) {
  warp.agenda.gate = &gate;
  warp.agenda.next_sleeper = nullptr;
  warp.agenda.interrupted = warp.wait;
  warp.wait.until = kNever;
  (gate.sleepers++ == 0 ? gate.first_sleeper : gate.last_sleeper->agenda.next_sleeper) = &warp;
  gate.last_sleeper = &warp;
}

// Groups complete in order.
Cycle all_but_newest(const std::vector<Cycle>& groups, size_t newest) {
  return groups.size() > newest ? groups[groups.size() - 1 - newest] : 0;
}

void note_completion(const TimedWarp& warp, int32_t instruction, Cycle when) {
  if (warp.log != nullptr) warp.log->completes(instruction, when - warp.block->sm->start());
}

}  // namespace

Waits::Waits(Sm& sm, const Profile& gpu, const Steps& steps, CopyEngine engine, double share)
    : sm_(sm),
      gpu_(gpu),
      steps_(steps),
      engine_(std::move(engine)),
      products_(gpu, sm.load_store_unit()),
      share_(share) {}

void Waits::perform(TimedWarp& warp, const Step& step, Cycle now) {
  const Duty& duty = steps_.duties[int(&step - steps_.all.data())];
  if (duty.is_cued()) {
    ++warp.agenda.passes;
    follow_cues(warp, now);
  } else {
    perform_alone(warp, step, duty, now);
  }
  sm_.prepare(warp);
}

void Waits::perform_alone(TimedWarp& warp, const Step& step, const Duty& duty, Cycle now) {
  Underway& work = warp.underway;
  switch (duty.kind) {
    case Duty::Kind::copy: {
      const Cycle done = warp.answered + Cycle(gpu_.async_copy_latency);
      work.copies = std::max(work.copies, done);
      return note_completion(warp, step.origin, done);
    }
    case Duty::Kind::commit_copies:
      work.copy_groups.push_back(work.copies);
      work.copy_counter = step.result_counter;
      return warp.counters[step.result_counter].extend({work.copies, step.origin, Stall::memory, Awaited::copy});
    case Duty::Kind::commit_bulk:
      work.bulk_groups.push_back(work.bulk);
      work.bulk_counter = step.operand_counter;
      return;
    case Duty::Kind::await_group: {
      const Cycle done =
          std::max(duty.counter == work.copy_counter ? all_but_newest(work.copy_groups, duty.groups_left) : 0,
                   duty.counter == work.bulk_counter ? all_but_newest(work.bulk_groups, duty.groups_left) : 0);
      return warp.wait.extend({done, step.origin, Stall::memory, Awaited::copy});
    }
    case Duty::Kind::product: {
      const Cycle done = products_.start(now, warp.run.slot % kSchedulers, duty);
      if (duty.ends_group) work.product_groups.push_back(done);
      return note_completion(warp, step.origin, done);
    }
    case Duty::Kind::await_products:
      return warp.wait.extend(
          {all_but_newest(work.product_groups, duty.groups_left), step.origin, Stall::result, Awaited::product});
    case Duty::Kind::block_fence:
      warp.wait = {std::max(take_turn(now), warp.drained) + Cycle(gpu_.block_fence_latency), step.origin,
                   Stall::shared};
      return;
    case Duty::Kind::fence: {
      const double sent = fence_unit_.serve(double(now), gpu_.fence_cycles) - gpu_.fence_cycles;
      warp.wait = {Cycle(std::max(sent, sm_.load_store_unit().port().settle(double(now)))) + Cycle(gpu_.fence_latency),
                   step.origin, Stall::memory};
      return;
    }
    default: return;
  }
}

void Waits::follow_cues(TimedWarp& warp, Cycle now) {
  const std::vector<Cue>& cues = warp.activity.cues;
  Agenda& agenda = warp.agenda;
  for (; agenda.cue < cues.size() && cues[agenda.cue].moment < agenda.passes; ++agenda.cue) {
    const Cue& cue = cues[agenda.cue];
    give(warp, cue, now);
    if (!holds_up(cue.act)) continue;
    if (cue.gate->what == Awaited::mbarrier) take_turn(now);
    if (!cue.gate->is_open()) return sleep_at(*cue.gate, warp);
    now = pass(warp, cue, now);
  }
}

void Waits::leave(TimedWarp& warp, Cycle now) {
  for (const Cue& cue : std::span(warp.activity.cues).subspan(warp.agenda.cue)) give(warp, cue, now);
}

// The part of a cue that others may be waiting for.
void Waits::give(TimedWarp& warp, const Cue& cue, Cycle now) {
  switch (cue.act) {
    case Act::arrives:
    case Act::meets:
    case Act::gives: return arrive(*cue.gate, warp, arrival(warp, cue, now), false);
    case Act::copies_arrive: return arrive(*cue.gate, warp, std::max(now, warp.underway.copies), true);
    case Act::transfers: return transfer(warp, cue, now);
    default: return;
  }
}

// A block's fence or an operation on an mbarrier keeps the unit for as long as two arrivals at a barrier would.
Cycle Waits::take_turn(Cycle now) {
  const double cycles = 2 * gpu_.barrier_arrival_cycles;
  return Cycle(barrier_unit_.serve(double(now), cycles) - cycles);
}

Cycle Waits::arrival(const TimedWarp& warp, const Cue& cue, Cycle now) {
  switch (cue.gate->what) {
    case Awaited::flag:
    case Awaited::lock:
      return std::max(now,
                      cue.gate->is_global ? Cycle(sm_.load_store_unit().port().settle(double(now))) : warp.drained);
    case Awaited::mbarrier: return take_turn(now) + Cycle(cue.is_remote ? gpu_.remote_shared_latency / 2 : 0);
    default:
      // On its way it takes a place in its scheduler's queue for shared memory.
      sm_.load_store_unit().occupy(now, gpu_.barrier_arrival_cycles / kSchedulers);
      return Cycle(sm_.address_unit().serve(double(now), gpu_.barrier_arrival_cycles));
  }
}

void Waits::transfer(TimedWarp& warp, const Cue& cue, Cycle now) {
  const Transfer& transfer = warp.activity.transfers[warp.agenda.transfer++];
  const Cycle done =
      engine_.start(now, transfer, std::span(warp.activity.lines).subspan(transfer.first_line, transfer.line_count));
  note_completion(warp, cue.instruction, done);
  if (transfer.gate != nullptr) return arrive(*transfer.gate, warp, done, true);
  warp.underway.bulk = std::max(warp.underway.bulk, done);
}

void Waits::arrive(Gate& gate, const TimedWarp& warp, Cycle when, bool is_copy) {
  if (when >= gate.opens) {
    gate.opens = when;
    gate.ends_with_copy = is_copy;
    gate.last_block = warp.block->number;
    gate.last_warp = int(&warp - warp.block->warps.data());
  }
  if (--gate.missing > 0) return;
  // A counter's gates follow one another in a long row.
  std::vector<Gate*> opened;
  for (Gate* next = &gate; next != nullptr;) {
    wake(*next, when);
    for (Gate* follower : std::exchange(next->followers, {})) {
      follower->opens = std::max(follower->opens, next->opens);
      if (--follower->missing == 0) opened.push_back(follower);
    }
    next = opened.empty() ? nullptr : opened.back();
    if (next != nullptr) opened.pop_back();
  }
}

// A lock closes again behind the first who passes.
void Waits::wake(Gate& gate, Cycle now) {
  while (gate.sleepers > 0 && gate.is_open()) {
    TimedWarp& warp = *gate.first_sleeper;
    gate.first_sleeper = warp.agenda.next_sleeper;
    --gate.sleepers;
    warp.agenda.gate = nullptr;
    warp.wait = warp.agenda.interrupted;
    Sm& sm = *warp.block->sm;
    const Cycle passed = sm.waits().pass(warp, warp.activity.cues[warp.agenda.cue++], now);
    sm.waits().follow_cues(warp, passed);
    sm.prepare(warp);
    if (gate.sleepers == 0 || !gate.is_open() || gate.first_sleeper->block->sm != &sm) sm.choose_again();
  }
}

void Waits::force_open(Gate& gate, Cycle now) {
  gate.missing = 0;
  gate.opens = std::max(gate.opens, now);
  wake(gate, now);
}

// The write has to get there, and the poll that sees it has to come back. On average that poll sets out half a trip
// late.
double Waits::latency_of(const Gate& gate) const {
  switch (gate.what) {
    case Awaited::mbarrier: return gpu_.mbarrier_latency;
    case Awaited::cluster: return gpu_.cluster_barrier_latency;
    case Awaited::flag:
    case Awaited::lock: return 1.5 * (gate.is_global ? gpu_.l2_latency + gpu_.l2_far_latency / 2 : gpu_.shared_latency);
    default: return gpu_.barrier_latency;
  }
}

// Returns when the warp is through the open gate.
Cycle Waits::pass(TimedWarp& warp, const Cue& cue, Cycle now) const {
  Gate& gate = *cue.gate;
  const bool is_own_block = gate.last_block == warp.block->number;
  Cycle opens = gate.opens;
  if (cue.act == Act::takes) {
    // The SMs that are not timed would have had their turns with the lock too.
    if (gate.is_global && !is_own_block) opens += Cycle(double(opens - gate.held_since) * (1 / share_ - 1));
    gate.held_since = std::max(now, opens);
    gate.missing = 1;
  }
  // Those who still spin keep that address's part of L2 busy.
  if (gate.is_global) opens += Cycle(gate.sleepers / share_ * gpu_.l2_atomic_cycles);
  const Cycle through = opens + Cycle(latency_of(gate));
  warp.wait.extend({through, cue.instruction, gate.ends_with_copy ? Stall::memory : Stall::barrier,
                    gate.ends_with_copy ? Awaited::copy : gate.what, gate.number,
                    uint8_t(is_own_block ? gate.last_warp + 1 : 0)});
  return std::max(now, through);
}

}  // namespace warploom::timing
