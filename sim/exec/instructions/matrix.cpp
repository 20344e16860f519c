// Tensor-core instructions: wmma, mma, and the loads and stores that feed them.
#include <algorithm>

#include "sim/exec/instructions/families.h"
#include "sim/exec/instructions/fragment.h"
#include "sim/exec/instructions/transfers.h"
#include "sim/exec/lanewise.h"

namespace warploom::exec {
namespace {

using ptx::Type;
using Kind = ptx::MemoryUse::Kind;

struct Shape {
  int m;
  int n;
  int k;
};

Shape take_shape(Decoder& d) {
  constexpr std::array<Shape, 10> kShapes{{{16, 16, 16},
                                           {32, 8, 16},
                                           {8, 32, 16},
                                           {16, 16, 8},
                                           {8, 8, 4},
                                           {16, 8, 4},
                                           {16, 8, 8},
                                           {16, 8, 16},
                                           {16, 8, 32},
                                           {8, 8, 16}}};
  d.ignore({"sync", "aligned"});
  return kShapes[d.require_one_of({"m16n16k16", "m32n8k16", "m8n32k16", "m16n16k8", "m8n8k4", "m16n8k4", "m16n8k8",
                                   "m16n8k16", "m16n8k32", "m8n8k16"})];
}

enum Role : uint8_t { role_a, role_b, role_c };

Type register_type(Type element) {
  return element == Type::f64 ? Type::f64 : element == Type::f32 ? Type::f32 : Type::b32;
}

Fragment fragment_of(Decoder& d, Role role, Shape shape, Type type, std::vector<Slot> slots) {
  const int bytes = bytes_of(type);
  const int per_slot = std::max(1, 4 / bytes);
  const Fragment fragment{role == role_b ? shape.n : shape.m,
                          role == role_c ? shape.n : shape.k,
                          bytes,
                          role == role_c ? 2 : per_slot,
                          per_slot,
                          std::move(slots)};
  if (fragment.columns < 4 * fragment.run || int(fragment.slots.size()) < fragment.slots_needed())
    d.unsupported("unsupported.shape_and_type"_id);
  return fragment;
}

void multiply(Decoder& d) {
  const Shape shape = take_shape(d);
  const std::vector<Type>& named = d.instruction().types;
  if (named.size() != 2 && named.size() != 4) d.unsupported("unsupported.types"_id);
  // wmma on f16 names only the types of d and c.
  MatrixTypes types{named.front(), named.size() == 2 ? Type::f16 : named[1], named.size() == 2 ? Type::f16 : named[2],
                    named.back()};
  types.saturates = d.take("satfinite");
  d.ignore({"row", "col", "row", "col", "rn"});
  const auto input = [&](size_t position, Role role, Type type) {
    return fragment_of(d, role, shape, type, d.sources(position, register_type(type)));
  };
  d.emit([types, a = input(1, role_a, types.a), b = input(2, role_b, types.b), c = input(3, role_c, types.c),
          result = fragment_of(d, role_c, shape, types.d, d.results(0, register_type(types.d)))](Warp& warp) {
    result.scatter(warp, multiply_accumulate(a.gather(warp), b.gather(warp), c.gather(warp), types));
  });
}

// Moves a matrix between a fragment and the form that it has on its way to or from memory.
void rearrange(Decoder& d, Fragment from, Fragment to, bool transposes) {
  d.emit([transposes, from = std::move(from), to = std::move(to)](Warp& warp) {
    to.scatter(warp, transposes ? from.gather(warp).transposed() : from.gather(warp));
  });
}

// Like the hardware, each lane moves a few runs of elements that are neighbours in memory.
void transfer_fragment(Decoder& d, bool stores) {
  const auto role = Role(std::min(d.require_one_of({"a", "b", "c", "d"}), 2));
  const bool transposes = (d.require_one_of({"row", "col"}) == 1) != (role == role_b);
  const Type type = d.type();
  const Shape shape = take_shape(d);
  const Fragment registers =
      fragment_of(d, role, shape, type, stores ? d.sources(1, register_type(type)) : d.results(0, register_type(type)));
  Fragment memory = registers;
  if (transposes) std::swap(memory.rows, memory.columns);
  memory.run = memory.elements_per_slot =
      std::min({memory.run, memory.columns * std::min(memory.rows, 8) / kWarpSize, 8 / memory.element_bytes});
  const int bytes = memory.run * memory.element_bytes;
  const auto piece_type = Type(int(Type::b8) + std::countr_zero(unsigned(bytes)));
  memory.slots.resize(memory.slots_needed());
  for (Slot& slot : memory.slots) slot = d.layout().temporary(lane_bytes_of(piece_type));

  MemorySite site =
      site_at(d, d.operand(stores ? 0 : 1), d.instruction().space(), stores ? Kind::store : Kind::load, bytes);
  const Slot stride = d.operand_count() > 2 ? d.source(2, Type::u32) : d.layout().constant(memory.columns, 4);
  const Slot base = std::exchange(site.address, d.layout().temporary(8));
  if (stores) rearrange(d, registers, memory, transposes);
  for (int piece = 0; piece < memory.slots_needed(); ++piece) {
    d.emit([=, to = site.address](Warp& warp) {
      for (const int lane : LanesOf(warp.active)) {
        const auto [row, column] = memory.position(lane, piece * memory.run);
        warp.set(to, lane, warp.get(base, lane) + (row * warp.get(stride, lane) + column) * memory.element_bytes);
      }
    });
    (stores ? emit_store : emit_load)(d, site, piece_type, {memory.slots[piece]});
  }
  if (!stores) rearrange(d, memory, registers, transposes);
}

void warp_matrix(Decoder& d) {
  const int action = d.require_one_of({"load", "store", "mma"});
  action == 2 ? multiply(d) : transfer_fragment(d, action == 1);
}

Fragment eight_by_eight(Slot slot) { return {8, 8, 2, 2, 2, {slot}}; }

// Lane r gives the address of row r % 8 of matrix r / 8. Each row is 16 bytes, and goes to four lanes.
template <bool kStores>
void transfer_rows(Decoder& d) {
  d.ignore({"sync", "aligned", "x1", "x2", "x4"});
  const bool transposes = d.take("trans");
  const std::vector<Slot> registers = kStores ? d.sources(1, Type::b32) : d.results(0, Type::b32);
  if (!d.take("m8n8") || registers.size() > 4) d.unsupported("unsupported.shape"_id);
  MemorySite site =
      site_at(d, d.operand(kStores ? 0 : 1), d.instruction().space(), kStores ? Kind::store : Kind::load, 16);
  site.only = d.layout().temporary(0);
  d.emit([only = site.only, rows = 8 * int(registers.size())](Warp& warp) { warp.mask(only) = lanes_below(rows); });
  std::vector<Slot> words(4);
  for (Slot& word : words) word = d.layout().temporary(4);

  if (!kStores) emit_load(d, site, Type::b32, words);
  for (int matrix = 0; matrix < int(registers.size()); ++matrix) {
    const Slot plain = d.layout().temporary(4);
    if (kStores) rearrange(d, eight_by_eight(registers[matrix]), eight_by_eight(plain), transposes);
    d.emit([=](Warp& warp) {
      for (int lane = 0; lane < kWarpSize; ++lane) {
        uint32_t& in_row = warp.lanes<uint32_t>(words[lane % 4])[8 * matrix + lane / 4];
        uint32_t& in_register = warp.lanes<uint32_t>(plain)[lane];
        (kStores ? in_row : in_register) = kStores ? in_register : in_row;
      }
    });
    if (!kStores) rearrange(d, eight_by_eight(plain), eight_by_eight(registers[matrix]), transposes);
  }
  if (kStores) emit_store(d, site, Type::b32, words);
}

void transpose(Decoder& d) {
  d.ignore({"sync", "aligned", "m8n8", "trans"});
  rearrange(d, eight_by_eight(d.source(1, Type::b32)), eight_by_eight(d.result(0, Type::b32)), true);
}

}  // namespace

const Family& matrix_family() {
  static const Family family{{Opcode::wmma, warp_matrix},
                             {Opcode::mma, multiply},
                             {Opcode::ldmatrix, transfer_rows<false>},
                             {Opcode::stmatrix, transfer_rows<true>},
                             {Opcode::movmatrix, transpose}};
  return family;
}

}  // namespace warploom::exec
