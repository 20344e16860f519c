#include "sim/costs/flops.h"

#include "sim/ptx/matrices.h"

namespace warploom::costs {
namespace {

using ptx::Opcode;
using ptx::Type;

Flops flops_of_product(const ptx::MatrixForm& form) {
  // In Volta's shape, each quarter of a warp makes a product of its own. The zeros of a sparse matrix are not counted.
  const int lanes = form.is_for_a_warpgroup ? ptx::kWarpsInAGroup * kWarpSize
                    : form.is_voltas()      ? kWarpSize / 4
                                            : kWarpSize;
  const int per_lane = (form.is_sparse ? 1 : 2) * form.m * form.n * form.k / lanes;
  switch (form.types[ptx::MatrixForm::a]) {
    case Type::f64: return {Arithmetic::tensor_fp64, per_lane};
    case Type::tf32: return {Arithmetic::tensor_tf32, per_lane};
    case Type::f16:
    case Type::bf16: return {Arithmetic::tensor_fp16, per_lane};
    case Type::e4m3:
    case Type::e5m2: return {Arithmetic::tensor_fp8, per_lane};
    case Type::s8:
    case Type::u8: return {Arithmetic::tensor_int8, per_lane};
    default: return {};
  }
}

int operations_of(const ptx::Instruction& instruction) {
  using enum Opcode;
  switch (instruction.opcode) {
    case fma:
    case mad: return 2;
    case atom:
    case red:
      return instruction.has("add") ? instruction.vector_length() : 0;
      // clang-format off
    case add: case sub: case mul: case div: case rcp: case sqrt: case rsqrt:
    case sin: case cos: case lg2: case ex2: case tanh: return 1;
    // clang-format on
    default: return 0;
  }
}

}  // namespace

Flops flops_of(const ptx::Instruction& instruction) {
  const std::optional<ptx::MatrixForm> form = ptx::matrix_form_of(instruction);
  if (form) return instruction.has("load") || instruction.has("store") ? Flops() : flops_of_product(*form);
  if (instruction.types.empty()) return {};
  const int operations = operations_of(instruction);
  switch (instruction.types.front()) {
    case Type::f64: return {Arithmetic::fp64, operations};
    case Type::f32: return {Arithmetic::fp32, operations};
    case Type::f32x2: return {Arithmetic::fp32, 2 * operations};
    case Type::f16:
    case Type::bf16: return {Arithmetic::fp16, operations};
    case Type::f16x2:
    case Type::bf16x2: return {Arithmetic::fp16, 2 * operations};
    default: return {};
  }
}

MaskMeter::MaskMeter(const ptx::Module& module, const ptx::Flow& flow) : is_guarded_(flow.segments.size()) {
  flow.for_each_instruction([&](int i) {
    if (!module.instructions[i].guard || flops_of(module.instructions[i]).per_lane == 0) return;
    is_guarded_[flow.segment_of[i]] = true;
    masked_.resize(module.instructions.size());
  });
}

void MaskMeter::add_to(std::vector<uint64_t>& masked) const {
  masked.resize(masked_.size());
  for (size_t i = 0; i < masked_.size(); ++i) masked[i] += masked_[i];
}

void MaskMeter::block_starts(uint64_t /*block*/, size_t seat, Attention attention) {
  attention_.take(seat) = attention;
  attention.listen(Topic::segments);
}

void MaskMeter::segment_starts(int warp, int segment, LaneMask /*lanes*/) {
  attention_->follow(warp, is_guarded_[segment]);
}

void MaskMeter::before(const Execution& execution) {
  masked_[execution.instruction] += lane_count(execution.active & ~execution.executed);
}

}  // namespace warploom::costs
