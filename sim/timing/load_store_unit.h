// One SM's way to memory: shared memory and L1, which have one data path between them, and the ports to L2.
#pragma once

#include <array>
#include <span>

#include "sim/costs/coalescing.h"
#include "sim/timing/steps.h"
#include "sim/timing/write_port.h"

namespace warploom::timing {

class LoadStoreUnit {
 public:
  struct Timing {
    double released;  // when its registers have been read
    double taken;     // when the unit has done with it
    double result;    // when a load's value is there
  };

  LoadStoreUnit(const Profile& gpu, MemorySystem& memory, int sm, int l1_bytes)
      : gpu_(gpu),
        memory_(memory),
        sm_(sm),
        l1_(l1_bytes, costs::kLineBytes),
        in_line_(gpu.load_store_queue),
        port_(gpu, memory, sm, path_) {}

  // The warp that asks.
  struct Client {
    int slot;        // tells its local memory from another's
    uint64_t block;  // and its shared memory
    double free;     // when it had issued this request, and its last was done with
  };

  // A few requests can stand in line here. This is when there is room for the next.
  Cycle open_from() const { return open_from_; }
  Timing serve(Cycle now, const Step& step, const Request& request, std::span<const Line> lines, Client client);
  Timing spill(Cycle now, const Step& step, Client client);
  // For the asynchronous units, which share the path.
  void occupy(Cycle now, double passes) { path_.serve(double(now), passes); }
  void hold_until(double time) { path_.hold_until(time); }

  WritePort& port() { return port_; }
  double busy() const { return path_.busy(); }
  double port_busy() const { return std::max(incoming_.busy(), port_.busy()); }
  bool has_loaded() const { return incoming_.busy() > 0; }
  double l1_bytes() const { return l1_bytes_; }

 private:
  double passes_of(const Step& step, const Request& request, std::span<const Line> lines) const;
  double swap_in_turn(double now, int rivals, uint64_t address, uint64_t block);
  // Returns when the line's answer is there.
  double reach(double now, Line line, const Step& step, const Request& request);
  double translated(double now);
  double fetch(double now, Line line);
  double load(double now, Line line);
  void store(double now, Line line, const Request& request, const Step& step);
  double update(double now, Line line, const Request& request, const Step& step);

  const Profile& gpu_;
  MemorySystem& memory_;
  int sm_;
  SectorCache l1_;
  Backlog in_line_;
  Cycle open_from_ = 0;
  Server path_;
  Calendar answers_;
  Server incoming_;
  WritePort port_;
  std::array<double, 64> swapped_{};  // by a hash of the address: when the next loop of swaps can have it
  double translation_ready_ = -1;
  double l1_bytes_ = 0;
};

}  // namespace warploom::timing
