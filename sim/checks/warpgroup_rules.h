// The rules for what four warps do together: wgmma, which works on its registers while the threads go on, and
// setmaxnreg. What wgmma does in shared memory is for the race check.
#pragma once

#include "sim/checks/watch.h"

namespace warploom::checks {

class WarpgroupRules final : public Observer {
 public:
  explicit WarpgroupRules(Watch& watch);

  void block_starts(uint64_t block, size_t seat, Attention attention) override;
  void block_resumes(uint64_t /*block*/, size_t seat) override { block_.take(seat); }
  void block_ends() override;
  void segment_starts(int warp, int segment, LaneMask lanes) override;
  void before(const Execution& execution) override;

 private:
  static constexpr int kNone = -1;

  enum class Role : uint8_t { none, user, copy, product, fence, commit, wait, resize };

  // A register that some wgmma has, or a copy of one.
  struct Operand {
    int user = kNone;        // the last ordinary instruction
    int used_after = kNone;  // so many fences
    int product = kNone;     // the last wgmma
    int group = kNone;       // of that
    bool is_accumulator = false;
  };

  struct Warp {
    std::vector<Operand> operands;
    int fences = 0;
    int committed = 0;  // groups
    int complete = 0;
    int last_wait = kNone;  // since the last fence
    int last_product = kNone;
    uint64_t products = 0;
    int last_resize = kNone;
  };

  struct Block {
    uint64_t number = 0;
    Attention attention;
    std::vector<Warp> warps;
  };

  void find_operands();
  Role role_of(const ptx::Instruction& it) const;
  Operand* operand_in(int warp, int reg);

  void use(const Execution& execution, int reg, bool writes);
  void copy(const Execution& execution);
  void multiply(const Execution& execution);
  void require_complete(const Execution& execution, const Operand& operand, bool writes);
  void check_products(int first_warp);
  void check_register_counts();
  void report(FindingKind kind, int warp, int instruction, const Message& message);

  Watch& watch_;
  std::vector<int> operand_of_;  // by register, or kNone
  int operands_ = 0;
  std::vector<Role> roles_;    // by instruction
  std::vector<bool> matters_;  // by segment; empty if none does
  BySeat<Block> block_;
};

}  // namespace warploom::checks
