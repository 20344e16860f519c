// The L2 cache and the ways to it, which all SMs share. Requests travel in packets of 32 bytes.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "sim/timing/allowances.h"
#include "sim/timing/atomic_units.h"
#include "sim/timing/dram.h"

namespace warploom::timing {

class MemorySystem {
 public:
  // `uploaded_bytes` is empty for cold caches. `sms` are timed, and are `share` of those that the launch uses.
  // They get that part of the bandwidth.
  MemorySystem(const Profile& gpu, const Device& device, std::optional<uint64_t> uploaded_bytes, int sms, double share);

  // SMs take turns to run a few cycles each, so their requests do not come in time order. For
  // queueing, all requests of one turn count as arriving at its start.
  void begin_turn(Cycle now) { turn_ = double(now); }

  // Returns when the data is back at the SM.
  double read(double now, int sm, Line line);
  // The same for a line of a bulk copy. Those wait in long queues, where requests for one line find each other.
  double read_in_bulk(double now, int sm, Line line);
  // Bytes that another SM of its cluster has read for this one too. Returns when they have got through to it.
  double echo(int sm, double bytes);
  // Both return when L2 has taken the request.
  double write(double now, int sm, Line line, int packets);
  double update(double now, int sm, Line line, int packets, double cycles_to_repeat);
  // There and back, with nothing in the way.
  double round_trip(int sm, Line line) const;
  // From the cache of constants and instructions that stands behind the SMs' own. Returns when the line has come.
  double read_constants(double now);
  // The SMs queue there for a kernel's first instructions. The wait of one alone is part of the launch's latency.
  double read_code(double now);

  double l2_bytes() const { return l2_bytes_; }
  double dram_bytes() const { return dram_.bytes(); }
  double l2_busy() const { return std::max({slices_.busy(), links_.busy(), returns_.busy()}); }
  double excess_of_busiest_slice() const { return slices_.busy() - 2 * slices_.mean_busy(); }
  double dram_busy() const { return dram_.busy(); }
  double atomics_busy() const { return atomic_units_.busy(); }

 private:
  using Place = L2Map::Place;
  struct Slice {
    Server in;
    Server tags;
    Server out;
    std::array<uint64_t, 4> just_read{};

    double busy() const { return std::max({in.busy(), tags.busy(), out.busy()}); }
  };
  // The last request for a line.
  struct Visitor {
    uint64_t line = 0;
    int from = -1;  // an SM or a side
    double served = 0;
  };
  // The packets that a write or an atomic takes on its way.
  struct Packets {
    int to_slice;
    double over_link;
    double back_over_link;
  };

  double through(Server& server, double now, double cycles) const { return std::max(now, server.serve(turn_, cycles)); }
  double request_cycles() const { return gpu_.l2_slices * gpu_.l2_request_cycles * slices_.slowness(); }  // in a slice
  // These three return when the request is through.
  double enter(double now, int side, Place place, double packets);
  double look_up(double now, int side, Place place);
  double cross(double now, int to_side, Place place, double packets);
  // The last two say what its bytes count for on their way back, without company and with it.
  double read(double now, int sm, Line line, bool has_company, double alone, double joined);
  double wait_for_others(double took, int sm, Line line, Place place) const;
  // When the sectors are in one side's part of the cache.
  double fetch(double now, int side, Line line, Place place);
  double send_home(double now, int sm, Line line, Place place, Packets packets);
  double take_from_other_side(double now, int side, Line line, Place place);
  double keep(double now, Line line);

  const Profile& gpu_;
  double share_;
  double sms_in_use_;  // by the whole launch
  double turn_ = 0;
  bool is_cold_;
  L2Map map_;
  SectorCache cache_;
  Pool<Slice> slices_;
  AtomicUnits atomic_units_;
  Pool<> returns_;  // neighbouring SMs share the way back
  Pool<> ways_out_;
  Pool<> links_;
  std::vector<Visitor> bulk_reads_;  // by line and side
  std::vector<Visitor> writes_;      // by line
  Server constants_;
  Dram dram_;
  Allowances crossings_;
  Allowances from_dram_;
  double l2_bytes_ = 0;
};

}  // namespace warploom::timing
