// Knows which of the device's allocations have been left alone, so that a benchmark's loop need not look at their
// bytes again. Any work on the timeline that was not announced here is taken to have written all of them.
#pragma once

#include <map>
#include <optional>

#include "app/cuda/timeline.h"

namespace warploom::runtime {

class WriteLog {
 public:
  explicit WriteLog(const Timeline& timeline) : timeline_(timeline) {}

  // Times are counted in pieces of work.
  uint64_t now() const { return timeline_.pieces_of_work(); }

  // The next piece of work writes nothing but this allocation, if even that.
  void announce(std::optional<size_t> allocation) {
    if (announced_ != now()) all_written_ = now();
    announced_ = now() + 1;
    if (allocation) written_[*allocation] = announced_;
  }

  bool is_unwritten_since(uint64_t time, size_t allocation) const {
    const auto written = written_.find(allocation);
    return announced_ == now() && all_written_ <= time && (written == written_.end() || written->second <= time);
  }

 private:
  const Timeline& timeline_;
  uint64_t announced_ = 0;
  uint64_t all_written_ = 0;
  std::map<size_t, uint64_t> written_;
};

}  // namespace warploom::runtime
