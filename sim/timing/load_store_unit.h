// One SM's way to memory: shared memory and L1, which have one data path between them, and the port to L2.
#pragma once

#include <array>
#include <deque>
#include <span>

#include "sim/costs/coalescing.h"
#include "sim/timing/memory_system.h"
#include "sim/timing/steps.h"
#include "sim/timing/store_joiner.h"

namespace warploom::timing {

class LoadStoreUnit {
 public:
  struct Timing {
    double released;  // when its registers have been read
    double taken;     // when the request has left the queue
    double result;    // when a load's value is there
    double settled;   // when a store has reached L2
  };

  LoadStoreUnit(const Profile& gpu, MemorySystem& memory, int sm, int l1_bytes)
      : gpu_(gpu), memory_(memory), sm_(sm), l1_(l1_bytes, costs::kLineBytes), joiner_(gpu) {}

  // The warp that asks.
  struct Client {
    int slot;        // tells its local memory from another's
    uint64_t block;  // and its shared memory
    double drained;  // when its last request was done with
  };

  Timing serve(Cycle now, const Step& step, const Request& request, std::span<const Line> lines, Client client);
  Timing spill(Cycle now, const Step& step, Client client);
  // For the asynchronous units, which share the path.
  void occupy(Cycle now, double passes) { path_.serve(double(now), passes); }
  void hold_until(double time) { path_.hold_until(time); }

  double room_at() const { return room_at_; }  // when the way to L2 has room for the last write
  double busy() const { return path_.busy(); }
  double port_busy() const { return std::max(incoming_.busy(), outgoing_.busy()); }
  bool has_loaded() const { return incoming_.busy() > 0; }
  double l1_bytes() const { return l1_bytes_; }

 private:
  double passes_of(const Step& step, const Request& request, std::span<const Line> lines) const;
  double swap_in_turn(double now, int rivals, uint64_t address, uint64_t block);
  // Returns when the line's answer is there.
  double reach(double now, Line line, const Step& step, const Request& request, int slot, Timing& timing);
  double translated(double now);
  double fetch(double now, Line line);
  double load(double now, Line line);
  double send(double now, int packets);  // returns when they have left the SM
  // Both return when L2 has taken it.
  double store(double now, Line line, const Request& request, const Step& step, int slot);
  double update(double now, Line line, const Request& request, const Step& step);
  int packets_of_store(double now, Line line, const Request& request, const Step& step, int slot);
  void await_room(double now, int packets, double taken, bool takes_turns);

  const Profile& gpu_;
  MemorySystem& memory_;
  int sm_;
  SectorCache l1_;
  Server path_;
  Calendar answers_;
  Server incoming_;
  Server outgoing_;
  std::array<double, 64> swapped_{};  // by a hash of the address: when the next loop of swaps can have it
  StoreJoiner joiner_;
  std::deque<double> on_their_way_;  // for each of the last packets sent, when L2 takes it
  double room_at_ = 0;
  size_t lane_atomics_ = 0;
  size_t overflow_ = 0;  // how many of those found no room
  double translation_ready_ = -1;
  double l1_bytes_ = 0;
};

}  // namespace warploom::timing
