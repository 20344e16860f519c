// Catches work in two streams that touches the same bytes, with nothing to say which comes first.
//
// It remembers what each piece of work reached until the host has waited for it. Wherever it knows less than all, of a
// launch or of work long ago, it keeps only bytes that are certain. So it would rather miss a race than make one up.
#pragma once

#include <deque>
#include "app/cuda/checks/reach.h"
#include "app/cuda/timeline.h"
#include "sim/kernel/kernel.h"

namespace warploom::runtime {

class Runtime;

struct StreamWork {
  Ticket ticket;
  std::string name;  // of the kernel or the call
  Site site;
  const Kernel* kernel = nullptr;
  std::vector<Reach> reaches;
  bool is_in_a_graph = false;
};

class StreamOrder {
 public:
  // Each comes just after the work has had its place on the timeline. A fill reads nothing, and a library may reach
  // several.
  void add_launch(Runtime& runtime, StreamWork work, Journal& journal);
  void add_transfer(Runtime& runtime, const Ticket& ticket, std::span<const End> written, std::span<const End> read);
  // Memory that is freed in a stream must be out of use in all others.
  void check_freeing(Runtime& runtime, int stream, const Buffer& buffer);

  void forget(const Buffer& buffer);
  void forget_done_by(const Moment& moment);

 private:
  void check(Runtime& runtime, const StreamWork& work, const Journal* journal) const;
  void add(Runtime& runtime, StreamWork work, const Journal* journal);

  std::deque<StreamWork> pending_;
};

}  // namespace warploom::runtime
