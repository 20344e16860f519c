// How a matrix is spread over the registers of a warp.
#pragma once

#include <string>
#include <vector>

#include "sim/exec/decoder.h"

namespace warploom::exec {

// A matrix of raw elements, row after row.
using Cells = std::vector<uint64_t>;

// Each bit of a lane's number, and of an element's number in its lane, is one bit of the element's row or column.
// "c1c2r0r1r2c0" says that the lane's five bits are bits 1 and 2 of the column and bits 0 to 2 of the row, and that
// the element's one bit is bit 0 of the column.
using Placement = std::string;

// The rule behind the layouts that PTX documents for A, for C, and for B turned on its side. In a strip of eight rows,
// four lanes share each row, and each holds `run` neighbours. A lane's runs go down `tall` rows, then along, then on
// down.
Placement in_strips(int rows, int columns, int run, int tall);
Placement transposed(Placement placement);

class Fragment {
 public:
  Fragment(Placement placement, int element_bits, int elements_per_slot, std::vector<Slot> slots);

  int rows() const { return rows_; }
  int columns() const { return columns_; }
  int slots_needed() const { return int(cell_of_.size()) / elements_per_slot_; }
  int cell_of(int lane, int element) const { return cell_of_[element][lane]; }
  Fragment on_its_side() const { return {transposed(placement_), element_bits_, elements_per_slot_, slots_}; }

  Cells gather(const Warp& warp) const;
  // Slots beyond those needed repeat the first ones, as wmma's do.
  void scatter(const Warp& warp, const Cells& cells) const;

 private:
  Placement placement_;
  int rows_;
  int columns_;
  int element_bits_;
  int elements_per_slot_;
  std::vector<Slot> slots_;
  std::vector<Lanes<uint16_t>> cell_of_;  // by element and lane
};

}  // namespace warploom::exec
