#include "sim/timing/store_joiner.h"

#include <utility>

#include "sim/costs/coalescing.h"
#include "sim/device/occupancy.h"

namespace warploom::timing {
namespace {

constexpr double kLingering = 10;  // cycles, even if the way is clear
constexpr int kStepsInARow = 3;
constexpr int kStepsOfLittleWork = 24;

}  // namespace

bool StoreJoiner::is_still_there(const Waiting& earlier, double now, const Store& store) const {
  const int room = gpu_.joining_lines;
  if (count_ - earlier.number < uint64_t(room) && now < earlier.leaves_at + kLingering) return true;
  // Between two stores that a warp makes in a row come one from each other scheduler, however many warps are waiting.
  if (earlier.slot != store.slot || store.lines_in_request * kSchedulers >= (store.has_been_read ? 2 * room : room))
    return false;
  // If there is a little work between them, about half still do, where L1 has the line.
  return store.steps_since_last <= kStepsInARow ||
         (store.has_been_read && store.steps_since_last <= kStepsOfLittleWork && store.line.number % 2 == 0);
}

int StoreJoiner::packets_for(double now, const Store& store) {
  constexpr size_t kRemembered = 1024;
  waiting_.resize(kRemembered);
  Waiting& earlier = waiting_[(hashed(store.line.number / 64) + store.line.number) % kRemembered];
  const int sectors = sector_count(store.line.sectors);
  const int bytes = sectors * store.bytes_in_a_sector;
  if (earlier.line.number != store.line.number || !is_still_there(earlier, now, store)) {
    newest_ = &(earlier = {store.line, ++count_, now, store.slot, bytes});
    if (made_whole_ == 0) return sectors + 1;
    --made_whole_;
    return sectors;
  }
  const int fresh = sector_count(store.line.sectors & ~earlier.line.sectors);
  earlier.line.sectors |= store.line.sectors;
  const int missing = sector_count(earlier.line.sectors) * costs::kSectorBytes - earlier.bytes;
  earlier.bytes += bytes;
  // A share of a sector is rounded down.
  if (missing > bytes / 2 && missing - bytes <= bytes / 2) ++made_whole_;
  return fresh;
}

void StoreJoiner::leaves_at(double time) {
  if (newest_ != nullptr) std::exchange(newest_, nullptr)->leaves_at = time;
}

}  // namespace warploom::timing
