// Finds the loops in which a thread waits for another to write: those that read one address again and again,
// and branch on what they find. A loop that scans, searches or retries an update is not one.
#pragma once

#include <map>
#include <vector>

#include "sim/kernel/kernel.h"

namespace warploom::timing {

struct Poll {
  static constexpr size_t kLongestTest = 4;

  // One instruction on the way from the value that was read to the comparison that judges it.
  struct Link {
    int instruction;
    int position;  // of the operand that the value arrives in
  };

  int loop = 0;
  bool may_lock = false;   // it is an exchange, so it may take a lock
  std::vector<Link> test;  // empty if the way cannot be followed
};

class Polls {
 public:
  explicit Polls(const Kernel& kernel);

  bool empty() const { return polls_.empty(); }
  const Poll* at(int instruction) const;
  bool is_waiting_loop(int loop) const { return loop != LoopNest::kNone && waiting_loops_[loop]; }
  // How often such a segment ran says nothing of how much work a block has.
  bool is_in_waiting_loop(int segment) const { return is_waiting_loop(kernel_.flow.nest.loop_of[segment]); }

  // The other operand of a link; null if it has none.
  const ptx::Operand* other_operand(const Poll::Link& link) const;
  // What the poll's comparison would say of `value`, given each link's other operand.
  bool verdict(const Poll& poll, uint64_t value, std::span<const uint64_t> others) const;

 private:
  void search(int loop, const std::vector<int>& writers);
  void add(int instruction, int loop);
  void add_first_try(int instruction, int loop);

  const Kernel& kernel_;
  std::map<int, Poll> polls_;
  std::vector<bool> waiting_loops_;
};

}  // namespace warploom::timing
