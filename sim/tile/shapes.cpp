// Operations that make tiles, move their cells about, and fold them along an axis.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "sim/core/bytes.h"
#include "sim/tile/step.h"

namespace warploom::tile {
namespace {

Shape strides_of(const Shape& shape) {
  Shape strides(shape.size(), 1);
  for (size_t axis = shape.size(); axis-- > 1;) strides[axis - 1] = strides[axis] * shape[axis];
  return strides;
}

// Calls visit(cell, place) for each cell of a shape, where place = first + index · strides and is less than `end`.
template <typename Visit>
void walk(const Step& s, Shape shape, const Shape& strides, int64_t first, size_t end, Visit visit) {
  const int64_t length = shape.empty() ? 1 : std::exchange(shape.back(), 1);
  const int64_t step = shape.empty() ? 0 : strides.back();
  size_t cell = 0;
  for_each_index(shape, [&](const Shape& index) {
    const int64_t start = std::inner_product(index.begin(), index.end(), strides.begin(), first);
    s.require(size_t(start) < end && size_t(start + (length - 1) * step) < end);
    for (int64_t i = 0; i < length; ++i) visit(cell + i, start + i * step);
    cell += length;
  });
}

void gather(Step& s, const Shape& strides, int64_t first = 0) {
  const Cells& from = s.in(0);
  Cells& to = s.out();
  s.require(s.result_type().kind == Type::Kind::tile && strides.size() == s.result_type().shape.size());
  walk(s, s.result_type().shape, strides, first, from.size(),
       [&](size_t cell, size_t place) { to[cell] = from[place]; });
}

void scatter(Step& s, size_t operand, int64_t first) {
  const Cells& from = s.in(operand);
  Cells& to = s.out();
  s.require(s.type(operand).kind == Type::Kind::tile && s.type(operand).shape.size() == s.result_type().shape.size());
  walk(s, s.type(operand).shape, strides_of(s.result_type().shape), first, to.size(),
       [&](size_t cell, size_t place) { to[place] = from[cell]; });
}

void broadcast(Step& s) {
  if (s.in(0).size() == 1) return void(std::ranges::fill(s.out(), s.in(0).front()));
  Shape strides = strides_of(s.type(0).shape);
  for (size_t axis = 0; axis < strides.size(); ++axis) strides[axis] *= s.type(0).shape[axis] > 1;
  gather(s, strides);
}

void permute(Step& s) {
  const Shape old = strides_of(s.type(0).shape);
  Shape strides;
  for (const size_t axis : s.op.list) {
    s.require(axis < old.size());
    strides.push_back(old[axis]);
  }
  gather(s, strides);
}

// The indices count whole parts, not cells.
int64_t start_of_part(Step& s, const Shape& whole, const Shape& part, size_t first_index) {
  const Shape strides = strides_of(whole);
  s.require(whole.size() == part.size());
  int64_t first = 0;
  for (size_t axis = 0; axis < whole.size(); ++axis) {
    const int64_t index = s.integer(first_index + axis);
    if (index < 0 || index >= whole[axis] / part[axis]) {
      s.stop(FindingKind::out_of_bounds,
             {"tile.no_such_part"_id, {{"part", index}, {"parts", whole[axis] / part[axis]}}});
    }
    first += index * part[axis] * strides[axis];
  }
  return first;
}

void extract(Step& s) {
  gather(s, strides_of(s.type(0).shape), start_of_part(s, s.type(0).shape, s.result_type().shape, 1));
}

void insert(Step& s) {
  s.out() = s.in(1, s.out().size());
  scatter(s, 0, start_of_part(s, s.result_type().shape, s.type(0).shape, 2));
}

void concatenate(Step& s) {
  const size_t axis = s.op.attributes[0];
  s.require(axis < s.type(0).shape.size());
  scatter(s, 0, 0);
  scatter(s, 1, s.type(0).shape[axis] * strides_of(s.result_type().shape)[axis]);
}

// The same bits, cut into cells of another size.
void repack(Step& s) {
  const size_t from_bits = bits_of(s.type(0).scalar);
  const size_t to_bits = bits_of(s.result_type().scalar);
  const size_t piece = std::min(from_bits, to_bits);
  Cells& to = s.out();
  const Cells& from = s.in(0);
  s.require(from.size() * from_bits == to.size() * to_bits);
  std::ranges::fill(to, 0);
  for (size_t bit = 0; bit < to.size() * to_bits; bit += piece) {
    to[bit / to_bits] |= low_bits(from[bit / from_bits] >> bit % from_bits, int(piece)) << bit % to_bits;
  }
}

void count_up(Step& s) {
  Cells& cells = s.out();
  for (size_t i = 0; i < cells.size(); ++i) cells[i] = low_bits(i, bits_of(s.result_type().scalar));
}

// Such a body gives the same for a whole row of pairs as for each alone.
bool works_cell_by_cell(const Body& body) {
  std::set<int> own(body.arguments.begin(), body.arguments.end());
  return std::ranges::all_of(body.ops, [&](const Op& op) {
    own.insert(op.results.begin(), op.results.end());
    const bool is_arithmetic = std::ranges::count(arithmetic_operations(), op.kind->name, &OpKind::name) > 0;
    return (is_arithmetic || op.kind->name == "yield") &&
           std::ranges::all_of(op.operands, [&](int value) { return own.contains(value); });
  });
}

// The operands of a reduction or a scan, and its body, which combines two cells of each.
class Fold {
 public:
  explicit Fold(Step& s) : s_(s) {
    const size_t axis = s.op.attributes[0];
    s.require(axis < s.type(0).shape.size() && s.op.bodies.size() == 1 &&
              s.op.bodies[0].arguments.size() == 2 * s.op.operands.size());
    length = s.type(0).shape[axis];
    stride_ = strides_of(s.type(0).shape)[axis];
    for (size_t i = 0; i < s.op.operands.size(); ++i) tiles.push_back(s.in(i, s.in(0).size()));
    for (size_t line = 0; line < tiles[0].size() / length; ++line)
      starts.push_back(line / stride_ * stride_ * length + line % stride_);
    at_once_ = works_cell_by_cell(s.op.bodies[0]) ? starts.size() : 1;
  }

  // In every line, by place along the axis.
  void combine(size_t total, size_t cell, size_t into) {
    const Body& body = s_.op.bodies[0];
    Machine& machine = s_.machine;
    for (size_t first = 0; first < starts.size(); first += at_once_) {
      const std::span lines(&starts[first], at_once_);
      for (size_t i = 0; i < body.arguments.size(); ++i) {
        Cells& argument = machine.values[body.arguments[i]];
        argument.resize(at_once_);
        const uint64_t* from = &tiles[i / 2][(i % 2 == 0 ? total : cell) * stride_];
        std::ranges::transform(lines, argument.begin(), [&](size_t start) { return from[start]; });
      }
      machine.width = at_once_;
      s_.require(machine.run(body) == Exit::yield && machine.handed_over.size() == tiles.size());
      machine.width = 1;
      for (size_t i = 0; i < tiles.size(); ++i) {
        s_.require(machine.handed_over[i].size() == at_once_);
        for (size_t line = 0; line < at_once_; ++line)
          tiles[i][lines[line] + into * stride_] = machine.handed_over[i][line];
      }
    }
  }

  std::vector<Cells> tiles;
  size_t length;
  std::vector<size_t> starts;  // of the lines along the axis

 private:
  Step& s_;
  size_t stride_;
  size_t at_once_;
};

// The order is left open. Pairwise, as here, is what a GPU's threads do, and loses the least.
void reduce(Step& s) {
  Fold fold(s);
  for (size_t gap = 1; gap < fold.length; gap *= 2) {
    for (size_t at = 0; at + gap < fold.length; at += 2 * gap) fold.combine(at, at + gap, at);
  }
  for (size_t i = 0; i < fold.tiles.size(); ++i) {
    s.require(s.out(i).size() == fold.starts.size());
    std::ranges::transform(fold.starts, s.out(i).begin(), [&](size_t start) { return fold.tiles[i][start]; });
  }
}

void scan(Step& s) {
  Fold fold(s);
  const auto place = [&, is_reversed = s.op.attributes[1] != 0](size_t at) {
    return is_reversed ? fold.length - 1 - at : at;
  };
  for (size_t at = 1; at < fold.length; ++at) fold.combine(place(at - 1), place(at), place(at));
  for (size_t i = 0; i < fold.tiles.size(); ++i) s.out(i) = fold.tiles[i];
}

constexpr auto kShapes = std::to_array<OpKind>({
    {16, "constant", "tc", [](Step& s) { unpack_constant(s.result_type(), s.op.text, s.out()); }},
    {58, "iota", "t", count_up},
    {11, "broadcast", "to", broadcast},
    {83, "permute", "tlo", permute},
    {38, "extract", "TO", extract},
    {118, "insert", "TO", insert},
    {12, "cat", "teoo", concatenate},
    {111, "pack", "to", repack},
    {112, "unpack", "to", repack},
    {88, "reduce", "TeAOb", reduce},
    {94, "scan", "TeeAOb", scan},
});

}  // namespace

std::span<const OpKind> shape_operations() { return kShapes; }

}  // namespace warploom::tile
