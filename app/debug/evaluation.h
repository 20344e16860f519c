// Works out a formula in one thread.
#pragma once

#include "app/debug/formula.h"
#include "app/debug/thread_view.h"

namespace warploom::debug {

// These throw InputError for a formula that makes no sense, and Absent.
Value evaluate(const Formula& formula, const ThreadView& thread);
bool is_true(const Formula& formula, const ThreadView& thread);

// Says so in the Datum where there is no value. Of arrays it takes about `most_elements` in all.
Datum show(const Formula& formula, const ThreadView& thread, size_t most_elements);

}  // namespace warploom::debug
