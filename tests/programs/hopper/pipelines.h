// Pipelined kernels in the styles of the well-known libraries. Each wait and fence that they need is NEEDED, and is
// left out if `omit` is its line. Its comment has words of the finding that must then come.
#pragma once

#include "device.h"

#define NEEDED(...) \
  if (omit != __LINE__) __VA_ARGS__
#define KERNEL(name)                                                                                                   \
  __global__ void name(const __grid_constant__ CUtensorMap from, const __grid_constant__ CUtensorMap to, uint32_t* in, \
                       uint32_t* out, int omit)

// `in` and `out` have 64 rows of 64 words, and a box is 2 rows.
constexpr int kSteps = 8, kStages = 2, kWords = 128, kBytes = 4 * kWords;

__device__ inline void arrive(uint64_t* barrier) { PTX("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(shared(barrier))); }
__device__ inline void arrive_in(uint64_t* barrier, int rank) {
  PTX("mbarrier.arrive.shared::cluster.b64 _, [%0];" ::"r"(in_block(shared(barrier), rank)));
}
__device__ inline void copy_word(uint32_t* to, const uint32_t* from) {
  PTX("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(shared(to)), "l"(from));
}
__device__ inline void load_box(void* to, const CUtensorMap& map, int box, uint64_t* barrier) {
  PTX("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {0, %2}], [%3];" ::"r"(
          shared(to)),
      "l"(&map), "r"(2 * box), "r"(shared(barrier)));
}
__device__ inline void store_box(const CUtensorMap& map, int box, const void* from) {
  PTX("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {0, %1}], [%2];" ::"l"(&map), "r"(2 * box),
      "r"(shared(from)));
}
__device__ inline void consumers_meet() { PTX("bar.sync 1, 128;" ::); }

// As Triton and CUTLASS do it for sm_80.
KERNEL(groups) {
  __shared__ uint32_t stages[kStages][kWords];
  const int t = threadIdx.x;
  const uint32_t* source = in + blockIdx.x * kSteps * kWords + t;
  copy_word(&stages[0][t], source);
  PTX("cp.async.commit_group;" ::);
  uint32_t sum = 0;
  for (int step = 0; step < kSteps; ++step) {
    if (step + 1 < kSteps) copy_word(&stages[(step + 1) % kStages][t], source + (step + 1) * kWords);
    NEEDED(PTX("cp.async.commit_group;" ::));  // commit it
    NEEDED(PTX("cp.async.wait_group 1;" ::));  // cp.async.wait_group
    NEEDED(__syncthreads());                   // __syncthreads()
    sum = 3 * sum + stages[step % kStages][kWords - 1 - t];
    NEEDED(__syncthreads());  // __syncthreads()
  }
  out[blockIdx.x * kWords + t] = sum;
}

// One warp fills stages by cp.async, and four read them.
KERNEL(handed_over) {
  __shared__ uint32_t stages[kStages][kWords];
  __shared__ uint64_t full[kStages], empty[kStages];
  const int t = threadIdx.x;
  if (t < kStages) init(full + t, 32), init(empty + t, kWords);
  NEEDED(__syncthreads());  // initialised
  uint32_t sum = 0;
  for (int step = 0; step < kSteps; ++step) {
    const int stage = step % kStages, parity = step / kStages % 2;
    if (t >= kWords) {
      NEEDED(wait(empty + stage, parity ^ 1));  // mbarrier
      for (int i = t % 32; i < kWords; i += 32)
        copy_word(&stages[stage][i], in + (blockIdx.x * kSteps + step) * kWords + i);
      NEEDED(PTX("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(shared(full + stage))));  // for ever
    } else {
      NEEDED(wait(full + stage, parity));  // mbarrier
      sum = 3 * sum + stages[stage][kWords - 1 - t];
      NEEDED(arrive(empty + stage));  // for ever
    }
  }
  if (t < kWords) out[blockIdx.x * kWords + t] = sum;
}

// A producer thread loads boxes, and four consumer warps change them and store them.
KERNEL(specialised) {
  __shared__ alignas(128) uint32_t stages[kStages][kWords], results[kStages][kWords];
  __shared__ uint64_t full[kStages], empty[kStages];
  const int t = threadIdx.x;
  if (t < kStages) init(full + t, 1), init(empty + t, 4);
  NEEDED(__syncthreads());  // initialised
  for (int step = 0; step < kSteps; ++step) {
    const int stage = step % kStages, parity = step / kStages % 2, box = blockIdx.x * kSteps + step;
    if (t == kWords) {
      NEEDED(wait(empty + stage, parity ^ 1));  // "empty" mbarrier
      NEEDED(PTX("mbarrier.expect_tx.shared.b64 [%0], %1;" ::"r"(shared(full + stage)), "r"(kBytes)));  // expect_tx
      load_box(stages[stage], from, box, full + stage);
      NEEDED(arrive(full + stage));  // for ever
    } else if (t < kWords) {
      NEEDED(wait(full + stage, parity));  // full[0]
      const uint32_t value = stages[stage][kWords - 1 - t];
      NEEDED(__syncwarp());                                            // wait until it is done
      if (t % 32 == 0) NEEDED(arrive(empty + stage));                  // for ever
      if (t == 0) NEEDED(PTX("cp.async.bulk.wait_group.read 1;" ::));  // cp.async.bulk.wait_group.read
      NEEDED(consumers_meet());                                        // __syncthreads()
      results[stage][t] = value + step;
      NEEDED(PTX("fence.proxy.async.shared::cta;" ::));  // fence.proxy.async
      NEEDED(consumers_meet());                          // a barrier
      if (t == 0) store_box(to, box, results[stage]);
      if (t == 0) NEEDED(PTX("cp.async.bulk.commit_group;" ::));  // cp.async.bulk.commit_group
    }
  }
  if (t == 0) NEEDED(PTX("cp.async.bulk.wait_group.read 0;" ::));  // may exit
}

// Each block of a pair loads half of every stage into both, as in CUTLASS.
KERNEL(multicast) {
  __shared__ alignas(128) uint32_t stages[kStages][kWords];
  __shared__ uint64_t full[kStages], empty[kStages];
  const int t = threadIdx.x, rank = blockIdx.x % 2;
  if (t < kStages) init(full + t, 1), init(empty + t, 8);
  NEEDED(PTX("fence.mbarrier_init.release.cluster;" ::));  // fence.mbarrier_init
  NEEDED(PTX("barrier.cluster.arrive.relaxed;" ::));       // barrier.cluster.arrive
  NEEDED(PTX("barrier.cluster.wait;" ::));                 // initialised
  uint32_t sum = 0;
  for (int step = 0; step < kSteps; ++step) {
    const int stage = step % kStages, parity = step / kStages % 2, half = rank * kWords / 2;
    if (t == kWords) {
      NEEDED(wait(empty + stage, parity ^ 1));  // mbarrier
      expect(full + stage, kBytes);
      PTX("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0], [%1], %2, [%3], "
          "%4;" ::"r"(shared(&stages[stage][half])),
          "l"(in + (blockIdx.x / 2 * kSteps + step) * kWords + half), "r"(kBytes / 2), "r"(shared(full + stage)),
          "h"(uint16_t(3)));
    } else if (t < kWords) {
      NEEDED(wait(full + stage, parity));  // the mbarrier full[0]
      sum = 3 * sum + stages[stage][(t + 64 * rank) % kWords];
      NEEDED(__syncwarp());  // wait until it is done
      if (t % 32 < 2) arrive_in(empty + stage, t % 32);
    }
  }
  if (t < kWords) out[blockIdx.x * kWords + t] = sum;
  for (int stage = 0; stage < kStages && t == kWords; ++stage) NEEDED(wait(empty + stage, 1));  // may have exited
}

// A pair of blocks use each other's shared memory: plainly, and then by a bulk copy.
KERNEL(neighbours) {
  __shared__ alignas(128) uint32_t inbox[kWords], outbox[kWords], copied[kWords];
  __shared__ uint64_t full[1];
  const int t = threadIdx.x, other = blockIdx.x % 2 ^ 1;
  uint32_t* theirs = static_cast<uint32_t*>(__cluster_map_shared_rank(inbox, other));
  NEEDED(cluster_sync());  // may not have started
  theirs[t] = in[blockIdx.x * kWords + t];
  if (t == 0) init(full, 1), expect(full, kBytes);
  NEEDED(cluster_sync());  // cluster.sync()
  outbox[t] = inbox[kWords - 1 - t] + 1;
  NEEDED(proxy_fence());    // fence.proxy.async
  NEEDED(__syncthreads());  // a barrier
  if (t == 0) {
    PTX("cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(
            in_block(shared(copied), other)),
        "r"(shared(outbox)), "r"(kBytes), "r"(in_block(shared(full), other)));
  }
  NEEDED(wait(full, 0));  // the mbarrier full[0]
  out[blockIdx.x * kWords + t] = copied[t] + 5 * theirs[t ^ 1];
  NEEDED(cluster_sync());  // may have exited
}

// Data goes out to global memory and comes back, by each pair of paths.
KERNEL(round_trip) {
  __shared__ alignas(128) uint32_t tile[kWords];
  __shared__ uint64_t full[1];
  const int t = threadIdx.x, box = 2 * blockIdx.x;
  if (t == 0) init(full, 1);
  tile[t] = 0;
  NEEDED(PTX("fence.proxy.async.shared::cta;" ::));  // fence.proxy.async
  out[box * kWords + t] = in[t] + box;
  NEEDED(PTX("fence.proxy.async.global;" ::));  // fence.proxy.async
  NEEDED(__syncthreads());                      // a barrier
  if (t == 0) {
    expect(full, kBytes);
    load_box(tile, to, box, full);
    NEEDED(wait(full, 0));  // the mbarrier full[0]
    store_box(to, box + 1, tile);
    PTX("cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;" ::);
    NEEDED(PTX("cp.async.bulk.wait_group 0;" ::));  // .read is not enough
  }
  NEEDED(__syncthreads());  // __syncthreads()
  out[(16 + box) * kWords + t] = out[(box + 2) * kWords - 1 - t];
}

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
// Adds the product of 64 x 32 bytes of A, and 8 x 32 of B.
__device__ inline void multiply(int (&d)[4], const void* a, const void* b) {
  const auto describe = [](const void* at) {
    return uint64_t(shared(at) >> 4 & 0x3fff) | 8 << 16 | uint64_t{16} << 32;
  };
  PTX("wgmma.fence.sync.aligned;" : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3]) :);
  PTX("wgmma.mma_async.sync.aligned.m64n8k32.s32.u8.u8 {%0, %1, %2, %3}, %4, %5, 1;" : "+r"(d[0]), "+r"(d[1]),
      "+r"(d[2]), "+r"(d[3]) : "l"(describe(a)), "l"(describe(b)));
}
#endif

// As in a Hopper matmul: one wgmma stays under way, and one thread frees each stage for its whole warpgroup.
KERNEL(products) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  __shared__ alignas(128) uint32_t a[4 * kWords], stages[kStages][kWords];
  __shared__ uint64_t full[kStages], empty[kStages];
  const int t = threadIdx.x;
  if (t < kStages) init(full + t, 1), init(empty + t, 1);
  __syncthreads();
  if (t == kWords) {
    for (int step = 0; step < kSteps; ++step) {
      NEEDED(wait(empty + step % kStages, step / kStages % 2 ^ 1));  // "empty" mbarrier
      expect(full + step % kStages, kBytes);
      load_box(stages[step % kStages], from, blockIdx.x * kSteps + step, full + step % kStages);
    }
  }
  if (t >= kWords) return;
  for (int i = t; i < 4 * kWords; i += kWords) a[i] = in[i];
  NEEDED(proxy_fence());     // fence.proxy.async
  NEEDED(consumers_meet());  // a barrier
  int d[4] = {};
  for (int step = 0; step < kSteps; ++step) {
    NEEDED(wait(full + step % kStages, step / kStages % 2));  // the mbarrier full[0]
    multiply(d, a, stages[step % kStages]);
    NEEDED(PTX("wgmma.commit_group.sync.aligned;" ::));  // wgmma.commit_group
    NEEDED(PTX("wgmma.wait_group.sync.aligned 1;" ::));  // wgmma.wait_group
    if (t == 0 && step > 0) arrive(empty + (step - 1) % kStages);
  }
  PTX("wgmma.wait_group.sync.aligned 0;" : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3]) :);
  out[blockIdx.x * kWords + t] = d[0] + 3 * d[1] + 5 * d[2] + 7 * d[3];
#endif
}
