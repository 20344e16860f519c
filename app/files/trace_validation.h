// Analyses and views take a trace's indices on trust. These make sure that one from a file deserves it.
#pragma once

#include "app/run/run.h"

namespace warploom::app {

inline bool is_index(int64_t index, size_t size) { return uint64_t(index) < size; }

// All throw InputError.
void require_sense(bool holds, MessageId part);
void validate(const Side& side);
void validate(const Run& run);

}  // namespace warploom::app
