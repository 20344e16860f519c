#include "sim/checks/agents.h"

#include <ranges>

namespace warploom::checks {
namespace {

constexpr int kWarpsSharingProducts = 4;
constexpr size_t kMostHandovers = 64;  // that are tried for one copy

}  // namespace

void Agents::block_starts(uint64_t /*block*/, size_t seat, Attention attention) {
  if (!watch_.survey.has_operations) return;
  Block& started = blocks_.take(seat);
  for (const uint32_t log : started.logs) {
    if (!logs_[log]->is_kept) logs_[log].reset();
  }
  started = {std::vector<Warp>(watch_.shape.warps_per_block())};
  attention.listen(Topic::asynchrony);
}

uint32_t Agents::open(uint32_t& log, Block& owner, std::optional<Place> barrier) {
  if (log != 0) return log;
  logs_.push_back(std::make_unique<Log>(barrier));
  return log = owner.logs.emplace_back(logs_.size() - 1);
}

// A wgmma is one operation of four warps, and a wait by any of them is for all of it.
uint32_t Agents::log_of(int warp, Queue queue) {
  const int keeper = queue == Queue::matrix ? warp - warp % kWarpsSharingProducts : warp;
  return open(block().warps[keeper].logs[size_t(queue)], block(), std::nullopt);
}

uint32_t Agents::log_of(const BarrierName& name) {
  Block& owner = blocks_.at(watch_.seat_of(name.rank));
  return open(owner.barriers[name.key()], owner, name.place);
}

Mark Agents::mark_for(const AsyncOperation& operation, int lane) {
  Mark mark{0, 0, ordering_.now(), uint32_t(operation.warp * kWarpSize + lane), uint32_t(operation.instruction)};
  Warp& warp = block().warps[operation.warp];
  mark.log = operation.queue ? log_of(operation.warp, *operation.queue) : log_of(*operation.barrier);
  mark.number = operation.queue ? warp.commits[size_t(*operation.queue)][lane] : operation.phase;
  if (operation.kind != AsyncKind::matrix) return mark;
  if (warp.products.empty() || warp.products.back().number != mark.number) warp.products.push_back(mark);
  warp.products.back().time = ordering_.tick();
  return mark;
}

void Agents::commits(int warp, LaneMask lanes, Queue queue) {
  for (const int lane : LanesOf(lanes)) ++block().warps[warp].commits[size_t(queue)][lane];
}

void Agents::note_wait(uint32_t log, const Track& who, uint32_t below) {
  std::vector<Track>& tracks = logs_[log]->tracks;
  const auto found = std::ranges::find_if(tracks, [&](const Track& it) {
    return it.warp == who.warp && it.lanes == who.lanes && it.only_reads == who.only_reads;
  });
  std::vector<Wait>& waits = (found == tracks.end() ? tracks.emplace_back(who) : *found).waits;
  if (waits.empty() || waits.back().below < below) waits.push_back({below, ordering_.now()});
}

void Agents::awaits(const GroupWait& wait) {
  const Lanes<uint32_t>& commits = block().warps[wait.warp].commits[size_t(wait.queue)];
  for (LaneMask rest = wait.lanes; rest != 0;) {
    const uint32_t count = commits[first_lane(rest)];
    LaneMask alike = 0;
    for (const int lane : LanesOf(rest)) alike |= commits[lane] == count ? lane_bit(lane) : 0;
    rest &= ~alike;
    if (count > uint32_t(wait.groups_left))
      note_wait(log_of(wait.warp, wait.queue), {wait.warp, alike, wait.only_reads}, count - wait.groups_left);
  }
}

void Agents::signals(const Signal& signal) {
  if (signal.barrier.is_clusters()) return;
  if (signal.kind == SignalKind::wait)
    note_wait(log_of(signal.barrier), {signal.warp, signal.lanes, false}, signal.phase + 1);
  if (signal.kind != SignalKind::copies_arrive) return;
  const Mark phase{log_of(signal.barrier), uint32_t(signal.phase), ordering_.tick()};
  logs_[log_of(signal.warp, Queue::copies)]->handovers.push_back({signal.lanes, phase});
}

const Agents::Wait* Agents::Track::first_past(uint32_t number) const {
  const auto found = std::ranges::upper_bound(waits, number, {}, &Wait::below);
  return found == waits.end() ? nullptr : &*found;
}

template <typename Visit>
bool Agents::any_wait(const Mark& mark, Stage stage, Visit visit) const {
  const auto any_in = [&](const Mark& numbered, LaneMask lanes) {
    return std::ranges::any_of(logs_[numbered.log]->tracks, [&](const Track& track) {
      if ((track.lanes & lanes) == 0 || (track.only_reads && stage != Stage::read)) return false;
      const Wait* wait = track.first_past(numbered.number);
      return wait != nullptr && visit(Moment{wait->time, track.warp, track.lanes & lanes});
    });
  };
  // A thread's groups of copies are its own.
  const Log& log = *logs_[mark.log];
  const LaneMask own = lane_bit(mark.thread % kWarpSize);
  const bool is_for_all = log.barrier || watch_.survey.manners[mark.instruction].starts == AsyncKind::matrix;
  if (any_in(mark, is_for_all ? kAllLanes : own)) return true;
  const auto later =
      std::ranges::upper_bound(log.handovers, mark.time, {}, [](const Handover& it) { return it.phase.time; });
  return std::ranges::any_of(std::ranges::subrange(later, log.handovers.end()) | std::views::take(kMostHandovers),
                             [&](const Handover& it) { return (it.lanes & own) != 0 && any_in(it.phase, kAllLanes); });
}

LaneMask Agents::knowers(const Mark& mark, Stage stage, int warp, LaneMask among) const {
  if (!is_live(mark)) return among;
  LaneMask found = 0;
  any_wait(mark, stage, [&](const Moment& wait) {
    found |=
        stage == Stage::fenced ? ordering_.fenced_knowers(wait, warp, among) : ordering_.knowers(wait, warp, among);
    return found == among;
  });
  return found;
}

bool Agents::is_known_to_any(const Mark& mark, Stage stage) const {
  return std::ranges::any_of(std::views::iota(0, watch_.shape.warps_per_block()),
                             [&](int warp) { return knowers(mark, stage, warp, kAllLanes) != 0; });
}

bool Agents::is_awaited(const Mark& mark, Stage stage) const {
  return any_wait(mark, stage, [](const Moment&) { return true; });
}

bool Agents::precedes_a_known_product(const Moment& read, int warp, LaneMask among) const {
  const uint64_t reader = ordering_.block_at(read.time);
  if (watch_.shape.peer_of(reader, 0) != watch_.shape.peer_of(watch_.block, 0)) return false;
  const std::vector<Mark>& products =
      blocks_.at(watch_.seat_of(watch_.shape.rank_of(reader))).warps[read.warp].products;
  const auto next = std::ranges::upper_bound(products, read.time, {}, &Mark::time);
  return next != products.end() && knowers(*next, Stage::read, warp, among) == among;
}

}  // namespace warploom::checks
