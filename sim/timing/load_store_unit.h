// One SM's way to memory: shared memory and L1, which have one data path between them, the port to
// L2, and the constant cache.
#pragma once

#include <span>

#include "sim/machine/kinds.h"
#include "sim/timing/memory_system.h"

namespace warploom::timing {

class LoadStoreUnit {
 public:
  struct Timing {
    double taken;    // when the request has left the queue, and its registers are free
    double result;   // when a load's value is there
    double settled;  // when a store has reached L2
  };

  LoadStoreUnit(const Profile& gpu, MemorySystem& memory, int l1_bytes)
      : gpu_(gpu), memory_(memory), l1_(l1_bytes, analysis::kLineBytes) {}

  // `owner` tells one warp's local memory from another's.
  Timing serve(Cycle now, machine::Kind kind, const Request& request, std::span<const Line> lines, uint64_t owner);
  double read_constant(Cycle now, int passes);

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
  double load(double now, Line line);
  double send(double now, Line line, const Request& request, bool is_atomic);

  const Profile& gpu_;
  MemorySystem& memory_;
  SectorCache l1_;
  Server path_;
  Server incoming_;
  Server outgoing_;
  Server constants_;
  double translation_ready_ = -1;
  double constants_ready_ = -1;
  double l1_bytes_ = 0;
};

}  // namespace warploom::timing
