// Asynchronous operations and the barriers that count them, as the interpreter shows them to observers.
#pragma once

#include <span>

#include "sim/device/journal.h"
#include "sim/trace/access.h"

namespace warploom {

// Some bytes of one area, as offsets in it.
struct Piece {
  Area area;
  std::span<const Extent> runs;  // for cp.async, one for each lane that takes part
};

// A thread gathers its operations of each of these sorts in groups, and waits for the older groups.
enum class Queue : uint8_t { copies, bulk, matrix };
inline constexpr int kQueues = 3;

// An mbarrier, or with an unknown place the cluster's own barrier.
struct BarrierName {
  int rank = 0;  // of the block that has it
  Place place;

  bool is_clusters() const { return place.region == Place::kUnknown; }
  uint64_t key() const { return uint64_t(rank) << 48 | uint64_t(uint16_t(place.region)) << 32 | place.offset; }
  bool operator==(const BarrierName&) const = default;
};

// An agent of its own, which is sure to be complete only once someone has waited for it.
struct AsyncOperation {
  AsyncKind kind = AsyncKind::copy;
  int instruction = 0;
  int warp = 0;
  LaneMask lanes = 0;  // all that take part in a cp.async or a wgmma, and otherwise one
  uint32_t bytes = 0;  // in shared memory
  std::span<const Piece> reads;
  std::span<const Piece> writes;
  // It has one of these. A cp.async may also be counted by a later SignalKind::copies_arrive.
  std::optional<Queue> queue;
  std::optional<BarrierName> barrier;
  int phase = 0;  // of that barrier, which counts its bytes
  bool reduces = false;
  bool is_echo = false;  // a multicast copy is told once for each block, and only the first reads global memory
  const TensorMap* map = nullptr;
  TensorMap::Each<int32_t> corner{};
  uint32_t shared_address = 0;  // of a box
  uint64_t id = 0;              // among a host thread's, from 1 up

  // The piece that it reads or writes in global memory, if it has one.
  const Piece* global_piece() const {
    for (const std::span<const Piece> pieces : {reads, writes}) {
      if (!pieces.empty() && pieces.front().area.space == ptx::Space::global) return pieces.data();
    }
    return nullptr;
  }
  // Its global piece is read, is written, or is both for a reduction.
  ptx::MemoryUse::Kind global_use() const {
    using Kind = ptx::MemoryUse::Kind;
    return global_piece() == reads.data() ? Kind::load : reduces ? Kind::atomic : Kind::store;
  }
};

struct GroupWait {
  Queue queue;
  int instruction;
  int warp;
  LaneMask lanes;
  int groups_left;          // the newest, which may still be under way
  bool only_reads = false;  // it is enough that they have read their sources
};

// A wait was ended by the arrivals and the bytes that were signalled with its barrier and its phase.
struct Signal {
  SignalKind kind;
  BarrierName barrier;
  // Counts on through a second init. A wait names the last that has ended, which is -1 for a barrier that is fresh.
  int phase = 0;
  int instruction = 0;
  int warp = 0;
  LaneMask lanes = 0;       // none for an operation's bytes, which can be told while another block of the cluster runs
  uint32_t amount = 0;      // of arrivals, or of bytes
  uint64_t operation = 0;   // whose bytes have come
  bool is_relaxed = false;  // it puts no access in order, unless a fence goes with it
};

}  // namespace warploom
