// One tile's access to memory: where each cell goes, and whether it may.
#pragma once

#include <vector>

#include "sim/core/bytes.h"
#include "sim/tile/step.h"

namespace warploom::tile {

class Access {
 public:
  // Operands are given by position. A mask may be absent.
  static Access through_pointers(Step& step, TileEvent::Kind kind, size_t pointers, size_t mask);
  // The tile's indices follow the view.
  static Access through_view(Step& step, TileEvent::Kind kind, size_t view);

  const Type& type() const { return type_; }
  size_t cells() const { return memory_.size(); }
  // False for a cell that is masked, or whose address was bad.
  bool reaches(size_t cell) const { return memory_[cell] != nullptr; }
  uint64_t read(size_t cell) const {
    if (bytes_ == 2) return read_as<uint16_t>(memory_[cell]);
    return bytes_ == 4 ? read_as<uint32_t>(memory_[cell]) : low_bits(read_bits(memory_[cell], bytes_), bits_);
  }
  void write(size_t cell, uint64_t bits) const { std::memcpy(memory_[cell], &bits, bytes_); }

  void show(const Cells& values) const { step_.show(kind_, type_, values, addresses_, array_shape_); }

 private:
  static constexpr uint64_t kMasked = ~uint64_t{0};

  Access(Step& step, TileEvent::Kind kind, Type type, Cells addresses);
  void report_fault(uint64_t address) const;

  Step& step_;
  TileEvent::Kind kind_;
  Type type_;
  int bytes_;
  int bits_;
  Cells addresses_;
  std::vector<std::byte*> memory_;
  Shape array_shape_;
};

}  // namespace warploom::tile
