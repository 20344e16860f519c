// How many of a kernel's blocks an SM holds at once.
#pragma once

#include "app/cuda/modules.h"

namespace warploom::runtime {

// The function's own preference comes before `cache`, which is the whole device's.
int carveout_of(const Function& function, cudaFuncCache cache);

// 0 if not even one fits.
int blocks_per_sm(const Profile& gpu, const Function& function, uint64_t threads, uint64_t dynamic_shared_bytes,
                  int carveout);
int most_threads(const Profile& gpu, const Function& function);

}  // namespace warploom::runtime
