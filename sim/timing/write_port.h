// The way out of one SM for its stores and atomics. L1 writes through, so all of them go on to L2.
#pragma once

#include <deque>

#include "sim/timing/memory_system.h"
#include "sim/timing/store_joiner.h"

namespace warploom::timing {

class WritePort {
 public:
  // Stores are read out of L1 over `path` as they leave.
  WritePort(const Profile& gpu, MemorySystem& memory, int sm, Server& path)
      : gpu_(gpu), memory_(memory), sm_(sm), path_(path), joiner_(gpu) {}

  void store(double now, const StoreJoiner::Store& store);
  // Returns when L2 has done it. `is_of_several` says that it is not its request's only one.
  double update(double now, Line line, double cycles_to_repeat, bool is_of_several);

  // Sends the stores that have lingered long enough, while the way is clear.
  void catch_up(double now);
  // Sends them all. Returns when every store and atomic so far has reached L2.
  double settle(double now);

  double room_at() const { return room_at_; }  // when there was room for the last store or atomic
  double busy() const { return port_.busy(); }

 private:
  double clear_at() const { return std::max(port_.free_at(), way_clear_); }
  double send(double now, int packets);  // returns when they have left the SM
  void send(double now, const StoreJoiner::Store& store);
  void fill_way(double now, int packets, double taken, bool takes_turns);

  const Profile& gpu_;
  MemorySystem& memory_;
  int sm_;
  Server& path_;
  StoreJoiner joiner_;
  Server port_;
  std::deque<double> on_their_way_;  // for each of the last packets sent, when L2 takes it
  double way_clear_ = 0;
  double room_at_ = 0;
  double settled_ = 0;
  size_t lane_atomics_ = 0;
  size_t overflow_ = 0;  // how many of those found no room
};

}  // namespace warploom::timing
