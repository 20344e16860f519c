// NVIDIA's driver, loaded at run time.
#pragma once

#include <cuda.h>

#include "sim/os/library.h"

namespace warploom::gpu {

const os::Library& driver();

// Throws InputError, saying what went wrong in the user's terms.
void check(CUresult result, const char* call);

}  // namespace warploom::gpu

#define CALL_DRIVER(function, ...) \
  ::warploom::gpu::check(WARPLOOM_FIND(::warploom::gpu::driver(), function)(__VA_ARGS__), #function)
