// Copies that go to the wrong place, or have the wrong size.
#pragma once

#include "app/cuda/end.h"
#include "app/cuda/runtime.h"

namespace warploom::runtime {

// Before the copy. Throws Failure if the driver would refuse it. `kind` is a cudaMemcpyKind.
void check_ends(Runtime& runtime, const End& to, const End& from, int kind);
// Throws Failure for a fill of the host's own memory.
void check_end_of_fill(Runtime& runtime, const End& to);
// Of a copy from the device to the host.
void check_results_copied(Runtime& runtime, const End& from);

}  // namespace warploom::runtime
