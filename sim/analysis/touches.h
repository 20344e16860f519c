// Which elements some threads of one block read and write, and when.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "sim/analysis/block_order.h"

namespace warploom::analysis {

struct Threads {
  int first = 0;
  int count = 1;
  auto operator<=>(const Threads&) const = default;
};

class Touches {
 public:
  // A warp's latest accesses to an array are those of its last pass over one line. They stop being the latest once
  // any of the threads uses that array after another barrier.
  enum class Age : uint8_t { later, earlier, latest };

  // Elements that follow each other, and have been used alike.
  struct Run {
    int64_t first = 0;
    int64_t count = 1;
    Age age = Age::later;
    bool is_written = false;
  };

  // Of one element, over the block's whole life.
  struct Use {
    int64_t element = 0;
    uint32_t reads = 0;
    uint32_t writes = 0;
    Dated first_read;
    Dated first_write;
    int thread = 0;  // the first to write it, or else to read it
  };

  Touches(const Kernel& kernel, const Trace& trace, const BlockDetail& block, std::span<const Dated> order,
          Threads threads);

  bool touches(int region) const { return logs_.contains(region); }
  // False if the trace ends early, or has only a part of each access, as for matrices and textures. Elements that are
  // in no run may then have been touched all the same.
  bool knows_all_of(int region) const;
  const Use* use_of(int region, int64_t element) const;
  // The latest come last, and lie over the others.
  std::vector<Run> runs_at(int region, const Moment& now) const;

 private:
  struct Step {
    Dated when;
    int instruction;
    int line;
    std::vector<Run> runs;
  };
  struct Log {
    std::map<int, std::vector<Step>> steps;  // by warp
    std::vector<Use> uses;                   // by element
    bool has_gaps = false;
  };
  class Reader;

  std::map<int, Log> logs_;
  bool is_complete_;
};

}  // namespace warploom::analysis
