// NVIDIA's driver, loaded at run time.
#pragma once

#include <cuda.h>

#include "gpu/worker/protocol.h"
#include "sim/os/library.h"

namespace warploom::gpu {

struct DriverError : InputError {
  DriverError(const Message& said, FailureCause why) : InputError(said), cause(why) {}

  FailureCause cause;
};

const os::Library& driver();

// Throws DriverError, saying what went wrong in the user's terms.
void check(CUresult result, const char* call);

}  // namespace warploom::gpu

#define CALL_DRIVER(function, ...) \
  ::warploom::gpu::check(WARPLOOM_FIND(::warploom::gpu::driver(), function)(__VA_ARGS__), #function)
