// The program's end of the conversation in protocol.h. One thread speaks at a time.
#pragma once

#include <cstring>

#include "app/native/protocol.h"

namespace warploom::runtime::client {

extern std::array<HeapEntry, HeapEntry::kCount> heap_sizes;
extern thread_local bool is_in_a_callback;

// Under Python, has it say which line is making the call.
void tell_pythons_line();

// `site` is the return address in the program, if the stack would not show it.
int send(Request& request, const void* site);

template <typename... Arguments>
int ask_from(const void* site, const char* name, const Arguments&... arguments) {
  Request request;
  static_assert((sizeof(Arguments) + ... + 0) <= sizeof(request.arguments));  // NOLINT(bugprone-sizeof-expression)
  std::strncpy(request.name.data(), name, request.name.size() - 1);
  [[maybe_unused]] size_t at = 0;
  // NOLINTNEXTLINE(bugprone-sizeof-expression): pointers go as themselves
  ((std::memcpy(&request.arguments[at], static_cast<const void*>(&arguments), sizeof(Arguments)),
    at += sizeof(Arguments)),
   ...);
  return send(request, site);
}

}  // namespace warploom::runtime::client
