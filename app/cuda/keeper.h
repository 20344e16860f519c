// Keeps some launches with their inputs, within bounds, so that each can be run again alone.
#pragma once

#include "app/cuda/arguments.h"
#include "app/cuda/runtime.h"

namespace warploom::runtime {

// A launch that has just run.
struct Ran {
  uint64_t number;
  const Function& function;
  const Launch& launch;
  const std::vector<Word>& words;
  const Journal& journal;
  size_t allocations_before;  // later ones are the launch's own
};

class Keeper {
 public:
  void offer(Runtime& runtime, const Ran& ran, bool shows_a_new_error);

 private:
  std::optional<int> store(Record& record, std::string contents);

  std::multimap<size_t, int> contents_by_hash_;
  uint64_t bytes_ = 0;
};

}  // namespace warploom::runtime
