// Who touched each element of a buffer, as far as a trace has the detail. This is what links a
// kernel's threads to its twin's tiles.
#pragma once

#include <optional>
#include <string>

#include "sim/kernel/kernel.h"
#include "sim/os/pages.h"
#include "sim/trace/trace.h"

namespace warploom::analysis {

struct Owner {
  uint64_t block = 0;
  int thread = 0;  // 0 in a tile kernel
  int event = 0;   // of the warp, or of the tile block
  bool wrote = false;
};

class Owners {
 public:
  // `kernel` is null for tile code. Of several, an element keeps the first that wrote it, or else read it.
  Owners(const Kernel* kernel, const Trace& trace, const std::string& buffer);

  std::optional<Owner> of(uint64_t element) const;
  bool any() const { return any_; }

 private:
  struct Cell {
    uint32_t detail : 20;  // its place in Trace::details, plus one
    uint32_t thread : 11;
    uint32_t wrote : 1;
    int32_t event;
  };
  void note_copies(uint32_t detail, int region);
  void note(int64_t offset, int bytes, Cell cell);

  const Trace& trace_;
  int element_bytes_ = 1;
  uint64_t count_ = 0;
  Pages cells_;
  bool any_ = false;
};

// Its index in Trace::regions, or Place::kUnknown.
int region_named(const Trace& trace, const std::string& name);

}  // namespace warploom::analysis
