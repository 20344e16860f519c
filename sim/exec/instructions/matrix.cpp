// Tensor-core instructions: wmma, mma, and the loads and stores that feed them.
#include <fmt/format.h>

#include <algorithm>

#include "sim/exec/instructions/families.h"
#include "sim/exec/instructions/fragment.h"
#include "sim/exec/instructions/tensor_core.h"
#include "sim/exec/instructions/transfers.h"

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
  d.ignore({"sync", "aligned"});
  for (const auto& [m, n] : {std::pair{16, 8}, {16, 16}, {8, 8}, {32, 8}, {8, 32}}) {
    for (int k = 4; k <= 256; k *= 2) {
      if (d.take(fmt::format("m{}n{}k{}", m, n, k))) return {m, n, k};
    }
  }
  d.unsupported("unsupported.shape"_id);
}

// B is always taken on its side, with a row for each of its columns.
enum Role : uint8_t { role_a, role_b, role_c };

Type register_type(Type element) {
  return element == Type::f64 ? Type::f64 : element == Type::f32 ? Type::f32 : Type::b32;
}

int elements_per_register(Type type) { return std::max(1, 32 / bits_of(type)); }

// The hardware's tile is 16 × 8. It makes wmma's 8 × 32 as the transpose of a 32 × 8.
Placement placement_of(Role role, Shape shape, Type type) {
  const int run = elements_per_register(type);
  if (role == role_a) return in_strips(shape.m, shape.k, run, 16);
  if (role == role_b) return in_strips(shape.n, shape.k, run, shape.n == 32 ? 16 : 8);
  return shape.n == 32 ? transposed(in_strips(shape.n, shape.m, 2, 16)) : in_strips(shape.m, shape.n, 2, 16);
}

// In Volta's shape, lanes 0 to 3 and 16 to 19 make one product, and so on. Here the four stand one above the other.
Placement volta_placement(Role role, Type type, bool lane_holds_a_row) {
  if (role == role_c) return type == Type::f32 ? "r0c1r3r4r2c0r1c2" : "r0r1r3r4r2c0c1c2";
  return lane_holds_a_row ? "r0r1r3r4r2c0c1" : "c0c1r3r4r2r0r1";
}

Fragment fragment_of(Decoder& d, const Placement& placement, Type type, const std::vector<Slot>& slots) {
  Fragment fragment(placement, bits_of(type), elements_per_register(type), slots);
  if (bits_of(type) > 64 || fragment.slots_needed() == 0 || int(slots.size()) < fragment.slots_needed())
    d.unsupported("unsupported.shape_and_type"_id);
  return fragment;
}

// A sparse A keeps two of every four units of a row. Four bits of the metadata say which two.
struct Sparsity {
  Slot metadata;
  int first_lane;  // of the four that hold a row
  int element_bits;

  // The column of the full matrix that a kept element stands in.
  int column(const Warp& warp, int row, int kept) const {
    const int unit_bits = std::clamp(element_bits, 8, 16);
    const int unit = kept * element_bits / unit_bits;
    // A lane has 8 units of two rows, or 16 narrow ones of one row.
    const int lane = unit_bits == 16 ? unit / 8 : unit / 16 * 2 + row / 8;
    const int field = unit_bits == 16 ? row / 8 * 8 + unit % 8 : unit % 16;
    const int choice = int(warp.get(metadata, (row % 8 * 4 + first_lane + lane) % kWarpSize) >> 2 * field & 3);
    return ((unit / 2 * 4 + choice) * unit_bits + kept * element_bits % unit_bits) / element_bits;
  }
};

Sparsity sparsity_of(Decoder& d, Shape shape, Type type) {
  const int lanes = shape.k * bits_of(type) / (bits_of(type) < 16 ? 128 : 256);  // that give the metadata
  return {d.source(4, Type::b32), int(d.operand(5).value & 3) * lanes, bits_of(type)};
}

// For each result, the places in B of its factors. column(row, k) is the column of A's kth element in a row.
template <typename Column>
std::vector<uint16_t> factors_of(Shape shape, const Fragment& a, Column column) {
  std::vector<uint16_t> factors(a.rows() * shape.n * a.columns());
  for (int row = 0; row < a.rows(); ++row) {
    for (int k = 0; k < a.columns(); ++k) {
      const int first = row / shape.m * shape.n * shape.k + column(row, k);
      for (int n = 0; n < shape.n; ++n) factors[(row * shape.n + n) * a.columns() + k] = first + n * shape.k;
    }
  }
  return factors;
}

MatrixProduct take_product(Decoder& d, Shape shape, bool is_sparse) {
  const std::vector<Type>& named = d.instruction().types;
  if (named.size() != 2 && named.size() != 4) d.unsupported("unsupported.types"_id);
  // wmma on f16 names only the types of d and c.
  MatrixProduct product{named.front(), named.size() == 2 ? Type::f16 : named[1],
                        named.size() == 2 ? Type::f16 : named[2], named.back()};
  product.depth = is_sparse ? shape.k / 2 : shape.k;
  product.batch = d.instruction().is(Opcode::wmma) && product.a == Type::tf32 ? 4 : product.depth;
  product.rounding = d.take_rounding().value_or(Rounding::nearest_even);
  product.saturates = d.take("satfinite");
  product.counts_differences = d.take("popc") && d.require_one_of({"and", "xor"}) == 1;
  product.is_emulated = shape.m == 8 && shape.k == 4 && product.a == Type::f16;
  const bool adds_floats = product.d == Type::f16 || product.d == Type::f32;
  if (adds_floats ? product.depth > MatrixProduct::kDeepestOfFloats || product.depth < 4
                  : product.d != Type::f64 && product.d != Type::s32)
    d.unsupported("unsupported.shape_and_type"_id);
  return product;
}

void multiply(Decoder& d) {
  const Shape shape = take_shape(d);
  const bool is_sparse = d.take_one_of({"sp", "sp::ordered_metadata"}) >= 0;
  const MatrixProduct product = take_product(d, shape, is_sparse);
  const std::array holds_rows{d.take_one_of({"row", "col"}) == 0, d.take_one_of({"row", "col"}) == 1, true};
  const auto fragment = [&](Role role, Type type, const std::vector<Slot>& slots) {
    const Shape held{shape.m, shape.n, role == role_a ? product.depth : shape.k};
    return fragment_of(
        d, product.is_emulated ? volta_placement(role, type, holds_rows[role]) : placement_of(role, held, type), type,
        slots);
  };
  const Fragment a = fragment(role_a, product.a, d.sources(1, register_type(product.a)));
  const Fragment b = fragment(role_b, product.b, d.sources(2, register_type(product.b)));
  const Fragment c = fragment(role_c, product.c, d.sources(3, register_type(product.c)));
  const Fragment result = fragment(role_c, product.d, d.results(0, register_type(product.d)));
  const auto run = [=](Warp& warp, const std::vector<uint16_t>& factors) {
    result.scatter(warp, product(a.gather(warp), b.gather(warp), c.gather(warp), factors));
  };
  if (is_sparse) {
    d.emit([=, sparsity = sparsity_of(d, shape, product.a)](Warp& warp) {
      run(warp, factors_of(shape, a, [&](int row, int k) { return sparsity.column(warp, row, k); }));
    });
  } else {
    d.emit(
        [=, factors = factors_of(shape, a, [](int /*row*/, int k) { return k; })](Warp& warp) { run(warp, factors); });
  }
}

// Moves a matrix between a fragment and the form that it has on its way to or from memory.
void rearrange(Decoder& d, const Fragment& from, const Fragment& to, bool transposes) {
  d.emit([from, to = transposes ? to.on_its_side() : to](Warp& warp) { to.scatter(warp, from.gather(warp)); });
}

// Like the hardware, each lane moves a few runs of elements that are neighbours in memory.
void transfer_fragment(Decoder& d, bool stores) {
  const auto role = Role(std::min(d.require_one_of({"a", "b", "c", "d"}), 2));
  const bool transposes = (d.require_one_of({"row", "col"}) == 1) != (role == role_b);
  const Type type = d.type();
  const Fragment registers =
      fragment_of(d, placement_of(role, take_shape(d), type), type,
                  stores ? d.sources(1, register_type(type)) : d.results(0, register_type(type)));
  const int rows = transposes ? registers.columns() : registers.rows();
  const int columns = transposes ? registers.rows() : registers.columns();
  const int bits = bits_of(type);
  const int run =
      std::min({role == role_c ? 2 : elements_per_register(type), columns * std::min(rows, 8) / kWarpSize, 64 / bits});
  const int bytes = run * bits / 8;
  if (bytes == 0) d.unsupported("unsupported.shape_and_type"_id);
  const auto piece_type = Type(int(Type::b8) + std::countr_zero(unsigned(bytes)));
  std::vector<Slot> pieces(rows * columns / kWarpSize / run);
  for (Slot& slot : pieces) slot = d.layout().temporary(lane_bytes_of(piece_type));
  const Fragment memory(in_strips(rows, columns, run, rows), bits, run, pieces);

  MemorySite site =
      site_at(d, d.operand(stores ? 0 : 1), d.instruction().space(), stores ? Kind::store : Kind::load, bytes);
  const Slot stride = d.operand_count() > 2 ? d.source(2, Type::u32) : d.layout().constant(columns, 4);
  const Slot base = std::exchange(site.address, d.layout().temporary(8));
  if (stores) rearrange(d, registers, memory, transposes);
  for (int piece = 0; piece < int(pieces.size()); ++piece) {
    Lanes<std::div_t> places;
    for (int lane = 0; lane < kWarpSize; ++lane) places[lane] = std::div(memory.cell_of(lane, piece * run), columns);
    d.emit([=, to = site.address](Warp& warp) {
      for (const int lane : LanesOf(warp.active)) {
        const uint64_t elements = places[lane].quot * warp.get(stride, lane) + places[lane].rem;
        warp.set(to, lane, warp.get(base, lane) + elements * bits / 8);
      }
    });
    (stores ? emit_store : emit_load)(d, site, piece_type, {pieces[piece]});
  }
  if (!stores) rearrange(d, memory, registers, transposes);
}

void warp_matrix(Decoder& d) {
  const int action = d.require_one_of({"load", "store", "mma"});
  action == 2 ? multiply(d) : transfer_fragment(d, action == 1);
}

Fragment eight_by_eight(Slot slot) { return {in_strips(8, 8, 2, 8), 16, 2, {slot}}; }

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
