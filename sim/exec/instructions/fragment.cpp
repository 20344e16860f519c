#include "sim/exec/instructions/fragment.h"

#include <algorithm>

#include "sim/core/bytes.h"

namespace warploom::exec {

Placement in_strips(int rows, int columns, int run, int tall) {
  int row_bits = 0;
  int column_bits = 0;
  const auto down_to = [&](int count) {
    Placement bits;
    while (1 << row_bits < std::min(count, rows)) bits += {'r', char('0' + row_bits++)};
    return bits;
  };
  const auto along_to = [&](int count) {
    Placement bits;
    while (1 << column_bits < std::min(count, columns)) bits += {'c', char('0' + column_bits++)};
    return bits;
  };
  const Placement in_run = along_to(run);
  Placement placement = along_to(run * kWarpSize / std::min(rows, 8));
  placement += down_to(8) + in_run;
  placement += down_to(tall);
  placement += along_to(columns);
  return placement + down_to(rows);
}

Placement transposed(Placement placement) {
  for (size_t i = 0; i < placement.size(); i += 2) placement[i] = placement[i] == 'r' ? 'c' : 'r';
  return placement;
}

Fragment::Fragment(Placement placement, int element_bits, int elements_per_slot, std::vector<Slot> slots)
    : placement_(std::move(placement)),
      rows_(1 << std::ranges::count(placement_, 'r')),
      columns_(1 << std::ranges::count(placement_, 'c')),
      element_bits_(element_bits),
      elements_per_slot_(elements_per_slot),
      slots_(std::move(slots)),
      cell_of_(rows_ * columns_ / kWarpSize) {
  for (size_t number = 0; number < cell_of_.size() * kWarpSize; ++number) {
    for (size_t bit = 0; number >> bit != 0; ++bit) {
      const int step = (placement_[2 * bit] == 'r' ? columns_ : 1) << (placement_[2 * bit + 1] - '0');
      cell_of_[number / kWarpSize][number % kWarpSize] += (number >> bit & 1) * step;
    }
  }
}

Cells Fragment::gather(const Warp& warp) const {
  Cells cells(cell_of_.size() * kWarpSize);
  for (int element = 0; element < int(cell_of_.size()); ++element) {
    const Slot slot = slots_[element / elements_per_slot_];
    const int shift = element % elements_per_slot_ * element_bits_;
    for (int lane = 0; lane < kWarpSize; ++lane)
      cells[cell_of(lane, element)] = low_bits(warp.get(slot, lane) >> shift, element_bits_);
  }
  return cells;
}

void Fragment::scatter(const Warp& warp, const Cells& cells) const {
  for (int slot = 0; slot < int(slots_.size()); ++slot) {
    const int first = slot % slots_needed() * elements_per_slot_;
    for (const int lane : LanesOf(warp.active)) {
      uint64_t word = 0;
      for (int part = 0; part < elements_per_slot_; ++part)
        word |= cells[cell_of(lane, first + part)] << part * element_bits_;
      warp.set(slots_[slot], lane, word);
    }
  }
}

}  // namespace warploom::exec
