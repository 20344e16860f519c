#include "sim/exec/compiled/habit.h"

#include "sim/exec/compiled/hot_code.h"
#include "sim/exec/context.h"

namespace warploom::exec {

Habit::Habit(const Program& program, const Batch& batch)
    : address_(program.sites[batch.sites.front()].address),
      has_leader_(program.sites[batch.sites.front()].leader.has_value()),
      batch_(batch) {}

void Habit::start_afresh(const Warp& warp, const Access& first) {
  tell_untold(*warp.context);
  block_ = warp.block;
  listeners_ = warp.block->audience.of_accesses_to(first.area.space);
  first_ = first;
  spread_ = *first.spread;
  to_origin_ = first.origin - warp.get(address_, first_lane(first.lanes));
  least_origin_ = -spread_.lowest - batch_.least_offset;
  leeway_ = first.area.bytes - (first.end() - first.first()) - (batch_.most_offset - batch_.least_offset);
  last_round_ = 0;
}

void Habit::learn(const Warp& warp) {
  const Context& context = *warp.context;
  const Access& first = context.routes[batch_.sites.front()].last();
  const uint32_t listeners = warp.block->audience.of_accesses_to(first.area.space);
  Patience patience = Patience::whole_launch;
  for (const int site : batch_.sites) {
    if (context.state.program.sites[site].is_silent) continue;
    patience = std::min(patience, context.observers.patience_with(listeners, context.routes[site].last()));
    if (patience == Patience::none) return;
  }
  if (warp.block != block_ || listeners != listeners_ || first.spread->serial != spread_.serial ||
      first.area.data != first_.area.data)
    start_afresh(warp, first);
  if (context.round > last_round_) heard_ = 0, last_round_ = UINT64_MAX;
  if (patience == Patience::until_a_barrier) last_round_ = context.round;
  heard_ |= lane_bit(place_in_sector(first.origin));
}

void Habit::tell_untold(const Context& context) {
  const std::vector<MemorySite>& sites = context.state.program.sites;
  const Extent origins = std::exchange(origins_, {});
  for (int place = 0; !origins.empty() && place < kSectorBytes; ++place) {
    const uint64_t times = std::exchange(untold_[place], 0);
    for (const int number : batch_.sites) {
      if (times == 0 || sites[number].is_silent) continue;
      const int64_t offset = sites[number].offset - sites[batch_.sites.front()].offset;
      Access like = first_;
      like.site = &sites[number];
      like.spread = &spread_;
      like.origin = int64_t(round_up(origins.first, kSectorBytes)) + place + offset;
      const Extent reach{origins.first + offset + spread_.lowest,
                         origins.end - 1 + offset + spread_.highest + like.site->bytes};
      context.observers.tell(listeners_, &Observer::loads_again, like, times, reach);
    }
  }
}

}  // namespace warploom::exec
