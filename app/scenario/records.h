// An array of structs, laid out as C lays it out.
#pragma once

#include <span>
#include <vector>

#include "app/scenario/scenario.h"

namespace warploom::app {

// How many of a member there are. Throws InputError.
int64_t repeats_of(const Argument& member, const Scope& scope);

struct RecordLayout {
  struct Member {
    const Argument* argument;
    uint64_t offset;
    uint64_t repeats;
  };

  // Throws InputError for a member that is a pointer. The fields must outlast it.
  RecordLayout(const std::vector<Argument>& fields, const Scope& scope);

  // What its bytes are shown as: the type of its first member, which always divides its size.
  Element element() const { return members.front().argument->element; }

  std::vector<Member> members;  // those of inner structs too
  uint64_t bytes = 0;
  uint64_t alignment = 1;
};

// Each member is filled as if it were a buffer of its own.
std::function<void(std::span<std::byte>)> filler_of(const RecordLayout& layout, const Scope& scope);

}  // namespace warploom::app
