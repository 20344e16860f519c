#include "sim/tile/promises.h"

#include <algorithm>

#include "sim/core/error.h"
#include "sim/tile/step.h"
#include "sim/tile/tables.h"

namespace warploom::tile {
namespace {

// As the bytecode tags them.
enum Promise : uint8_t { kDivisible = 8, kSameInBlocks = 9, kBounded = 12 };

// A byte says which of the two are there. Each has its sign in its lowest bit.
void read_two_numbers(ByteReader& in, Op& op, const std::array<int64_t, 2>& if_absent) {
  const auto present = in.read<uint8_t>();
  for (int i = 0; i < 2; ++i) {
    if ((present >> i & 1) == 0) {
      op.attributes.push_back(if_absent[i]);
      continue;
    }
    const uint64_t bits = in.varint();
    op.attributes.push_back(int64_t(bits >> 1) ^ -int64_t(bits & 1));
  }
}

class PromiseCheck {
 public:
  explicit PromiseCheck(const Step& step) : step_(step), type_(step.type(0)), numbers_(step.op.attributes) {}

  void check_bounds() const {
    for (size_t cell = 0; cell < type_.cells(); ++cell) {
      if (value(cell) < numbers_[0]) return broken(cell, {"promise.at_least"_id, {{"bound", numbers_[0]}}});
      if (value(cell) > numbers_[1]) return broken(cell, {"promise.at_most"_id, {{"bound", numbers_[1]}}});
    }
  }

  // Along one axis the cells come in runs. Each starts at a multiple, and counts up by one element.
  void check_multiples() const {
    const int64_t divisor = numbers_[0];
    const int64_t run = numbers_[1];
    const auto axis = size_t(numbers_[2]);
    step_.require(divisor > 0 && run > 0 && (run == 1 || axis < type_.shape.size()));
    const int64_t element = type_.scalar == Scalar::pointer ? bytes_of(type_.pointee) : 1;
    for (size_t cell = 0; cell < (type_.kind == Type::Kind::tile ? type_.cells() : 1); ++cell) {
      const int64_t in_run = run == 1 ? 0 : coordinate(cell, axis) % run;
      if (in_run == 0 && value(cell) % divisor != 0)
        return broken(cell, {is_address() ? "promise.aligned"_id : "promise.divisible"_id, {{"divisor", divisor}}});
      if (in_run > 0 && value(cell) != value(cell - stride(axis)) + element)
        return broken(cell, {"promise.counts_up"_id, {{"run", run}}});
    }
  }

  void check_blocks() const {
    step_.require(numbers_.size() == type_.shape.size() && std::ranges::all_of(numbers_, [](auto n) { return n > 0; }));
    for (size_t cell = 0; cell < type_.cells(); ++cell) {
      size_t corner = cell;
      for (size_t axis = 0; axis < numbers_.size(); ++axis)
        corner -= coordinate(cell, axis) % numbers_[axis] * stride(axis);
      if (value(cell) != value(corner)) return broken(cell, {"promise.same"_id, {{"cell", corner}}});
    }
  }

 private:
  // An array's value starts with its address.
  bool is_address() const { return type_.scalar == Scalar::pointer || type_.kind != Type::Kind::tile; }

  int64_t value(size_t cell) const {
    step_.require(cell < step_.in(0).size());
    return sign_extend(step_.in(0)[cell], is_address() ? 64 : bits_of(type_.scalar));
  }

  int64_t stride(size_t axis) const {
    int64_t cells = 1;
    while (++axis < type_.shape.size()) cells *= type_.shape[axis];
    return cells;
  }
  int64_t coordinate(size_t cell, size_t axis) const { return int64_t(cell) / stride(axis) % type_.shape[axis]; }

  void broken(size_t cell, const Message& promise) const {
    step_.report(FindingKind::broken_promise, [&](Finding&) {
      const Allocation* near = is_address() ? step_.machine.device.near(value(cell)) : nullptr;
      const Message found = near == nullptr
                                ? Message::as_is(std::to_string(value(cell)))
                                : Message("promise.address"_id, {{"offset", value(cell) - int64_t(near->address)},
                                                                 {"buffer", near->region.title()}});
      const Message what = step_.in(0).size() > 1 && type_.kind == Type::Kind::tile
                               ? Message("promise.cell"_id, {{"cell", cell}})
                               : "promise.value"_id;
      return Message("promise.broken"_id, {{"what", what}, {"promise", promise}, {"found", found}});
    });
  }

  const Step& step_;
  const Type& type_;
  const std::vector<int64_t>& numbers_;
};

void assume(Step& s) {
  const PromiseCheck check(s);
  if (s.op.flags == kBounded) check.check_bounds();
  if (s.op.flags == kDivisible) check.check_multiples();
  if (s.op.flags == kSameInBlocks) check.check_blocks();
  s.out() = s.in(0, s.out().size());
}

constexpr auto kPromises = std::to_array<OpKind>({{6, "assume", "tpo", assume}});

}  // namespace

void read_promise(ByteReader& in, Op& op) {
  switch (op.flags = in.varint()) {
    case kDivisible: op.attributes.push_back(int64_t(in.varint())); return read_two_numbers(in, op, {1, 0});
    case kBounded: return read_two_numbers(in, op, {INT64_MIN, INT64_MAX});
    case kSameInBlocks: op.attributes = read_list<int64_t>(in); return;
    default: refuse("tile_ir.unknown_attribute"_id, {{"number", op.flags}});
  }
}

std::span<const OpKind> promise_operations() { return kPromises; }

}  // namespace warploom::tile
