// Follows doubtful values through registers, calls, shuffles, and shared and local memory, and reports a doubt when
// its value is used. It costs nothing until a block has one, and follows only the warps that hold one.
#pragma once

#include <unordered_map>

#include "sim/checks/survey.h"
#include "sim/checks/taint.h"

namespace warploom::checks {

class Follower final : public Observer {
 public:
  Follower(const Kernel& kernel, const Survey& survey, Doubts& doubts)
      : kernel_(kernel), doubts_(doubts), callees_result_(survey.callees_result) {}

  // The instruction that is running gives a lane these bytes in doubt: a bit for each. A doubt that cannot be
  // followed, such as one in a matrix fragment, is reported at once.
  void receive(int warp, int lane, int instruction, uint32_t bytes, DoubtId doubt, bool may_be_padding = false);
  // Whether an access may be of a struct, of which only these bytes are padding.
  bool could_be_padding(const Site& site, uint32_t bytes) const;
  // The bytes of a lane's store that are in doubt.
  uint32_t doubtful_bytes(const Access& store, int lane) const;
  bool is_following(int warp) const { return !block_->warps[warp].empty() || incoming_lanes_ != 0; }

  void block_starts(uint64_t block, size_t seat, Attention attention) override;
  void block_resumes(uint64_t /*block*/, size_t seat) override { block_.take(seat); }
  void accesses(const Access& access) override;
  void starts(const AsyncOperation& operation) override;
  void prints(int warp, int lane, int instruction, Place place, int bytes) override;
  void exchanges(const Exchange& exchange) override;
  void before(const Execution& execution) override;
  void after(const Execution& execution) override;
  void wait_ends(const Execution& execution) override;

 private:
  // A register, or one byte of a function's parameter.
  struct Holder {
    LaneMask lanes = 0;
    Lanes<Taint> taints{};
  };
  using Holders = std::unordered_map<int64_t, Holder>;
  using Bytes = std::array<Taint, 32>;  // as they lie in memory

  struct Block {
    Attention attention;
    Lanes<Holders> warps;
    std::unordered_map<uint64_t, Taint> memory;  // by byte
  };

  Taint held(int warp, int64_t holder, int lane) const;
  Taint taint_of(int warp, const ptx::Operand& operand, int lane) const;
  void hold(int warp, int64_t holder, int lane, const Taint& taint);
  void give(int warp, const ptx::Operand& to, int lane, const Taint& taint);
  void use(int warp, const ptx::Operand& operand, LaneMask lanes);
  void bring(int warp, int lane, int byte, const Taint& taint);

  Bytes stored_by(int warp, const ptx::Instruction& store, int lane) const;
  void keep(const Access& store, int lane);
  void compute(const Execution& execution);
  void pass_parameter(const Execution& execution);
  void call(const Execution& execution);
  void take_incoming(const Execution& execution);

  const Kernel& kernel_;
  Doubts& doubts_;
  const std::unordered_map<int, int>& callees_result_;
  BySeat<Block> block_;
  LaneMask incoming_lanes_ = 0;  // of the instruction that is running
  Lanes<Bytes> incoming_{};
};

}  // namespace warploom::checks
