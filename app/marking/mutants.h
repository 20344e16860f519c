// Wrong and lazy versions of a model answer, each with one change. A task that passes one may pass wrong work.
#pragma once

#include "app/marking/marker.h"

namespace warploom::app {

struct Mutant {
  enum class Fate : uint8_t { caught, survived, same_code, not_compiled };

  std::string source;
  int line = 0;
  Message change;
  Fate fate = Fate::survived;
  Verdict verdict;  // that caught it
};

// Makes them all and marks each. Throws InputError, and Cancelled.
std::vector<Mutant> try_mutants(const Marker& marker, int threads, Progress& progress);

}  // namespace warploom::app
