// Catches pitched memory that is used as if its rows lay end to end.
//
// To reach the padding after a row is no proof: a kernel may clear all the memory, or leave its guard out on purpose.
// One that steps by the width also stops early, in the middle of a row. So a line is judged by all that it has reached,
// once the memory is freed. If nothing used the pitch, all agreed and the results are right, so that is only a warning.
#pragma once

#include "app/cuda/end.h"
#include "sim/kernel/kernel.h"
#include "sim/trace/trace.h"

namespace warploom::runtime {

class Runtime;

class Pitches {
 public:
  void add(const Buffer& buffer, uint64_t pitch, uint64_t row_bytes);
  void watch(const Device& device, Journal& journal) const;

  // What a line that ignores the pitch finds unwritten is taken out of the trace's findings, since that is not the
  // cause.
  void follow_launch(Runtime& runtime, const Kernel& kernel, const Journal& journal, Trace& trace);
  // Returns whether it ignores the source's pitch.
  bool follow_copy(Runtime& runtime, const End& to, const End& from);
  void follow_fill(Runtime& runtime, const End& to) { follow_end(runtime, to); }

  void conclude(Runtime& runtime, const Buffer& buffer);

 private:
  struct Line {
    std::string file;
    int number;
    bool writes;
    auto operator<=>(const Line&) const = default;
  };
  struct Pitched {
    uint64_t pitch;
    uint64_t row_bytes;
    uint64_t flat_bytes;  // of all its rows, without their padding
    std::map<Line, RowUse> lines;
    Findings flat_calls;
    bool is_used_by_rows = false;

    bool is_flat(const RowUse& use) const;
    bool is_flat(const End& end) const;
    Message describe(MessageId id, const Buffer& buffer) const;
  };

  bool follow_end(Runtime& runtime, const End& end);

  std::map<Address, Pitched> buffers_;
};

}  // namespace warploom::runtime
