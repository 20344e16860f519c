#include "sim/core/vectors.h"

#include <cstdlib>

namespace warploom {

bool uses_wide_vectors() {
  static const bool uses = WARPLOOM_HAS_WIDE_VECTORS && std::getenv("WARPLOOM_NO_AVX2") == nullptr;
  return uses;
}

}  // namespace warploom
