// The matrices of mma, wmma and wgmma: their shapes, and which lane and register hold which element.
#pragma once

#include <array>

#include "sim/ptx/module.h"

namespace warploom::ptx {

inline constexpr int kWarpsInAGroup = 4;  // a warpgroup, which runs wgmma together

// Each bit of a lane's number, and of an element's number in its lane, is one bit of the element's row or column.
// "c1c2r0r1r2c0" says that the lane's five bits are bits 1 and 2 of the column and bits 0 to 2 of the row, and that
// the element's one bit is bit 0 of the column.
using Placement = std::string;

// The rule behind the layouts that PTX documents for A, for C, and for B turned on its side. In a strip of eight rows,
// four lanes share each row, and each holds `run` neighbours. A lane's runs go down `tall` rows, then along, then on
// down.
Placement in_strips(int rows, int columns, int run, int tall);
Placement transposed(Placement placement);

struct Cell {
  int row = 0;
  int column = 0;
};

Cell cell_at(const Placement& placement, int lane, int element);
Cell size_of(const Placement& placement);
int elements_per_register(Type type);

// D (m × n) = A (m × k) × B (k × n) + C
struct MatrixForm {
  enum Role : uint8_t { a, b, c, d };

  int m = 0;
  int n = 0;
  int k = 0;
  std::array<Type, 4> types{};  // by role
  bool is_sparse = false;       // A holds only half of its k columns
  bool is_for_a_warpgroup = false;
  std::array<bool, 2> lies_along_k{};  // for A and B, which only Volta's shape may choose

  // The four quarters of a warp then make four products, which here stand one above the other.
  bool is_voltas() const { return m == 8 && k == 4 && types[a] == Type::f16; }
  // Of one warp's part. B is always taken on its side, with a row for each of its columns. In wgmma, D has only the
  // first n of these columns.
  Placement placement_of(Role role) const;
};

// Nothing for an instruction with no such shape. A wmma that loads or stores has its one type in every role.
std::optional<MatrixForm> matrix_form_of(const Instruction& instruction);

struct MatrixOperand {
  struct Holder {
    int thread = 0;  // the lane; for wgmma, counted through the warpgroup's 128
    int item = 0;    // which register of the operand's list
    int part = 0;    // which element of that register, from the low bits up
  };

  char name = 'A';
  int position = 0;  // among the instruction's operands
  Type type = Type::f32;
  int rows = 0;
  int columns = 0;
  std::vector<Holder> holders;  // row after row. There are none if it is in shared memory
};

// A, B, C and D as a textbook draws them, as far as the instruction has them: wgmma's C is its D, and a wmma that
// loads or stores has one. Other instructions have none.
std::vector<MatrixOperand> matrix_operands(const Instruction& instruction);

}  // namespace warploom::ptx
