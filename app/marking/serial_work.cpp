#include "app/marking/serial_work.h"

#include <bit>

namespace warploom::app {

void BusiestFinder::block_starts(uint64_t block, size_t seat, Attention attention) {
  blocks_.take(seat) = {block};
  attention.listen(Topic::accesses);
}

// A thread that waits for a flag or a lock is not at work.
void BusiestFinder::accesses(const Access& access) {
  const bool is_data = access.area.space == ptx::Space::global || access.area.space == ptx::Space::shared;
  if (!is_data || access.site->kind == ptx::MemoryUse::Kind::atomic) return;
  if (access.site->is_strong && access.site->kind == ptx::MemoryUse::Kind::load) return;
  for (const int lane : LanesOf(access.lanes)) count(access.warp * kWarpSize + lane, access.site->instruction);
}

void BusiestFinder::count(int thread, int instruction) {
  if (thread >= std::ssize(blocks_->accesses)) blocks_->accesses.resize(thread + 1);
  const uint64_t accesses = ++blocks_->accesses[thread];
  if (accesses <= busiest.accesses) return;
  // The last access may come after the loop. One from the latter half is nearly sure to be in it.
  busiest = {accesses, blocks_->number, thread, std::has_single_bit(accesses) ? instruction : busiest.instruction};
}

}  // namespace warploom::app
