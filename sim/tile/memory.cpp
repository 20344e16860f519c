// Views, loads, stores and atomics.
#include <algorithm>

#include "sim/tile/access.h"

namespace warploom::tile {
namespace {

using Kind = TileEvent::Kind;

void make_tensor(Step& s) {
  const Type& type = s.result_type();
  s.require(type.kind == Type::Kind::tensor);
  Cells& tensor = s.out() = s.in(0, 1);
  size_t operand = 1;
  for (const Shape* part : {&type.sizes, &type.strides}) {
    for (const int64_t size : *part) tensor.push_back(size == kDynamic ? s.integer(operand++) : size);
  }
}

void make_view(Step& s) { s.out() = s.in(0, s.out().size()); }

void tensor_shape(Step& s) {
  s.require(s.op.results.size() == s.type(0).sizes.size());
  for (size_t axis = 0; axis < s.op.results.size(); ++axis) s.out(axis) = {s.in(0)[1 + axis]};
}

void count_tiles(Step& s) {
  const Type& view = s.type(0);
  s.require(s.op.results.size() == view.axes.size());
  for (size_t axis = 0; axis < view.axes.size(); ++axis)
    s.out(axis) = {divide_up(s.in(0)[1 + view.axes[axis]], view.steps[axis])};
}

template <typename Padding>
void load(Step& s, const Access& access, Padding padding) {
  Cells& out = s.out();
  s.require(out.size() == access.cells());
  for (size_t i = 0; i < out.size(); ++i) out[i] = access.reaches(i) ? access.read(i) : padding(i);
  access.show(out);
}

void store(const Access& access, const Step& s, size_t operand) {
  const Cells& values = s.in(operand, access.cells());
  for (size_t i = 0; i < values.size(); ++i) {
    if (access.reaches(i)) access.write(i, values[i]);
  }
  access.show(values);
}

void load_by_pointers(Step& s) {
  load(s, Access::through_pointers(s, Kind::load, 0, 1),
       [&](size_t cell) { return s.has(2) ? s.in(2, s.out().size())[cell] : 0; });
}

void load_by_view(Step& s) {
  const uint64_t padding = from_number(s.type(0).scalar, s.type(0).padding.value_or(0));
  load(s, Access::through_view(s, Kind::load, 0), [=](size_t) { return padding; });
}

uint64_t combine(int64_t mode, Scalar scalar, uint64_t old, uint64_t value) {
  enum Mode : uint8_t { bit_and, bit_or, bit_xor, add, add_reals, max, min, unsigned_max, unsigned_min };
  const bool is_less = sign_extend(value, bits_of(scalar)) < sign_extend(old, bits_of(scalar));
  switch (mode) {
    case bit_and: return old & value;
    case bit_or: return old | value;
    case bit_xor: return old ^ value;
    case add: return old + value;
    case add_reals: return from_number(scalar, to_number(scalar, old) + to_number(scalar, value));
    case max: return is_less ? old : value;
    case min: return is_less ? value : old;
    case unsigned_max: return std::max(old, value);
    case unsigned_min: return std::min(old, value);
    default: return value;
  }
}

// Cells take their turns in order. Returns what each found.
template <typename Update>
Cells update(const Access& access, Update next) {
  Cells found(access.cells());
  for (size_t i = 0; i < found.size(); ++i) {
    if (!access.reaches(i)) continue;
    found[i] = access.read(i);
    access.write(i, next(i, found[i]));
  }
  access.show(found);
  return found;
}

Cells modify(Step& s, const Access& access, size_t operand) {
  const Cells& values = s.in(operand, access.cells());
  return update(access, [&](size_t i, uint64_t old) {
    return combine(s.op.attributes[2], access.type().scalar, old, values[i]);
  });
}

void compare_and_swap(Step& s) {
  const Access access = Access::through_pointers(s, Kind::atomic, 0, 3);
  const Cells& expected = s.in(1, access.cells());
  const Cells& values = s.in(2, access.cells());
  s.out() = update(access, [&](size_t i, uint64_t old) { return old == expected[i] ? values[i] : old; });
}

void address_of_global(Step& s) {
  s.require(s.machine.globals.contains(s.op.text));
  s.out() = {s.machine.globals.at(s.op.text)};
}

void allocate(Step& s) {
  constexpr uint64_t kMostElements = 1 << 24;
  const int bytes = bytes_of(s.result_type().pointee);
  const uint64_t elements = s.op.attributes[0];
  s.require(elements <= kMostElements);
  uint64_t& address = s.machine.scratch[&s.op];
  if (address == 0)
    address =
        s.machine.device.allocate({"the block's own memory", ptx::Space::global, elements * bytes, bytes}).address;
  s.out() = {address};
}

void order_only(Step& /*step*/) {}

// clang-format off
constexpr auto kMemory = std::to_array<OpKind>({
    {67,  "make_tensor_view",         "ToOO", make_tensor},
    {66,  "make_partition_view",      "to",   make_view},
    {115, "make_gather_scatter_view", "to",   make_view},
    {116, "make_strided_view",        "to",   make_view},
    {47,  "get_tensor_shape",         "To",   tensor_shape},
    {45,  "get_index_space_shape",    "To",   count_tiles},
    {44,  "get_global",               "ts",   address_of_global},
    {113, "alloca",                   "tfee", allocate},

    {61,  "load_ptr",        "ttfe0e1ho2o3o4o", load_by_pointers},
    {62,  "load_view",       "Tfe0e1hLoO2o",    load_by_view},
    {101, "store_ptr",       "tfe0e1hoo2o3o",   [](Step& s) { store(Access::through_pointers(s, Kind::store, 0, 2), s, 1); }},
    {102, "store_view",      "Tfe0e1hLooO2o",   [](Step& s) { store(Access::through_view(s, Kind::store, 1), s, 0); }},
    {7,   "atomic_cas",      "ttfeeooo0o1o",    compare_and_swap},
    {8,   "atomic_rmw",      "ttfeeeoo0o1o",    [](Step& s) { s.out() = modify(s, Access::through_pointers(s, Kind::atomic, 0, 2), 1); }},
    {117, "atomic_red_view", "TfeeeoOo0o",      [](Step& s) { modify(s, Access::through_view(s, Kind::atomic, 0), s.op.operands.size() - 2); }},

    {68,  "make_token",            "t",    order_only},
    {60,  "join_tokens",           "TO",   order_only},
    {119, "gdc_launch_dependents", "tf0o", order_only},
    {120, "gdc_wait",              "tf0o", order_only},
    {122, "memory_fence_alias",    "to",   order_only},
});
// clang-format on

}  // namespace

std::span<const OpKind> memory_operations() { return kMemory; }

}  // namespace warploom::tile
