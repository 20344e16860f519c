// Stands before the C library's allocator, only to note sizes. A program's own malloc takes precedence.
#include "app/native/client/channel.h"

namespace warploom::runtime::client {

std::array<HeapEntry, HeapEntry::kCount> heap_sizes;

namespace {

void* noted(void* memory, size_t bytes) {
  heap_sizes[HeapEntry::slot_of(uint64_t(memory))] = {uint64_t(memory) ^ bytes, bytes};
  return memory;
}

void* forgotten(void* memory) {
  HeapEntry& entry = heap_sizes[HeapEntry::slot_of(uint64_t(memory))];
  if (entry.is_for(uint64_t(memory))) entry = {};
  return memory;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the C library's names
extern "C" {
void* __libc_malloc(size_t);
void* __libc_calloc(size_t, size_t);
void* __libc_realloc(void*, size_t);
void __libc_free(void*);

[[gnu::weak]] void* malloc(size_t bytes) noexcept { return noted(__libc_malloc(bytes), bytes); }
[[gnu::weak]] void* calloc(size_t count, size_t each) noexcept {
  return noted(__libc_calloc(count, each), count * each);
}
[[gnu::weak]] void* realloc(void* old, size_t bytes) noexcept {
  return noted(__libc_realloc(forgotten(old), bytes), bytes);
}
[[gnu::weak]] void free(void* memory) noexcept { __libc_free(forgotten(memory)); }
}
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace warploom::runtime::client
