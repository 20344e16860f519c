// What a block did, as the timing model needs to hear it: where each warp went, what each of its
// memory requests touched, and whom it waited for. The interpreter has already decided all of this.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "sim/costs/coalescing.h"
#include "sim/costs/regrouper.h"
#include "sim/timing/cues.h"
#include "sim/trace/asynchrony.h"

namespace warploom::timing {

inline constexpr int kConstantLineBytes = 64;

struct Request {
  int32_t instruction;
  ptx::Space space;
  uint8_t passes;  // through the banks, or through the constant cache
  uint8_t line_count;
  uint32_t first_line;        // in WarpActivity::lines
  uint8_t bytes_in_a_sector;  // on average, of those that it touches
  uint8_t remote_lines;       // and sectors, if it goes to the shared memory of another block of the cluster
  uint8_t remote_sectors;
  uint8_t rivals;            // of an atomic in shared memory: the most lanes on one address
  uint32_t nanoseconds = 0;  // if it is for a sleep
};

struct Line {
  uint64_t number : 60;
  uint64_t sectors : 4;
};

// How many of four bits are set. std::popcount is a call into the library on plain x86-64.
constexpr int sector_count(unsigned sectors) { return int(0x4332'3221'3221'2110 >> 4 * sectors & 15); }
constexpr double bytes_in(unsigned sectors) { return sector_count(sectors) * costs::kSectorBytes; }

// Some of a warp's lanes run through a segment of the kernel's Flow.
struct Visit {
  int32_t segment;
  LaneMask lanes;

  // In between stand notes of the lanes that had odd operands in the segment before.
  static Visit detour(int instruction, bool is_extreme, LaneMask lanes) {
    return {~(2 * instruction + is_extreme), lanes};
  }
  bool is_detour() const { return segment < 0; }
  int instruction() const { return ~segment / 2; }
  bool is_extreme() const { return ~segment % 2 != 0; }
  bool operator==(const Visit&) const = default;
};

// A bulk or tensor copy, or an asynchronous store.
struct Transfer {
  enum class Way : uint8_t {
    in,    // from global memory to shared
    echo,  // the same bytes as the last, for one more block of the cluster
    out,
    reduces,
    across,  // from one block's shared memory to another's
    stores,  // the same from registers
  };

  Way way = Way::in;
  int8_t peer = 0;  // how many ranks on from its own block the bytes go
  uint32_t bytes = 0;
  uint32_t first_line = 0;  // in WarpActivity::lines
  uint32_t line_count = 0;
  const void* map = nullptr;  // tells one tensor from another
  Gate* gate = nullptr;       // the mbarrier that counts its bytes, if one does
};

struct WarpActivity {
  std::vector<Visit> visits;
  std::vector<Request> requests;
  std::vector<Line> lines;
  std::vector<Cue> cues;
  std::vector<Transfer> transfers;

  void correct(const costs::Regrouping& regrouping);
  void add_odd_operands(int instruction, LaneMask plain, LaneMask extreme);
  void add_sleep(int instruction, uint32_t nanoseconds);
  void add_match(int instruction, int different_values);
  // `passes` is the request's cost in shared or constant memory.
  void add(const Access& access, int passes);
  void add(const AsyncOperation& operation, int rank);
  // Also counts an arrival into its gate.
  void cue(int instruction, Cue::Act act = Cue::Act::none, Gate* gate = nullptr);
};

struct BlockActivity {
  uint64_t block = 0;
  bool is_whole = true;  // false if it was too long to keep
  std::vector<WarpActivity> warps;
  std::shared_ptr<Gates> gates;  // its cluster's
};

}  // namespace warploom::timing
