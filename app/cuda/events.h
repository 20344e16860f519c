// The events that a program has created.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "app/cuda/failure.h"
#include "app/cuda/host.h"
#include "app/cuda/timeline.h"

namespace warploom::runtime {

struct Event {
  // In a stream that is being captured, an event stands for some nodes of the graph.
  struct Captured {
    Address graph = 0;
    std::vector<Address> nodes;
  };

  unsigned flags = 0;
  int device = 0;
  std::optional<Moment> moment;
  std::optional<Captured> captured;
  double uncounted_microseconds = 0;  // Runtime's, when it was recorded
};

class Events {
 public:
  Address add(unsigned flags, int device) { return events_.emplace(++last_, Event{flags, device}).first->first; }

  // Both throw Failure.
  void remove(Address handle) { at(handle), events_.erase(handle); }
  Event& at(Address handle) {
    if (!events_.contains(handle)) fail(cudaErrorInvalidResourceHandle, FindingKind::bad_handle, "cuda.no_event"_id);
    return events_[handle];
  }

 private:
  std::map<Address, Event> events_;
  Address last_ = 0xe700'0000;
};

}  // namespace warploom::runtime
