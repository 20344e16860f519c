#include "sim/timing/atomic_units.h"

#include <bit>
#include <utility>

namespace warploom::timing {

// If nearly all of a sample's SMs update a line, so would those outside it. A line of a few blocks' own gets no more.
bool AtomicUnits::is_for_all_sms(const Atomic& atomic) {
  constexpr size_t kRemembered = 1 << 14;
  constexpr int kBits = 64;
  if (share_ >= 1) return true;
  sharers_.resize(kRemembered);
  Sharers& it = sharers_[hashed(atomic.line.number) % kRemembered];
  if (it.line != atomic.line.number) it = {atomic.line.number};
  it.sms |= uint64_t{1} << atomic.sm % kBits;
  return 4 * std::popcount(it.sms) >= 3 * std::min(sms_, kBits);
}

double AtomicUnits::serve(double now, const Atomic& atomic) {
  Unit& unit = units_[atomic.place.slice_on(atomic.place.home)];
  const Line last = std::exchange(unit.last, atomic.line);
  const bool repeats = last.number == atomic.line.number && (last.sectors & atomic.line.sectors) != 0;
  const double cycles = std::max(repeats ? atomic.cycles_to_repeat : gpu_.l2_atomic_cycles,
                                 sector_count(atomic.line.sectors) * gpu_.l2_slices * gpu_.l2_request_cycles);
  const double done = unit.serve(now, is_for_all_sms(atomic) ? cycles / share_ : cycles);
  double& jam = jams_[atomic.place.slice_on(atomic.side) % jams_.size()];
  jam = std::max(jam, done);
  return done;
}

}  // namespace warploom::timing
