// Threads that wait for each other through flags, locks and barriers. Every wait gives up in the end.
constexpr int kPatience = 1 << 22;

__device__ float work(float x, int steps) {
#pragma unroll 1
  for (int i = 0; i < steps; ++i) x = x * 0.5f + 1.0f;
  return x;
}

__device__ void await(const volatile int* flag, int least) {
  for (int tries = 0; *flag < least && tries < kPatience; ++tries) {
  }
}

__device__ void take(int* lock) {
  for (int tries = 0; atomicCAS(lock, 0, 1) != 0 && tries < kPatience; ++tries) {
  }
}

// The second warp raises a flag after some work, and the first polls for it.
__global__ void raised_flag(float* out, int steps) {
  __shared__ int flag;
  if (threadIdx.x == 0) flag = 0;
  __syncthreads();
  if (threadIdx.x == 32) {
    out[1] = work(1.0f, steps);
    atomicExch(&flag, 1);
  }
  if (threadIdx.x == 0) {
    int tries = 0;
    while (tries < kPatience && atomicAdd(&flag, 0) == 0) ++tries;
    out[0] = work(tries < kPatience, steps);
  }
}

// One warp makes items and counts them up. The other uses each as soon as the count covers it.
__global__ void counted_items(float* out, int steps) {
  __shared__ volatile float items[64][32];
  __shared__ volatile int made;
  const int lane = threadIdx.x % 32;
  if (threadIdx.x == 0) made = 0;
  __syncthreads();
  float x = lane;
#pragma unroll 1
  for (int i = 0; i < 64; ++i) {
    if (threadIdx.x < 32) {
      items[i][lane] = x = work(x, steps);
      __syncwarp();
      if (lane == 0) made = i + 1;
    } else {
      await(&made, i + 1);
      x = work(x + items[i][lane], steps);
    }
  }
  out[threadIdx.x] = x;
}

// Each block waits for the one before it.
__global__ void relay(int* flags, int* sums) {
  if (threadIdx.x != 0) return;
  if (blockIdx.x > 0) await(flags + 32 * (blockIdx.x - 1), 1);
  __threadfence();
  const int before = blockIdx.x > 0 ? *(volatile int*)(sums + blockIdx.x - 1) : 0;
  sums[blockIdx.x] = before + blockIdx.x;
  __threadfence();
  *(volatile int*)(flags + 32 * blockIdx.x) = 1;
}

// One thread of each block takes one lock, several times, and works in between.
__global__ void global_lock(int* lock, int* total, float* out, int rounds, int steps) {
  float x = threadIdx.x;
#pragma unroll 1
  for (int i = 0; i < rounds; ++i) {
    x = work(x, steps);
    if (threadIdx.x != 0) continue;
    take(lock);
    __threadfence();
    *(volatile int*)total += 1;
    __threadfence();
    atomicExch(lock, 0);
  }
  out[blockIdx.x * blockDim.x + threadIdx.x] = x;
}

__global__ void shared_lock(int* out, int rounds) {
  __shared__ int lock;
  __shared__ volatile int total;
  if (threadIdx.x == 0) lock = total = 0;
  __syncthreads();
#pragma unroll 1
  for (int i = 0; i < rounds && threadIdx.x % 32 == 0; ++i) {
    take(&lock);
    __threadfence_block();
    total += 1;
    __threadfence_block();
    atomicExch(&lock, 0);
  }
  __syncthreads();
  if (threadIdx.x == 0) out[blockIdx.x] = total;
}

// In each round another block has the most to do.
__global__ void grid_barrier(int* count, float* out, int rounds, int steps) {
  float x = threadIdx.x;
#pragma unroll 1
  for (int i = 0; i < rounds; ++i) {
    x = work(x, (blockIdx.x + i) % 4 == 0 ? 2 * steps : steps);
    __syncthreads();
    if (threadIdx.x == 0) {
      __threadfence();
      atomicAdd(count, 1);
      await(count, (i + 1) * gridDim.x);
    }
    __syncthreads();
  }
  out[blockIdx.x * blockDim.x + threadIdx.x] = x;
}

// Two halves of a block, each with a barrier of its own, are slow in turn.
__global__ void two_teams(float* out, int steps) {
  const int team = threadIdx.x / 128;
  float x = threadIdx.x;
#pragma unroll 1
  for (int i = 0; i < 32; ++i) {
    x = work(x, (i + team) % 2 == 0 ? steps : 1);
    asm volatile("bar.sync %0, 128;" ::"r"(1 + team) : "memory");
  }
  out[threadIdx.x] = x;
}

// A producer fills two buffers in turn while a consumer empties them.
__global__ void named_pipeline(float* out, int steps) {
  __shared__ float buffers[2][32];
  const int lane = threadIdx.x % 32;
  float x = lane;
#pragma unroll 1
  for (int i = 0; i < 32; ++i) {
    const int full = 1 + i % 2, empty = 3 + i % 2;
    if (threadIdx.x < 32) {
      x = work(x, steps);
      if (i >= 2) asm volatile("bar.sync %0, 64;" ::"r"(empty) : "memory");
      buffers[i % 2][lane] = x;
      asm volatile("bar.arrive %0, 64;" ::"r"(full) : "memory");
    } else {
      asm volatile("bar.sync %0, 64;" ::"r"(full) : "memory");
      x = work(x + buffers[i % 2][lane], steps);
      if (i < 30) asm volatile("bar.arrive %0, 64;" ::"r"(empty) : "memory");
    }
  }
  out[threadIdx.x] = x;
}
