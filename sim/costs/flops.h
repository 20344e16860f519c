// What an instruction adds to a launch's floating-point operations.
#pragma once

#include "sim/ptx/flow.h"
#include "sim/trace/observer.h"

namespace warploom::costs {

// Each has a peak rate of its own.
enum class Arithmetic : uint8_t { fp64, fp32, fp16, tensor_fp64, tensor_tf32, tensor_fp16, tensor_fp8, tensor_int8 };

struct Flops {
  Arithmetic kind = Arithmetic::fp32;
  int per_lane = 0;
};

// A multiply-add is two operations. A sum, product, quotient, root or other function is one. Comparisons, conversions
// and changes of sign are none. A matrix product is shared equally among its lanes.
Flops flops_of(const ptx::Instruction& instruction);

// Totals count the lanes that come to an instruction. This counts those that its guard then spares, for arithmetic.
class MaskMeter final : public Observer {
 public:
  MaskMeter(const ptx::Module& module, const ptx::Flow& flow);

  // A compiler seldom guards arithmetic in PTX, so most kernels need no such observer.
  bool has_work() const { return !masked_.empty(); }
  void add_to(std::vector<uint64_t>& masked) const;

  void block_starts(uint64_t block, size_t seat, Attention attention) override;
  void block_resumes(uint64_t /*block*/, size_t seat) override { attention_.take(seat); }
  void segment_starts(int warp, int segment, LaneMask lanes) override;
  void before(const Execution& execution) override;

 private:
  std::vector<bool> is_guarded_;  // by segment: it has guarded arithmetic
  std::vector<uint64_t> masked_;  // by instruction
  BySeat<Attention> attention_;
};

}  // namespace warploom::costs
