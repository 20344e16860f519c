// Where an asynchronous copy's bytes come from and go to, as a picture shows them.
#pragma once

#include "sim/trace/trace.h"

namespace warploom::analysis {

enum class End : uint8_t { from, to };

inline Place place_of(const AsyncEvent& copy, End end) { return end == End::from ? copy.from : copy.to; }

struct ByteRun {
  int64_t offset = 0;
  int64_t bytes = 0;
};

// The bytes at one end, in that end's region. A box's parts outside its tensor are left out.
std::vector<ByteRun> runs_of(const Trace& trace, const BlockDetail& block, const AsyncEvent& copy, End end);

// One end as rectangles on a flat array. For a tensor that is its two innermost dimensions.
struct Plane {
  struct Box {
    int64_t x = 0;
    int64_t y = 0;
    int64_t width = 0;
    int64_t height = 0;
  };

  int64_t columns = 1;
  int64_t rows = 1;
  std::vector<Box> boxes;  // a tensor's may reach outside

  bool overhangs() const;
};

Plane plane_of(const Trace& trace, const BlockDetail& block, const AsyncEvent& copy, End end);

// Tensor cores and ldmatrix read shared memory in pieces of 16 bytes, one from each of eight rows at once.
struct Swizzling {
  static constexpr int kRows = 8;
  static constexpr int kPieceBytes = 16;
  static constexpr int kPiecesInALine = 8;  // which cover the 32 banks

  // Of a box whose first row is at this address in shared memory.
  Swizzling(const TensorMap& box_map, uint32_t shared_address) : map(box_map), address(shared_address) {}

  int pieces_in_a_row() const { return int(map.row_bytes()) / kPieceBytes; }
  int rows() const { return int(std::min<uint64_t>(map.rows(), kRows)); }
  // Counted in pieces from the start of the box's first line of 128 bytes.
  int place_of(int row, int piece) const;
  // To read the same piece of every row.
  int passes_for(int piece) const;

  TensorMap map;
  uint32_t address;
};

}  // namespace warploom::analysis
