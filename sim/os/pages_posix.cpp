#include "sim/os/pages.h"

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>

#include "sim/core/error.h"
#include "sim/core/geometry.h"

namespace warploom {

Pages::Pages(uint64_t bytes, Use use) : size_(bytes) {
  constexpr size_t kCacheLine = 64;  // a vector that lies across two is slow
  constexpr size_t kHugePage = 2 << 20;
  const size_t worth_mapping = use == Use::dense ? kHugePage / 2 : 64 << 10;
  if (bytes < worth_mapping) {
    const size_t whole_lines = round_up(bytes + 1, kCacheLine);
    memory_ = {static_cast<std::byte*>(std::aligned_alloc(kCacheLine, whole_lines)), Release{0}};
    if (memory_) std::memset(memory_.get(), 0, whole_lines);
  } else {
    const bool huge = use == Use::dense;
    const size_t mapped = huge ? round_up(bytes, kHugePage) : bytes;
    void* memory = mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory != MAP_FAILED) memory_ = {static_cast<std::byte*>(memory), Release{mapped}};
    if (memory_ && huge) madvise(memory, mapped, MADV_HUGEPAGE);
  }
  if (!memory_) refuse("system.no_memory"_id, {{"bytes", bytes}});
}

void Pages::Release::operator()(std::byte* memory) const {
  if (mapped == 0) {
    std::free(memory);
  } else {
    munmap(memory, mapped);
  }
}

}  // namespace warploom
