#include "sim/exec/phases.h"

#include "sim/exec/memory.h"
#include "sim/exec/paths.h"
#include "sim/exec/segments.h"

namespace warploom::exec {
namespace {

constexpr int64_t kLargestCount = (1 << 20) - 1;  // of an mbarrier's arrivals, and of its bytes
constexpr uint32_t kRoundsOfHoldingBack = 1024;

void note_news(const Warp& warp) {
  ++warp.context->version;
  warp.block->cluster->time_outs = 0;
}

void signal(const Signaller& who, SignalKind kind, const BarrierName& name, int phase, int64_t amount = 0) {
  tell(who.warp, Topic::asynchrony, &Observer::signals,
       Signal{kind, name, phase, who.instruction, who.warp.number, who.lanes, uint32_t(amount), 0, who.is_relaxed});
}

Message about(const Context& context, const BarrierName& name, const Message& message) {
  return message.with({"barrier", context.regions[name.place.region].element_at(name.place.offset)});
}

[[noreturn]] void stop_at(const Signaller& who, const BarrierName& name, const Message& message) {
  who.warp.context->stop(FindingKind::barrier, who.culprit(), about(*who.warp.context, name, message));
}

BarrierName name_at(const Signaller& who, const MemorySite& site, uint64_t address) {
  const Area area = area_at(who.warp, address);
  if (!check_bytes(who.warp, site, first_lane(who.lanes), area, address, 8)) throw LaunchStopped{};
  const BarrierName name{area.peer == Area::kOwn ? who.warp.block->rank : area.peer,
                         {int64_t(address - area.address), area.region}};
  if (area.space != ptx::Space::shared || address % 8 != 0) stop_at(who, name, "mbarrier.misplaced"_id);
  return name;
}

Mbarrier* find_mbarrier(Cluster& cluster, const BarrierName& name) {
  std::deque<Mbarrier>& all = cluster.blocks[name.rank].mbarriers;
  const auto found = std::ranges::find(all, name, &Mbarrier::name);
  return found == all.end() ? nullptr : &*found;
}

// No wait can cover a copy whose phase ends without it.
void drop_uncounted(Context& context, Mbarrier& barrier) {
  std::erase_if(barrier.under_way, [&](const Transfer& transfer) {
    if (transfer.bytes == 0) return false;
    context.reporter.report(FindingKind::race, Severity::error, transfer.starter, [&](Finding& finding) {
      finding.message = about(context, barrier.name,
                              {"mbarrier.uncounted"_id,
                               {{"thread", context.reporter.thread_name(transfer.starter)},
                                {"bytes", transfer.bytes},
                                {"expected", barrier.expected_bytes}}});
    });
    return true;
  });
}

void end_phase_if_due(Warp& warp, Mbarrier& barrier) {
  note_news(warp);
  if (barrier.pending != 0 || barrier.bytes != barrier.expected_bytes) return;
  drop_uncounted(*warp.context, barrier);
  tell(warp, Topic::asynchrony, &Observer::signals, Signal{SignalKind::phase_ends, barrier.name, barrier.phase++});
  barrier.pending = barrier.expected;
  barrier.bytes = barrier.expected_bytes = 0;
}

void land_next(Warp& warp, Mbarrier& barrier) {
  const Transfer transfer = std::move(barrier.under_way.front());
  barrier.under_way.pop_front();
  transfer.landing(kAllLanes);
  barrier.bytes += transfer.bytes;
  barrier.pending -= transfer.arrivals;
  barrier.arrivals_under_way -= transfer.arrivals;
  if (transfer.arrivals == 0) {
    tell(warp, Topic::asynchrony, &Observer::signals,
         Signal{.kind = SignalKind::complete,
                .barrier = barrier.name,
                .phase = barrier.phase,
                .instruction = transfer.starter.instruction,
                .warp = transfer.starter.thread / kWarpSize,
                .amount = transfer.bytes,
                .operation = transfer.id});
  }
  end_phase_if_due(warp, barrier);
}

// Lets operations land, if they are all that the present phase lacks.
void hurry(Warp& warp, Mbarrier& barrier) {
  const int phase = barrier.phase;
  while (barrier.phase == phase && !barrier.under_way.empty() && barrier.pending <= barrier.arrivals_under_way)
    land_next(warp, barrier);
}

// Calls visit(awaited, lanes) for each thing that some of the lanes await.
template <typename Visit>
void for_each_awaited(const Warp& warp, LaneMask lanes, Visit visit) {
  while (lanes != 0) {
    const Awaited& awaited = warp.awaited[first_lane(lanes)];
    LaneMask alike = 0;
    for (const int lane : LanesOf(lanes)) alike |= warp.awaited[lane] == awaited ? lane_bit(lane) : 0;
    lanes &= ~alike;
    visit(awaited, alike);
  }
}

bool may_go_on(Warp& warp, LaneMask lanes) {
  bool all = true;
  for_each_awaited(warp, lanes, [&](const Awaited& awaited, LaneMask alike) {
    if (awaited.barrier == Awaited::kClusters) {
      all &= (alike & ~warp.past_cluster_barrier) == 0;
      return;
    }
    Mbarrier& barrier = warp.block->mbarriers[awaited.barrier];
    if (barrier.parity() == awaited.parity) hurry(warp, barrier);
    all &= barrier.parity() != awaited.parity;
  });
  return all;
}

template <typename Wanted>
bool end_waits(Block& block, Wanted wanted) {
  const uint64_t before = block.releases;
  for (const int number : LanesOf(std::exchange(block.suspended, 0))) {
    Warp& warp = block.warps[number];
    unpark(
        warp, kAllLanes, [&](const Path& path) { return path.awaits_a_phase() && wanted(warp, path); },
        [&](Path path) {
          ++block.releases;
          finish_wait(warp, path);
          park(warp, path);
        });
    if (std::ranges::any_of(warp.parked, &Path::awaits_a_phase)) block.suspended |= lane_bit(number);
  }
  return block.releases != before;
}

// Lanes that have waited long for others of their warp go on without them, as on a GPU.
bool let_go(Block& block, uint32_t patience) {
  bool any = false;
  for (const int number : LanesOf(block.suspended)) {
    std::vector<Path>& paths = block.warps[number].parked;
    if (std::ranges::count(paths, Path::State::ready, &Path::state) == 0) continue;
    for (Path& path : paths) {
      if (path.state != Path::State::at_phase || ++path.rounds_suspended <= patience) continue;
      path.state = Path::State::at_phase_alone;
      any = true;
    }
  }
  block.releases += any;
  return any;
}

}  // namespace

Mbarrier& mbarrier_at(const Signaller& who, const MemorySite& site, uint64_t address) {
  const BarrierName name = name_at(who, site, address);
  Mbarrier* barrier = find_mbarrier(*who.warp.block->cluster, name);
  if (barrier == nullptr || !barrier->is_valid)
    stop_at(who, name, name.rank == who.warp.block->rank ? "mbarrier.no_init"_id : "mbarrier.no_remote_init"_id);
  return *barrier;
}

void init_mbarrier(const Signaller& who, const MemorySite& site, uint64_t address, uint32_t count) {
  const BarrierName name = name_at(who, site, address);
  if (count == 0 || count > kLargestCount) stop_at(who, name, {"mbarrier.count"_id, {{"count", count}}});
  Cluster& cluster = *who.warp.block->cluster;
  Mbarrier* barrier = find_mbarrier(cluster, name);
  if (barrier == nullptr) barrier = &cluster.blocks[name.rank].mbarriers.emplace_back();
  *barrier = {name, true, int(count), int(count), barrier->phase, barrier->phase};
  signal(who, SignalKind::init, name, barrier->phase, count);
  note_news(who.warp);
}

void invalidate(const Signaller& who, Mbarrier& barrier) {
  barrier.is_valid = false;
  signal(who, SignalKind::inval, barrier.name, barrier.phase);
}

void expect_bytes(const Signaller& who, Mbarrier& barrier, int64_t bytes) {
  if (barrier.pending == 0) hurry(who.warp, barrier);
  barrier.expected_bytes += bytes;
  if (barrier.expected_bytes - barrier.bytes > kLargestCount)
    stop_at(who, barrier.name, {"mbarrier.many_bytes"_id, {{"bytes", barrier.expected_bytes}}});
  signal(who, SignalKind::expect, barrier.name, barrier.phase, bytes);
  end_phase_if_due(who.warp, barrier);
}

void complete_bytes(const Signaller& who, Mbarrier& barrier, int64_t bytes) {
  barrier.bytes += bytes;
  signal(who, SignalKind::complete, barrier.name, barrier.phase, bytes);
  end_phase_if_due(who.warp, barrier);
}

uint64_t arrive(const Signaller& who, Mbarrier& barrier, int64_t count, bool drops) {
  if (barrier.pending - barrier.arrivals_under_way < count) hurry(who.warp, barrier);
  if (count > barrier.pending) stop_at(who, barrier.name, {"mbarrier.many_arrivals"_id, {{"count", barrier.expected}}});
  const uint64_t state = uint64_t(barrier.pending) << 1 | barrier.parity();
  if (drops) barrier.expected -= int(count);
  barrier.pending -= int(count);
  signal(who, SignalKind::arrive, barrier.name, barrier.phase, count);
  end_phase_if_due(who.warp, barrier);
  return state;
}

void arrive_after_copies(const Signaller& who, Mbarrier& barrier, bool is_expected) {
  const int count = lane_count(who.lanes);
  if (barrier.pending <= barrier.arrivals_under_way) hurry(who.warp, barrier);
  if (!is_expected) barrier.pending += count;
  if (barrier.pending - barrier.arrivals_under_way < count)
    stop_at(who, barrier.name, {"mbarrier.many_arrivals"_id, {{"count", barrier.expected}}});
  barrier.arrivals_under_way += count;
  barrier.under_way.emplace_back(0, who.culprit(), 0, count,
                                 [&warp = who.warp, lanes = who.lanes, last = who.warp.context->operations](LaneMask) {
                                   warp.copies.land_until(lanes, last);
                                 });
  signal(who, SignalKind::copies_arrive, barrier.name, barrier.phase, count);
  note_news(who.warp);
}

void start_transfer(Warp& warp, Mbarrier& barrier, AsyncOperation operation, Landing landing) {
  operation.barrier = barrier.name;
  operation.phase = barrier.phase;
  barrier.under_way.emplace_back(announce(warp, operation),
                                 Context::culprit(warp, operation.instruction, first_lane(operation.lanes)),
                                 operation.bytes, 0, std::move(landing));
  note_news(warp);
}

void arrive_at_cluster_barrier(const Signaller& who) {
  Warp& warp = who.warp;
  if (((warp.at_cluster_barrier | warp.past_cluster_barrier) & who.lanes) != 0)
    warp.context->stop(FindingKind::barrier, who.culprit(), "cluster.arrives_twice"_id);
  warp.at_cluster_barrier |= who.lanes;
  warp.block->cluster->has_arrivals = true;
  signal(who, SignalKind::arrive, {}, warp.block->cluster->phase, lane_count(who.lanes));
  note_news(warp);
}

bool end_cluster_phase(Cluster& cluster) {
  const auto has_come = [](const Warp& warp) { return (warp.live & ~warp.at_cluster_barrier) == 0; };
  if (!cluster.has_arrivals ||
      !std::ranges::all_of(cluster.blocks, [&](const Block& it) { return std::ranges::all_of(it.warps, has_come); }))
    return false;
  for (Block& block : cluster.blocks) {
    for (Warp& warp : block.warps) warp.past_cluster_barrier = std::exchange(warp.at_cluster_barrier, 0);
  }
  cluster.has_arrivals = false;
  const Block& last = cluster.blocks.back();
  last.warps.front().context->observers.resume(last.number, last.seat);
  tell(last.warps.front(), Topic::asynchrony, &Observer::signals, Signal{SignalKind::phase_ends, {}, cluster.phase++});
  note_news(last.warps.front());
  return true;
}

Awaited awaiting(const Signaller& who, const Mbarrier& barrier) {
  const Block& block = *who.warp.block;
  if (barrier.name.rank != block.rank) stop_at(who, barrier.name, "mbarrier.remote_wait"_id);
  return {int(std::ranges::find(block.mbarriers, barrier.name, &Mbarrier::name) - block.mbarriers.begin())};
}

bool await_phase(Warp& warp, Path& path) {
  // Time passes here. Kernels in wide use count on that for an earlier store, which is a finding but goes well.
  warp.context->version += warp.bulk_copies.land_until(kAllLanes, UINT64_MAX);
  if (may_go_on(warp, path.lanes)) {
    finish_wait(warp, path);
    return true;
  }
  path.state = Path::State::at_phase;
  path.rounds_suspended = 0;
  park(warp, path);
  warp.block->suspended |= lane_bit(warp.number);
  return false;
}

LaneMask take_phase(const Signaller& who) {
  Warp& warp = who.warp;
  LaneMask ended = 0;
  for_each_awaited(warp, who.lanes, [&](const Awaited& awaited, LaneMask lanes) {
    const Signaller waiter{warp, who.instruction, lanes, who.is_relaxed};
    if (awaited.barrier == Awaited::kClusters) {
      warp.past_cluster_barrier &= ~lanes;
      signal(waiter, SignalKind::wait, {}, warp.block->cluster->phase - 1);
    } else if (const Mbarrier& barrier = warp.block->mbarriers[awaited.barrier]; barrier.parity() != awaited.parity) {
      ended |= lanes;
      signal(waiter, SignalKind::wait, barrier.name, barrier.phase - 1);
    }
  });
  return ended;
}

void wake_waiters(Block& block) {
  end_waits(block, [](Warp& warp, const Path& path) { return may_go_on(warp, path.lanes); });
  let_go(block, kRoundsOfHoldingBack);
}

bool stop_holding_back(Block& block) { return let_go(block, 0); }

bool land_everything(Block& block) {
  Context& context = *block.warps.front().context;
  const uint64_t before = context.version;
  for (Mbarrier& barrier : block.mbarriers) {
    while (!barrier.under_way.empty()) land_next(block.warps.front(), barrier);
  }
  for (Warp& warp : block.warps) {
    for (Groups* groups : {&warp.copies, &warp.bulk_copies})
      context.version += groups->land_until(kAllLanes, UINT64_MAX);
  }
  return context.version != before;
}

bool time_out(Block& block) {
  return end_waits(block, [](const Warp& warp, const Path& path) {
    return warp.awaited[first_lane(path.lanes)].barrier != Awaited::kClusters;
  });
}

}  // namespace warploom::exec
