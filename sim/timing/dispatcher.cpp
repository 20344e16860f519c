#include "sim/timing/dispatcher.h"

namespace warploom::timing {

Cycle Dispatcher::room_in_row(int first_sm) const {
  Cycle from = 0;
  for (int sm = first_sm; sm < first_sm + cluster_size_; ++sm)
    from = std::max(from, rooms_[sm].empty() ? kNever : rooms_[sm].front());
  return from;
}

void Dispatcher::add_room(int sm, Cycle from) {
  rooms_[sm].insert(std::ranges::upper_bound(rooms_[sm], from), from);
  first_room_ = std::min(first_room_, room_in_row(sm / cluster_size_ * cluster_size_));
}

Dispatcher::Order Dispatcher::send(double cycles) {
  const Cycle now = next();
  const int sms = int(rooms_.size());
  int chosen = 0;
  ptrdiff_t most = 0;
  // Of rows that are equally empty, it takes the next after the last.
  for (int step = cluster_size_; step <= sms; step += cluster_size_) {
    const int row = (last_row_ + step) % sms;
    if (room_in_row(row) > now) continue;
    const ptrdiff_t places = std::ranges::upper_bound(rooms_[row], now) - rooms_[row].begin();
    if (places > most) most = places, chosen = row;
  }
  last_row_ = chosen;
  for (int sm = chosen; sm < chosen + cluster_size_; ++sm) rooms_[sm].erase(rooms_[sm].begin());
  first_room_ = kNever;
  for (int row = 0; row < sms; row += cluster_size_) first_room_ = std::min(first_room_, room_in_row(row));
  pace_.serve(double(now), cycles);
  return {chosen, now};
}

}  // namespace warploom::timing
