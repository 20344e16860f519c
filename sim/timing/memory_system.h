// The L2 cache and the ways to it, which all SMs share.
//
// L2 has two sides, each near half of the SMs and cut into slices. A line's home is a slice on one side. An SM on
// the other side gets it over one of the links between the two, and its own side then keeps a copy.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "sim/timing/activity.h"
#include "sim/timing/dram.h"

namespace warploom::timing {

class MemorySystem {
 public:
  // `uploaded_bytes` is empty for cold caches. `sms` are timed, and are `share` of those that the launch uses.
  // They get that part of the bandwidth.
  MemorySystem(const Profile& gpu, std::optional<uint64_t> uploaded_bytes, int sms, double share);

  // SMs take turns to run a few cycles each, so their requests do not come in time order. For
  // queueing, all requests of one turn count as arriving at its start.
  void begin_turn(Cycle now) { turn_ = double(now); }

  // Returns when the data is back at the SM.
  double read(double now, int sm, Line line);
  // The same for a line of a bulk copy. Those wait in long queues, where requests for one line find each other.
  double read_in_bulk(double now, int sm, Line line);
  // Bytes that another SM of its cluster has read for this one too. Returns when they have got through to it.
  double echo(int sm, double bytes);
  // Both return when L2 has taken the request. `packets` are 32 bytes each.
  double write(double now, int sm, Line line, int packets);
  double update(double now, int sm, Line line, int packets, double cycles_for_a_sector);
  // There and back, with nothing in the way.
  double round_trip(int sm, Line line) const;
  // From the cache of constants and instructions that stands behind the SMs' own. Returns when the line has come.
  double read_constants(double now);
  // The SMs queue there for a kernel's first instructions. The wait of one alone is part of the launch's latency.
  double read_code(double now);
  // A jam of atomics is no fair queue: later ones overtake the unluckiest read. Returns how much longer that makes a
  // launch that would end at `end`.
  double overtaking(double end) const;

  double l2_bytes() const { return l2_bytes_; }
  double dram_bytes() const { return dram_.bytes(); }
  double l2_busy() const { return std::max({slices_.busy(), links_.busy(), returns_.busy()}); }
  double excess_of_busiest_slice() const { return slices_.busy() - 2 * slices_.mean_busy(); }
  double dram_busy() const { return dram_.busy(); }
  double atomics_busy() const { return atomic_units_.busy(); }

 private:
  struct Slice : Server {
    std::array<uint64_t, 4> just_read{};
  };
  struct BulkRead {
    uint64_t line = 0;
    int sm = -1;
    double served = 0;
  };
  struct AtomicUnit : Server {
    Line last{};
  };

  double through(Server& server, double now, double cycles) const { return std::max(now, server.serve(turn_, cycles)); }
  double cross(double now, Server& link, double bytes) const;
  uint64_t run_of(Line line) const;
  int side_of(int sm) const { return sm / sms_in_a_row_ % 2; }
  int home_of(Line line) const;
  bool is_far(int side, Line line) const;
  bool is_resident(Line line) const;
  uint64_t slice_of(int side, Line line) const;
  double request_cycles() const { return gpu_.l2_slices * gpu_.l2_request_cycles; }  // in one slice
  double slice_cycles(Line line) const;
  // The last two say what its bytes count for on their way back, without company and with it.
  double read(double now, int sm, Line line, bool has_company, double alone, double joined);
  // When the sectors are in one side's part of the cache.
  double fetch(double now, int side, Line line);

  const Profile& gpu_;
  int run_bits_;  // a run's lines are a power of two
  double share_;
  double sms_in_use_;  // by the whole launch
  int sms_in_a_row_;   // on one side
  double turn_ = 0;
  bool is_cold_;
  double resident_share_;  // of what was uploaded, that is still in L2 when it is wanted
  SectorCache cache_;
  Pool<Slice> slices_;
  Pool<AtomicUnit> atomic_units_;  // a sample has them all, and each is slower, as one may get every request
  Pool<> returns_;                 // neighbouring SMs share the way back
  Pool<> ways_out_;
  std::vector<BulkRead> bulk_reads_;  // the latest, by line and side
  Pool<> links_;
  Server constants_;
  Dram dram_;
  uint64_t far_writes_ = 0;
  double atomics_done_ = 0;
  double longest_jam_ = 0;  // that a read has waited in
  double l2_bytes_ = 0;
};

}  // namespace warploom::timing
