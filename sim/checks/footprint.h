// Which bytes of global memory a run of blocks read, and which it wrote: a bit for each.
#pragma once

#include <vector>

#include "sim/checks/scope.h"
#include "sim/os/pages.h"
#include "sim/trace/observer.h"

namespace warploom::checks {

class Footprint final : public Observer {
 public:
  explicit Footprint(const Scope& scope) : scope_(scope) {}

  void block_starts(uint64_t /*block*/, size_t /*seat*/, Attention attention) override {
    attention.listen(Topic::accesses);
  }
  void accesses(const Access& access) override;

  // It wrote to an allocation that the scope left out.
  bool wrote_unexpectedly() const { return wrote_unexpectedly_; }

  void merge(const Footprint& other);

  // One of the two wrote a byte that the other read or wrote.
  bool conflicts_with(const Footprint& other) const;

  bool was_read(int region) const;
  uint64_t bytes_written(int region) const;
  uint64_t written_end(int region) const;  // just past the last byte written

 private:
  class Bits {
   public:
    void set(uint64_t first, uint64_t count, uint64_t capacity);
    void merge(const Bits& other);
    bool overlaps(const Bits& other) const;
    std::span<const uint64_t> used() const {
      return {words_.as<uint64_t>() + std::min(low_, high_), words_.as<uint64_t>() + high_};
    }
    uint64_t end() const;

   private:
    Pages words_;
    size_t low_ = SIZE_MAX;  // the words outside these two are zero
    size_t high_ = 0;
  };
  struct Marks {
    Bits read;
    Bits written;
  };

  const Scope& scope_;
  std::vector<Marks> regions_;
  bool wrote_unexpectedly_ = false;
};

}  // namespace warploom::checks
