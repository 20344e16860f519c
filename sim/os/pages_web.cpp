// WebAssembly's memory is one flat array of at most 2 GiB, so here an untouched page costs as much as any other.
#include <cstdlib>

#include "sim/core/error.h"
#include "sim/os/pages.h"

namespace warploom {

Pages::Pages(uint64_t bytes, Use /*use*/) : size_(size_t(bytes)) {
  if (bytes < PTRDIFF_MAX) memory_ = {static_cast<std::byte*>(std::calloc(size_ + 1, 1)), Release{0}};
  if (!memory_) refuse("system.no_memory"_id, {{"bytes", bytes}});
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): other systems look at `mapped`
void Pages::Release::operator()(std::byte* memory) const { std::free(memory); }

}  // namespace warploom
