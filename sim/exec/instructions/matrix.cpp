// Tensor-core instructions, and the loads and stores that feed them.
#include <algorithm>

#include "sim/exec/instructions/families.h"
#include "sim/exec/instructions/fragment.h"
#include "sim/exec/instructions/matrix_product.h"
#include "sim/exec/instructions/transfers.h"

namespace warploom::exec {
namespace {

using ptx::MatrixForm;
using ptx::Type;
using Kind = ptx::MemoryUse::Kind;

// Emits the addresses at which each lane finds one run of a matrix in memory.
void emit_addresses(Decoder& d, const Fragment& memory, int piece, Slot base, Slot stride, Slot to) {
  Lanes<uint32_t> rows;
  Lanes<uint32_t> columns;
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const ptx::Cell cell = ptx::cell_at(memory.placement, lane, piece * memory.elements_per_slot);
    rows[lane] = cell.row;
    columns[lane] = cell.column;
  }
  d.emit_vectorised([=, bits = uint32_t(memory.element_bits)](Warp& warp) {
    const auto write = [&](const auto& bases) {
      const Lanes<uint32_t>& strides = warp.lanes<uint32_t>(stride);
      warp.write<uint64_t>(to, kAllLanes, [&](int lane) {
        return bases[lane] + (uint64_t{rows[lane]} * strides[lane] + columns[lane]) * bits / 8;
      });
    };
    base.lane_bytes == 8 ? write(warp.lanes<uint64_t>(base)) : write(warp.lanes<uint32_t>(base));
  });
}

// Like the hardware, each lane moves a few runs of elements that are neighbours in memory.
void transfer_fragment(Decoder& d, bool stores) {
  const auto role = MatrixForm::Role(d.require_one_of({"a", "b", "c", "d"}));
  const bool transposes = (d.require_one_of({"row", "col"}) == 1) != (role == MatrixForm::b);
  const MatrixForm form = take_matrix_form(d);
  Fragment registers = stores ? source_fragment(d, form, role, 1) : result_fragment(d, form, role, 0);
  if (transposes) registers = registers.on_its_side();
  const int rows = registers.rows();
  const int columns = registers.columns();
  const int bits = registers.element_bits;
  const int run = std::min(
      {role >= MatrixForm::c ? 2 : registers.elements_per_slot, columns * std::min(rows, 8) / kWarpSize, 64 / bits});
  const int bytes = run * bits / 8;
  if (bytes == 0) d.unsupported("unsupported.shape_and_type"_id);
  // A run is moved as words, or as one piece if it is smaller.
  const int piece_bytes = std::min(bytes, int(registers.slots.front().lane_bytes));
  const int pieces_in_run = bytes / piece_bytes;
  const auto piece_type = Type(int(Type::b8) + std::countr_zero(unsigned(piece_bytes)));
  Fragment memory{ptx::in_strips(rows, columns, run, rows), bits, run / pieces_in_run};
  memory.slots.resize(memory.elements_per_lane() / memory.elements_per_slot);
  for (Slot& slot : memory.slots) slot = d.layout().temporary(lane_bytes_of(piece_type));

  MemorySite site =
      site_at(d, d.operand(stores ? 0 : 1), d.instruction().space(), stores ? Kind::store : Kind::load, bytes);
  const Slot stride = d.operand_count() > 2 ? d.source(2, Type::u32) : d.layout().constant(columns, 4);
  const Slot base = std::exchange(site.address, d.layout().temporary(8));
  if (stores) rearrange(d, registers, memory);
  for (int piece = 0; piece < int(memory.slots.size()); piece += pieces_in_run) {
    emit_addresses(d, memory, piece, base, stride, site.address);
    const auto first = memory.slots.begin() + piece;
    (stores ? emit_store : emit_load)(d, site, piece_type, {first, first + pieces_in_run});
  }
  if (!stores) rearrange(d, memory, registers);
}

void warp_matrix(Decoder& d) {
  const int action = d.require_one_of({"load", "store", "mma"});
  action == 2 ? multiply_in_a_warp(d) : transfer_fragment(d, action == 1);
}

// Matrices of 8 × 8, one above the other, with a register for each.
Fragment eight_by_eights(const std::vector<Slot>& slots, bool is_transposed) {
  const ptx::Placement one = ptx::in_strips(8, 8, 2, 8);
  const ptx::Placement others = slots.size() == 4 ? "r3r4" : slots.size() == 2 ? "r3" : "";
  return {(is_transposed ? ptx::transposed(one) : one) + others, 16, 2, slots};
}

// Lane r gives the address of row r % 8 of matrix r / 8. Each row is 16 bytes, and goes to four lanes.
template <bool kStores>
void transfer_rows(Decoder& d) {
  d.ignore({"sync", "aligned", "x1", "x2", "x4"});
  const std::vector<Slot> slots = kStores ? d.sources(1, Type::b32) : d.results(0, Type::b32);
  if (!d.take("m8n8") || slots.size() > 4 || slots.size() == 3) d.unsupported("unsupported.shape"_id);
  const Fragment registers = eight_by_eights(slots, d.take("trans"));
  MemorySite site =
      site_at(d, d.operand(kStores ? 0 : 1), d.instruction().space(), kStores ? Kind::store : Kind::load, 16);
  site.only = d.layout().temporary(0);
  d.emit([only = *site.only, rows = 8 * int(slots.size())](Warp& warp) { warp.mask(only) = lanes_below(rows); });
  Fragment rows{"r0r1r2r3r4c0c1c2", 16, 2, std::vector<Slot>(4)};
  for (Slot& word : rows.slots) word = d.layout().temporary(4);

  if (kStores) rearrange(d, registers, rows);
  (kStores ? emit_store : emit_load)(d, site, Type::b32, rows.slots);
  if (!kStores) rearrange(d, rows, registers);
}

void transpose(Decoder& d) {
  d.ignore({"sync", "aligned", "m8n8", "trans"});
  const Fragment from = eight_by_eights({d.source(1, Type::b32)}, false);
  rearrange(d, from, eight_by_eights({d.result(0, Type::b32)}, true));
}

void refuse_blackwells(Decoder& d) { d.unsupported("unsupported.tcgen05"_id); }

}  // namespace

const Family& matrix_family() {
  static const Family family{{Opcode::wmma, warp_matrix},
                             {Opcode::mma, multiply_in_a_warp},
                             {Opcode::wgmma, decode_wgmma},
                             {Opcode::tcgen05, refuse_blackwells},
                             {Opcode::ldmatrix, transfer_rows<false>},
                             {Opcode::stmatrix, transfer_rows<true>},
                             {Opcode::movmatrix, transpose}};
  return family;
}

}  // namespace warploom::exec
