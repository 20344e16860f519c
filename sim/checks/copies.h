// One block's asynchronous copies that are under way. A copy is complete once its thread has waited for its group,
// or someone has waited at the barrier object that it reports to.
#pragma once

#include <map>

#include "sim/checks/ordering.h"
#include "sim/trace/trace.h"

namespace warploom::checks {

class Copies {
 public:
  struct Copy {
    int thread;
    Place to;
    int bytes;
    int group = 0;
    std::optional<Place> barrier;
    Ordering::Time reported_at = 0;
  };

  bool empty() const { return under_way_ == 0; }

  void start(int thread, Place to, int bytes);
  void commit(int thread) { ++threads_[thread].groups; }
  void report_to(Place barrier, int thread, Ordering::Time now);

  // Both take out the copies that are now complete.
  std::vector<Copy> await_groups(int thread, std::optional<int> groups_left);
  std::vector<Copy> await_barrier(Place barrier);

 private:
  struct Thread {
    int groups = 0;  // that it has committed
    std::vector<Copy> copies;
  };

  template <typename IsComplete>
  void take(Thread& thread, std::vector<Copy>& complete, IsComplete is_complete);

  std::map<int, Thread> threads_;
  size_t under_way_ = 0;
};

}  // namespace warploom::checks
