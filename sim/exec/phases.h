// Barriers at which arriving and waiting are apart: mbarriers, and the cluster's own.
//
// A warp that tests for a phase is suspended until the phase has ended, or until nothing else can run. The GPU may
// delay any warp for that long, and so a wait is one step, and not a loop of many.
#pragma once

#include "sim/exec/context.h"

namespace warploom::exec {

// Some lanes of a warp at one instruction, all with the same mbarrier.
struct Signaller {
  Warp& warp;
  int instruction;
  LaneMask lanes;
  bool is_relaxed = false;

  Culprit culprit() const { return Context::culprit(warp, instruction, first_lane(lanes)); }
};

// The mbarrier at a generic address. Ends the launch if there is none.
Mbarrier& mbarrier_at(const Signaller& who, const MemorySite& site, uint64_t address);
void init_mbarrier(const Signaller& who, const MemorySite& site, uint64_t address, uint32_t count);
void invalidate(const Signaller& who, Mbarrier& barrier);
void expect_bytes(const Signaller& who, Mbarrier& barrier, int64_t bytes);
void complete_bytes(const Signaller& who, Mbarrier& barrier, int64_t bytes);
// Returns the state that a wait can be given: the phase's parity, and above it the arrivals that were pending.
uint64_t arrive(const Signaller& who, Mbarrier& barrier, int64_t count, bool drops);
void arrive_after_copies(const Signaller& who, Mbarrier& barrier, bool is_expected);
// Tells of an operation, and has the mbarrier count its bytes.
void start_transfer(Warp& warp, Mbarrier& barrier, AsyncOperation operation, Landing landing);

void arrive_at_cluster_barrier(const Signaller& who);
// Returns true if every thread that is left had arrived.
bool end_cluster_phase(Cluster& cluster);

Awaited awaiting(const Signaller& who, const Mbarrier& barrier);
// Returns true, with the path moved on, if the phases that its lanes await have ended. Otherwise it is parked.
bool await_phase(Warp& warp, Path& path);
// For the end of a wait. Returns the lanes whose phase has ended.
LaneMask take_phase(const Signaller& who);
// Moves on the paths whose phases have ended.
void wake_waiters(Block& block);

// What is left to try when nothing can run. Each returns true if it changed anything.
bool stop_holding_back(Block& block);
bool land_everything(Block& block);
bool time_out(Block& block);

}  // namespace warploom::exec
