#include "app/marking/serial_work.h"

#include <bit>
#include <utility>

namespace warploom::app {

void BusiestFinder::block_starts(uint64_t block, size_t seat, Attention attention) {
  blocks_.take(seat) = {block};
  attention.listen(Topic::accesses);
}

// A thread that comes back to one flag or lock is waiting, and not at work.
void BusiestFinder::accesses(const Access& access) {
  if (access.area.space != ptx::Space::global && access.area.space != ptx::Space::shared) return;
  const Site& site = *access.site;
  const bool may_wait =
      site.kind == ptx::MemoryUse::Kind::atomic || (site.is_strong && site.kind == ptx::MemoryUse::Kind::load);
  for (const int lane : LanesOf(access.lanes)) {
    const int thread = access.warp * kWarpSize + lane;
    const std::byte* place = access.at(lane);
    if (!may_wait || std::exchange(blocks_->polled[{thread, site.instruction}], place) != place)
      count(thread, site.instruction);
  }
}

void BusiestFinder::count(int thread, int instruction) {
  if (thread >= std::ssize(blocks_->accesses)) blocks_->accesses.resize(thread + 1);
  const uint64_t accesses = ++blocks_->accesses[thread];
  if (accesses <= busiest.accesses) return;
  // The last access may come after the loop. One from the latter half is nearly sure to be in it.
  busiest = {accesses, blocks_->number, thread, std::has_single_bit(accesses) ? instruction : busiest.instruction};
}

}  // namespace warploom::app
