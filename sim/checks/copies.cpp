#include "sim/checks/copies.h"

#include <algorithm>

namespace warploom::checks {

void Copies::start(int thread, Place to, int bytes) {
  threads_[thread].copies.push_back({thread, to, bytes, threads_[thread].groups});
  ++under_way_;
}

void Copies::report_to(Place barrier, int thread, Ordering::Time now) {
  for (Copy& copy : threads_[thread].copies) {
    if (copy.barrier) continue;
    copy.barrier = barrier;
    copy.reported_at = now;
  }
}

template <typename IsComplete>
void Copies::take(Thread& thread, std::vector<Copy>& complete, IsComplete is_complete) {
  std::ranges::copy_if(thread.copies, std::back_inserter(complete), is_complete);
  under_way_ -= std::erase_if(thread.copies, is_complete);
}

std::vector<Copies::Copy> Copies::await_groups(int number, std::optional<int> groups_left) {
  std::vector<Copy> complete;
  Thread& thread = threads_[number];
  take(thread, complete, [&](const Copy& it) { return !groups_left || it.group < thread.groups - *groups_left; });
  return complete;
}

// A thread's report to a barrier covers all its earlier copies, even those that it has reported to another.
std::vector<Copies::Copy> Copies::await_barrier(Place barrier) {
  std::vector<Copy> complete;
  for (auto& [number, thread] : threads_) {
    Ordering::Time until = 0;
    for (const Copy& it : thread.copies) until = it.barrier == barrier ? it.reported_at : until;
    take(thread, complete, [&](const Copy& it) { return it.barrier && it.reported_at <= until; });
  }
  return complete;
}

}  // namespace warploom::checks
