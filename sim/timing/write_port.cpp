#include "sim/timing/write_port.h"

#include <cmath>

namespace warploom::timing {

using costs::kSectorBytes;

// L2 takes each SM's first atomics in turn. Only an SM with many more than fit is left waiting for all the others.
void WritePort::fill_way(double now, int packets, double taken, bool takes_turns) {
  const auto room = std::max<size_t>(gpu_.sm_write_buffer_bytes / kSectorBytes, 1);
  settled_ = std::max(settled_, taken);
  on_their_way_.insert(on_their_way_.end(), packets, taken);
  for (; on_their_way_.size() > room; on_their_way_.pop_front()) {
    const double patience = takes_turns ? std::min(double(++overflow_) / double(room), 1.0) : 1;
    way_clear_ = std::max(way_clear_, now + patience * (on_their_way_.front() - now));
  }
}

double WritePort::send(double now, int packets) {
  return port_.serve(std::max(now, way_clear_), packets * kSectorBytes / gpu_.sm_write_bytes);
}

void WritePort::send(double now, const StoreJoiner::Store& store) {
  const int packets = store.packets();
  const double sent = send(now, packets);
  path_.serve(0, gpu_.l1_miss_cycles / 2);
  fill_way(sent, packets, memory_.write(sent, sm_, store.line, packets), false);
}

void WritePort::store(double now, const StoreJoiner::Store& store) {
  joiner_.add(store);
  while (const std::optional<StoreJoiner::Store> pushed_out = joiner_.take_excess(store.line)) {
    room_at_ = std::max(room_at_, clear_at());
    send(now, *pushed_out);
  }
}

void WritePort::catch_up(double now) {
  while (clear_at() <= now) {
    const std::optional<StoreJoiner::Store> store = joiner_.take_due(now);
    if (!store) return;
    send(store->due, *store);
  }
}

double WritePort::settle(double now) {
  while (const std::optional<StoreJoiner::Store> store = joiner_.take_due(HUGE_VAL)) send(now, *store);
  return settled_;
}

double WritePort::update(double now, Line line, double cycles_to_repeat, bool is_of_several) {
  const int packets = sector_count(line.sectors) + (sector_count(line.sectors) > 1 ? 1 : 0);
  const double sent = send(now, packets);
  const double taken = memory_.update(sent, sm_, line, packets, cycles_to_repeat);
  // The atomics of several lanes take a third more room than those of one.
  fill_way(now, std::max(packets, is_of_several && ++lane_atomics_ % 3 == 0 ? 2 : 1), taken, is_of_several);
  room_at_ = std::max({room_at_, sent - gpu_.write_queue_cycles, way_clear_});
  return taken;
}

}  // namespace warploom::timing
