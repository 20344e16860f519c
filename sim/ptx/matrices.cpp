#include "sim/ptx/matrices.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/core/lanes.h"

namespace warploom::ptx {
namespace {

using Role = MatrixForm::Role;

bool has_shape(const Instruction& instruction, MatrixForm& form) {
  const auto is_called = [&](int m, int n, int k) {
    form.m = m, form.n = n, form.k = k;
    return instruction.has(fmt::format("m{}n{}k{}", m, n, k));
  };
  for (int k = 4; k <= 256; k *= 2) {
    for (int n = 8; form.is_for_a_warpgroup && n <= 256; n += 8) {
      if (is_called(64, n, k)) return true;
    }
    for (const auto& [m, n] : {std::pair{16, 8}, {16, 16}, {8, 8}, {32, 8}, {8, 32}}) {
      if (!form.is_for_a_warpgroup && is_called(m, n, k)) return true;
    }
  }
  return false;
}

MatrixOperand operand_in(const MatrixForm& form, Role role, int position, const Instruction& instruction) {
  const Type type = form.types[role];
  const Placement placement = role == Role::b ? transposed(form.placement_of(role)) : form.placement_of(role);
  const int warps = form.is_for_a_warpgroup && role != Role::b ? kWarpsInAGroup : 1;
  const int rows = size_of(placement).row;
  const int columns = form.is_for_a_warpgroup && role != Role::a ? form.n : size_of(placement).column;
  MatrixOperand operand{char('A' + role), position, type, warps * rows, columns};
  if (form.is_for_a_warpgroup && !instruction.operands[position].is(Operand::Kind::list)) return operand;

  operand.holders.resize(size_t(operand.rows) * columns);
  for (int thread = 0; thread < warps * kWarpSize; ++thread) {
    for (int element = 0; element < rows * columns / kWarpSize; ++element) {
      const Cell cell = cell_at(placement, thread % kWarpSize, element);
      operand.holders[(thread / kWarpSize * rows + cell.row) * columns + cell.column] = {
          thread, element / elements_per_register(type), element % elements_per_register(type)};
    }
  }
  return operand;
}

}  // namespace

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

Cell cell_at(const Placement& placement, int lane, int element) {
  const int number = element * kWarpSize + lane;
  Cell cell;
  for (size_t bit = 0; 2 * bit < placement.size(); ++bit)
    (placement[2 * bit] == 'r' ? cell.row : cell.column) += (number >> bit & 1) << (placement[2 * bit + 1] - '0');
  return cell;
}

Cell size_of(const Placement& placement) {
  return {1 << std::ranges::count(placement, 'r'), 1 << std::ranges::count(placement, 'c')};
}

int elements_per_register(Type type) { return std::max(1, 32 / bits_of(type)); }

// The hardware's tile is 16 × 8. It makes wmma's 8 × 32 as the transpose of a 32 × 8.
Placement MatrixForm::placement_of(Role role) const {
  if (is_voltas() && role >= c) return types[role] == Type::f32 ? "r0c1r3r4r2c0r1c2" : "r0r1r3r4r2c0c1c2";
  if (is_voltas()) return lies_along_k[role] ? "r0r1r3r4r2c0c1" : "c0c1r3r4r2r0r1";
  const int rows = is_for_a_warpgroup ? m / kWarpsInAGroup : m;
  const int run = elements_per_register(types[role]);
  if (role == a) return in_strips(rows, is_sparse ? k / 2 : k, run, 16);
  if (role == b) return in_strips(n, k, run, n == 32 ? 16 : 8);
  return m == 8 && n == 32 ? transposed(in_strips(n, m, 2, 16)) : in_strips(rows, n, 2, 16);
}

std::optional<MatrixForm> matrix_form_of(const Instruction& instruction) {
  MatrixForm form{.is_sparse = instruction.has("sp") || instruction.has("sp::ordered_metadata"),
                  .is_for_a_warpgroup = instruction.is(Opcode::wgmma)};
  const std::vector<Type>& named = instruction.types;
  const bool is_a_product = form.is_for_a_warpgroup || instruction.is(Opcode::mma) || instruction.is(Opcode::wmma);
  if (!is_a_product || named.empty() || !has_shape(instruction, form)) return std::nullopt;
  if (named.size() > 2) {
    form.types = {named[1], named[2], named.size() == 3 ? named.front() : named.back(), named.front()};
  } else {
    const Type factor = named.size() == 1 ? named.front() : Type::f16;  // wmma on f16 names only d's and c's
    form.types = {factor, factor, named.back(), named.front()};
  }
  std::vector<std::string> layouts = instruction.modifiers;
  std::erase_if(layouts, [](const std::string& it) { return it != "row" && it != "col"; });
  if (layouts.size() == 2) form.lies_along_k = {layouts[0] == "row", layouts[1] == "col"};
  return form;
}

std::vector<MatrixOperand> matrix_operands(const Instruction& instruction) {
  const std::optional<MatrixForm> form = matrix_form_of(instruction);
  std::vector<MatrixOperand> operands;
  for (const Role role : {Role::a, Role::b, Role::c, Role::d}) {
    const bool moves = instruction.has("load") || instruction.has("store");
    const int position = moves ? int(instruction.has("store")) : (role + 1) % 4;
    if (!form || position >= int(instruction.operands.size())) break;
    const bool is_there =
        moves ? instruction.has(std::string(1, char('a' + role))) : role != Role::c || !form->is_for_a_warpgroup;
    if (is_there) operands.push_back(operand_in(*form, role, position, instruction));
  }
  return operands;
}

}  // namespace warploom::ptx
