// Short names for PTX. Every wait is bounded, so that a mistake cannot hang a real GPU.
#pragma once

#include <cuda.h>

#include <cstdint>

#define PTX(...) [&] { asm volatile(__VA_ARGS__ : "memory"); }()

__device__ inline uint32_t shared(const void* pointer) { return uint32_t(__cvta_generic_to_shared(pointer)); }
__device__ inline uint32_t in_block(uint32_t address, uint32_t rank) {
  asm("mapa.shared::cluster.u32 %0, %0, %1;" : "+r"(address) : "r"(rank));
  return address;
}
__device__ inline void init(uint64_t* barrier, uint32_t count) {
  PTX("mbarrier.init.shared.b64 [%0], %1;" ::"r"(shared(barrier)), "r"(count));
}
__device__ inline void expect(uint64_t* barrier, uint32_t bytes) {
  PTX("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(shared(barrier)), "r"(bytes));
}
__device__ inline bool has_ended(uint64_t* barrier, uint32_t parity) {
  uint32_t done;
  PTX("{ .reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }" : "=r"(done) : "r"(
          shared(barrier)),
      "r"(parity));
  return done != 0;
}
__device__ inline void wait(uint64_t* barrier, uint32_t parity) {
  for (int tries = 0; !has_ended(barrier, parity); ++tries) {
#ifndef ONLY_SIMULATED
    if (tries == 1 << 20) return;
#endif
  }
}
__device__ inline void proxy_fence() { PTX("fence.proxy.async;" ::); }
__device__ inline void finish_stores() { PTX("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::); }
__device__ inline void cluster_sync() { PTX("barrier.cluster.arrive; barrier.cluster.wait;" ::); }
