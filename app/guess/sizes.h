// Sizes buffers and dynamic shared memory from what the kernel touches.
#pragma once

#include "app/guess/tryout.h"
#include "app/guess/usage.h"

namespace warploom::app {

// `tried` is the proposal's own result. It is tried again with each constant changed, so that sizes become formulas.
Draft with_measured_sizes(const Proposal& proposal, const Tried& tried, const Usage& usage, Tryout& tryout);

}  // namespace warploom::app
