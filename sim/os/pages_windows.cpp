#include "sim/os/pages.h"

#include <windows.h>

#include <cstdlib>

#include "sim/core/error.h"

namespace warploom {

// Untouched pages take no memory here either, but they count against what the paging file could hold.
Pages::Pages(uint64_t bytes, Use /*use*/) : size_(bytes) {
  constexpr size_t kWorthMapping = 64 << 10;
  const bool is_mapped = bytes >= kWorthMapping;
  void* memory =
      is_mapped ? ::VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE) : std::calloc(bytes + 1, 1);
  memory_ = {static_cast<std::byte*>(memory), Release{is_mapped ? bytes : 0}};
  if (!memory_) refuse("system.no_memory"_id, {{"bytes", bytes}});
}

void Pages::Release::operator()(std::byte* memory) const {
  if (mapped == 0) {
    std::free(memory);
  } else {
    ::VirtualFree(memory, 0, MEM_RELEASE);
  }
}

}  // namespace warploom
