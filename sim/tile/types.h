// Tile IR's types, and the numbers that a tile's cells hold. A cell is kept as its bits.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/core/small_float.h"

namespace warploom::tile {

enum class Scalar : uint8_t { i1, i4, i8, i16, i32, i64, pointer, f64, f32, tf32, f16, bf16, e4m3, e5m2, e2m1, e8m0 };

constexpr bool is_float(Scalar scalar) { return scalar >= Scalar::f64; }
int bits_of(Scalar scalar);
inline int bytes_of(Scalar scalar) { return (bits_of(scalar) + 7) / 8; }

// Integers have no sign of their own in Tile IR. As numbers they are taken as signed.
double to_number(Scalar scalar, uint64_t bits);
uint64_t from_number(Scalar scalar, double value, Rounding rounding = Rounding::nearest_even);
double smallest_normal(Scalar scalar);

using Shape = std::vector<int64_t>;
inline constexpr int64_t kDynamic = INT64_MIN;

struct Type {
  enum class Kind : uint8_t {
    tile,    // a scalar is a tile of no dimensions
    token,   // orders accesses, which an interpreter makes in order anyway
    tensor,  // an array in memory. Its value is its address, then its sizes, then its strides.
    view,    // a tensor cut into tiles, with the same value
    function,
  };

  Kind kind = Kind::tile;
  Scalar scalar = Scalar::i32;
  Scalar pointee = Scalar::i8;
  Shape shape;  // of a tile, or of a view's tiles

  Shape sizes;  // of a tensor
  Shape strides;
  Shape steps;  // of a view: from one tile to the next
  Shape axes;   // of a view: the tensor's dimension for each of the tile's
  std::optional<double> padding;
  int gathered_axis = -1;

  std::vector<int> parameters;  // of a function

  size_t cells() const;
};

// Calls visit(index) for every cell of a shape, the last dimension fastest.
template <typename Visit>
void for_each_index(const Shape& shape, Visit visit) {
  Shape index(shape.size());
  while (true) {
    visit(index);
    size_t axis = shape.size();
    while (axis > 0 && ++index[axis - 1] == shape[axis - 1]) index[--axis] = 0;
    if (axis == 0) return;
  }
}

}  // namespace warploom::tile
