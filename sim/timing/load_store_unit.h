// One SM's way to memory: shared memory and L1, which have one data path between them, the port to
// L2, and the constant cache.
#pragma once

#include <deque>
#include <span>

#include "sim/costs/coalescing.h"
#include "sim/timing/memory_system.h"
#include "sim/timing/steps.h"

namespace warploom::timing {

class LoadStoreUnit {
 public:
  struct Timing {
    double taken;    // when the request has left the queue, and its registers are free
    double result;   // when a load's value is there
    double settled;  // when a store has reached L2
  };

  LoadStoreUnit(const Profile& gpu, MemorySystem& memory, int sm, int l1_bytes)
      : gpu_(gpu), memory_(memory), sm_(sm), l1_(l1_bytes, costs::kLineBytes) {}

  // The warp's slot tells its local memory from another's.
  Timing serve(Cycle now, const Step& step, const Request& request, std::span<const Line> lines, int slot);
  Timing spill(Cycle now, const Step& step, int slot);
  double read_constant(Cycle now, const Request* own);
  // For the asynchronous units, which share the path.
  void occupy(Cycle now, double passes) { path_.serve(double(now), passes); }
  void hold_until(double time) { path_.hold_until(time); }

  // When its queue has room for another instruction.
  Cycle has_room_at() const { return Cycle(path_.free_at() - kQueueCycles); }
  Cycle constant_has_room_at() const { return Cycle(constants_.free_at() - kQueueCycles); }
  double busy() const { return path_.busy(); }
  double port_busy() const { return std::max(incoming_.busy(), outgoing_.busy()); }
  double constants_busy() const { return constants_.busy(); }
  double l1_bytes() const { return l1_bytes_; }

 private:
  static constexpr double kQueueCycles = 32;

  double translated(double now);
  double fetch(double now, Line line);
  double load(double now, Line line);
  double send(double now, Line line, bool is_partial, const Step& step);

  const Profile& gpu_;
  MemorySystem& memory_;
  int sm_;
  SectorCache l1_;
  Server path_;
  Server incoming_;
  Server outgoing_;
  Server constants_;
  std::deque<double> on_their_way_;  // for each of the last packets sent, when L2 takes it
  double translation_ready_ = -1;
  bool has_constants_ = false;
  double l1_bytes_ = 0;
};

}  // namespace warploom::timing
