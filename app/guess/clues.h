// All that is known of a kernel before it is tried, and the choices that this leaves open.
#pragma once

#include <map>
#include <set>

#include "app/guess/usage.h"
#include "app/run/code.h"

namespace warploom::app {

struct Clues {
  Clues(const Code& code, const Sources& sources, Draft guess);

  // A constant of the source that has one of these words in its name.
  std::optional<int64_t> constant_about(std::string_view words) const;

  Draft first;  // the guess from the text, with only the variables that the kernel reads
  Usage usage;
  std::map<std::string, int64_t> constants;  // the whole numbers that the kernel names
  std::set<int64_t> shared_extents;
  std::optional<Dim3> most_threads;  // __launch_bounds__
  bool uses_warps = false;           // it shuffles or votes
  bool expects_order = false;        // it merges or searches
};

struct Choices {
  Dim3 block;
  int halvings = 0;                             // of all sizes
  std::map<std::string, int64_t> numbers;       // by scalar, in place of its usual value
  std::map<std::string, std::string> contents;  // the same by buffer
  bool has_varied_reals = false;                // so that none is zero, and no two are alike
};

}  // namespace warploom::app
