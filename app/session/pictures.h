// What the pictures of an algorithm are drawn from. Each answer is worked out once, and kept while it is on show.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/run/run.h"
#include "sim/analysis/touches.h"
#include "sim/analysis/value_flow.h"

namespace warploom::app {

struct ProgramTrace;

struct ArrayShape {
  enum class Basis : uint8_t { declared, inferred, chosen };
  std::vector<int64_t> extents;  // rows first. A list has none
  Basis basis = Basis::declared;
};

class Pictures {
 public:
  // `threads` is null for a tile kernel whose threads are not known. Only shape_of() and inactive_lines() then serve.
  Pictures(std::shared_ptr<const Run> run, const Sides* threads) : run_(std::move(run)), threads_(threads) {}

  // Of a buffer or a variable. The simulated threads decide it for every side.
  const ArrayShape& shape_of(const Region& region);

  // These need the block's detail.
  const analysis::Touches& touches(uint64_t block, analysis::Threads threads);
  const std::vector<analysis::Touches::Run>& runs_at(const analysis::Moment& now, analysis::Threads threads,
                                                     int region);
  const analysis::ValueFlow& flow(uint64_t block);
  const std::vector<bool>& ancestry_of(uint64_t block, int node);

  // For each line of a file as it now reads, whether an #if leaves it out of this run. `program` may be null.
  const std::vector<bool>& inactive_lines(const std::string& path, const std::string& text,
                                          const ProgramTrace* program);

 private:
  // The last value that was asked for.
  template <typename Key, typename Value>
  class Last {
   public:
    template <typename Make>
    const Value& at(const Key& key, Make make) {
      if (!kept_ || !(kept_->first == key)) kept_.emplace(key, make());
      return kept_->second;
    }

   private:
    std::optional<std::pair<Key, Value>> kept_;
  };

  const Side& side() const { return *threads_->simulated; }
  const std::vector<analysis::Dated>& order_of(uint64_t block);
  ArrayShape own_shape_of(const Region& region) const;

  std::shared_ptr<const Run> run_;
  const Sides* threads_;
  std::map<std::pair<std::string, ptx::Space>, ArrayShape> shapes_;
  Last<uint64_t, std::vector<analysis::Dated>> order_;
  Last<std::pair<uint64_t, analysis::Threads>, analysis::Touches> touches_;
  std::map<int, Last<std::pair<analysis::Moment, analysis::Threads>, std::vector<analysis::Touches::Run>>> runs_;
  Last<uint64_t, analysis::ValueFlow> flow_;
  Last<std::pair<uint64_t, int>, std::vector<bool>> ancestry_;
  std::map<std::string, Last<std::string, std::vector<bool>>> inactive_;
};

}  // namespace warploom::app
