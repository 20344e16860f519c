// One side of one launch. The simulator, the GPU's probes and the tile interpreter all fill this
// same plain type, and no analysis or view needs to know which of them did.
//
// It has totals for the whole launch, and lane-by-lane detail for a bounded set of blocks.
// Traces are saved: enumerations go by number, and the structs that are kept in bulk by layout.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/core/element.h"
#include "sim/core/geometry.h"
#include "sim/device/occupancy.h"
#include "sim/device/region.h"
#include "sim/device/tensor_map.h"
#include "sim/trace/finding.h"

namespace warploom {

// An address that means the same on every device: a region, and an offset that may lie outside it.
struct Place {
  static constexpr int kUnknown = -1;
  int64_t offset : 44 = 0;
  int64_t region : 20 = kUnknown;
  bool operator==(const Place&) const = default;
};

// One warp executing one PTX instruction.
struct Event {
  static constexpr int32_t kNone = -1;
  int32_t instruction = 0;
  LaneMask active = 0;     // the lanes that came to it together
  LaneMask executed = 0;   // those whose guard was true; for a branch, those that took it
  int32_t places = kNone;  // in WarpDetail::places
  int32_t values = kNone;  // in WarpDetail::values
  uint32_t cycle = 0;      // since the SM's first warp started
};

enum class Stall : uint8_t {
  issuing,
  result,        // an earlier arithmetic result, or the pause that follows a branch
  memory,        // global or local memory, or a texture
  shared,        // shared memory or a shuffle
  constant,      // a constant, a kernel parameter, a thread's index, or its instructions
  barrier,       // other warps
  pipe,          // the unit that it needs is busy
  not_selected,  // ready, but the scheduler issued another warp
};
inline constexpr int kStallCount = 8;

// Tells apart the waits for something that another warp, or an asynchronous unit, has to do.
enum class Awaited : uint8_t {
  nothing,   // the stall says all
  copy,      // an asynchronous copy, also when an mbarrier counts its bytes
  product,   // a warpgroup's matrix product
  mbarrier,  // other warps' arrivals there
  flag,      // a value that another warp has to write
  lock,
  cluster,  // the cluster's barrier
};
inline constexpr int kAwaitedCount = 7;

// A stretch of a warp's life. A warp's spans follow each other with no gap.
struct Span {
  uint32_t start = 0;
  uint32_t end = 0;
  int32_t instruction = -1;  // the one issued, or the one waited for
  Stall stall = Stall::issuing;
  Awaited awaited = Awaited::nothing;
  uint8_t barrier = 0;   // a named barrier's number; or 1 for the block's first mbarrier to be set up, and so on
  uint8_t ended_by = 0;  // 1 + the warp whose arrival or copy ended the wait; 0 if it is none of this block's
};

// The lanes of an access that went to the shared memory of other blocks of the cluster.
struct PeerAccess {
  int32_t event = 0;
  LaneMask lanes = 0;
  Lanes<uint8_t> ranks{};
};

struct WarpDetail {
  std::vector<Event> events;
  std::vector<Lanes<Place>> places;
  std::vector<Lanes<uint64_t>> values;  // what the instruction left in its first result
  std::vector<Span> spans;              // simulated only
  std::vector<PeerAccess> peers;        // the same, in the order of the events

  // Its lanes are none if the event stayed in its own block.
  PeerAccess peers_of(int event) const;
};

// One tile block executing one operation on a whole tile.
struct TileEvent {
  enum class Kind : uint8_t { compute, load, store, atomic };
  Kind kind = Kind::compute;
  std::string operation;
  int line = 0;
  std::vector<int64_t> shape;
  std::vector<double> values;        // the result, or what was stored
  std::vector<Place> places;         // for each cell of a memory operation; a masked cell's region is unknown
  std::vector<int64_t> array_shape;  // of the array that a view cuts into tiles
};

// Work that a thread starts, and that goes on without it until someone waits for it.
enum class AsyncKind : uint8_t {
  copy,         // cp.async: each lane's 4, 8 or 16 bytes
  bulk_copy,    // cp.async.bulk and cp.reduce.async.bulk: one stretch of bytes
  tensor_copy,  // the same for a box of a tensor map
  store,        // st.async and red.async
  matrix,       // wgmma
};

// One asynchronous operation of a block. A multicast copy is one for each block that it goes to.
struct AsyncEvent {
  int32_t warp = 0;
  int32_t event = 0;  // among that warp's: where it was started
  AsyncKind kind = AsyncKind::copy;
  uint8_t reduces = 0;
  uint16_t rank = 0;  // in the cluster, of the block whose shared memory it writes, or else reads
  uint32_t bytes = 0;
  Place from;                  // for a tensor, its first element, and `corner` says where the box is
  Place to;                    // unknown for a wgmma
  Place barrier;               // the mbarrier that counts its bytes, if one does
  int32_t map = Event::kNone;  // in BlockDetail::maps
  TensorMap::Each<int32_t> corner{};
  uint32_t shared_address = 0;  // of a box. TensorMap::swizzled() goes by it
  // The first wait in this block that found it complete, if one did.
  int32_t waiting_warp = Event::kNone;
  int32_t waiting_event = Event::kNone;
  uint32_t end_cycle = 0;  // as Event::cycle; 0 if it was not timed
};

// What is done to an mbarrier, or to the cluster's barrier.
enum class SignalKind : uint8_t {
  init,
  inval,
  expect,  // it is to wait for more bytes
  arrive,
  copies_arrive,  // cp.async.mbarrier.arrive: each lane arrives once its copies so far are complete
  complete,       // bytes have come
  phase_ends,     // told straight after the signal that brought it about
  wait,           // a wait has ended, because the phase had
};

// A warp's arrival or wait. A wait was ended by the arrivals with its barrier and phase.
struct SignalEvent {
  int32_t warp = 0;
  int32_t event = 0;
  Place barrier;  // unknown for the cluster's
  int32_t phase = 0;
  SignalKind kind = SignalKind::arrive;
  uint8_t unused = 0;
  uint16_t rank = 0;  // of the block that has the mbarrier
};

struct BlockDetail {
  uint64_t block = 0;
  bool complete = true;  // false if there were more events than there was room for
  std::vector<WarpDetail> warps;
  std::vector<TileEvent> tile_events;
  std::vector<AsyncEvent> operations;  // simulated only, like the next two
  std::vector<SignalEvent> signals;
  std::vector<TensorMap> maps;  // without their addresses
};

// Where and when a warp ran. Cycles count from the start of its SM's first warp.
struct WarpRun {
  uint16_t sm = 0;
  uint16_t slot = 0;
  uint32_t start = 0;
  uint32_t end = 0;
};

// What one PTX instruction did over the whole launch. Memory figures are the machine's, after lowering.
struct Totals {
  uint64_t executions = 0;  // by warps
  uint64_t lanes = 0;
  uint64_t splits = 0;  // times that a branch sent a warp's lanes different ways
  uint64_t global_requests = 0;
  uint64_t sectors = 0;
  uint64_t ideal_sectors = 0;
  uint64_t shared_requests = 0;
  uint64_t wavefronts = 0;
  uint64_t ideal_wavefronts = 0;
  uint64_t constant_requests = 0;
  uint64_t constant_passes = 0;

  Totals& operator+=(const Totals& other);
  bool operator==(const Totals&) const = default;
};

// The machine code that the timing model steered its warps through.
struct Replay {
  uint64_t instructions = 0;        // by warps; scaled up from a sample
  uint64_t divergent_branches = 0;  // the same
  uint64_t lost_warps = 0;          // timed warps whose way did not have the barriers and accesses that they executed
  int lost_at_line = 0;             // of the source, for the first of them
};

// What the timing model can say beyond the number of cycles.
struct TimingDetail {
  using Stalls = std::array<uint64_t, kStallCount>;
  uint64_t timed_blocks = 0;   // fewer than the grid's if the cycles are estimated from a sample
  std::vector<Stalls> stalls;  // warp-cycles of the timed blocks, by the instruction issued or waited for
  double achieved_occupancy = 0;
  double l1_bytes = 0;  // moved by each level over the whole launch
  double l2_bytes = 0;
  double dram_bytes = 0;
  double dram_peak_share = 0;
  Message bound;  // one sentence
  Replay replay;
};

// A simulated launch as the light probes would read it. They take the clock at a warp's first instruction and just
// before its last, so they miss the start-up, and the stores and atomics that are still on their way at the end.
struct ProbedCycles {
  uint64_t cycles = 0;
  uint64_t start_up = 0;  // the cycle of an SM's first instruction
  // With all of a tiny launch's data in the near half of L2, and in the far half. Otherwise the same as `cycles`.
  uint64_t fewest = 0;
  uint64_t most = 0;
};

// What only a real GPU can say.
struct MeasuredDetail {
  uint64_t fewest_cycles = 0;  // over the repeated launches whose median is Trace::cycles
  uint64_t most_cycles = 0;
  double overhead = 0;  // of the light probes: the quickest launch with them, over the quickest without, less one
};

// What a tile kernel moved. Each tile counts the sectors that it touches, whichever threads fetch them.
struct TileTraffic {
  struct Way {
    uint64_t tiles = 0;
    uint64_t bytes = 0;
    uint64_t sectors = 0;
  };
  Way loads;
  Way stores;
};

struct Trace {
  enum class Origin : uint8_t { simulated, measured };

  Origin origin = Origin::simulated;
  std::string device;
  LaunchShape shape;
  std::optional<uint64_t> cycles;  // as Nsight Compute counts them if simulated, and as probes do if measured
  std::optional<double> microseconds;
  std::optional<double> least_microseconds;  // of the launches whose median that is
  std::optional<int> registers_per_thread;
  std::optional<int> threads_per_tile_block;
  std::optional<Occupancy> occupancy;
  std::optional<TimingDetail> timing;
  std::optional<ProbedCycles> as_probed;
  std::optional<MeasuredDetail> measured;
  std::optional<TileTraffic> tile_traffic;

  std::vector<Region> regions;
  bool ran_to_end = true;            // false if a finding stopped it
  std::vector<Totals> totals;        // by PTX instruction; empty if not every block was seen
  std::vector<uint64_t> masked;      // the same: lanes whose guard spared them arithmetic; empty if none did
  std::vector<WarpRun> warp_runs;    // for the first blocks, warp by warp; empty if not timed
  std::vector<BlockDetail> details;  // in block order
  std::vector<BufferSummary> buffers;
  std::string printed;
  std::vector<Finding> findings;

  uint64_t warp_instructions() const;
  const BlockDetail* detail_of(uint64_t block) const;
  const WarpDetail* detail_of(uint64_t block, int warp) const;
  const WarpRun* run_of(uint64_t block, int warp) const;
  // The cycles to set beside the other side's: they mean the same on both.
  std::optional<uint64_t> probed_cycles() const;
  bool is_sampled() const { return timing && timing->timed_blocks < shape.grid.volume(); }
};

MessageId words_for(Stall stall);  // "waiting for memory"

}  // namespace warploom
