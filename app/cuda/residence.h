// How many of a kernel's blocks an SM holds at once.
#pragma once

#include "app/cuda/modules.h"

namespace warploom::runtime {

// 0 if not even one fits.
int blocks_per_sm(const Profile& gpu, const Function& function, uint64_t threads, uint64_t dynamic_shared_bytes);
int most_threads(const Profile& gpu, const Function& function);

// What a program is told when it asks. This also counts the kernel's barriers and the shared memory that it prefers,
// which the timing model does not. `cache` is the whole device's preference.
int blocks_per_sm_as_preferred(const Profile& gpu, const Function& function, cudaFuncCache cache, uint64_t threads,
                               uint64_t dynamic_shared_bytes);

}  // namespace warploom::runtime
