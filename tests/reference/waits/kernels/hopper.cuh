// Hopper's asynchronous instructions, one function each. Every wait gives up in the end.
#pragma once
#include <cuda_fp16.h>

struct alignas(64) TensorMap {
  unsigned long long opaque[16];
};
using Barrier = unsigned long long;

__device__ inline unsigned address(const void* shared) { return __cvta_generic_to_shared(shared); }

// Swizzled tiles start on a multiple of 1,024 bytes.
template <typename T>
__device__ inline T* dynamic_shared() {
  extern __shared__ __align__(1024) unsigned char bytes[];
  return (T*)(bytes + (-address(bytes) & 1023));
}

__device__ inline void init(Barrier* barrier, int count) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(address(barrier)), "r"(count) : "memory");
}
__device__ inline void arrive(Barrier* barrier) {
  asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(address(barrier)) : "memory");
}
__device__ inline void expect(Barrier* barrier, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(address(barrier)), "r"(bytes) : "memory");
}
__device__ inline void wait(Barrier* barrier, int parity) {
  asm volatile(
      "{\n.reg .pred done, again;\n.reg .u32 tries;\nmov.u32 tries, 0;\n"
      "RETRY:\nmbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;\n@done bra DONE;\n"
      "add.u32 tries, tries, 1;\nsetp.lt.u32 again, tries, 100000;\n@again bra RETRY;\ntrap;\nDONE:\n}" ::"r"(
          address(barrier)),
      "r"(parity & 1)
      : "memory");
}
__device__ inline void proxy_fence() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

__device__ inline void copy_16(void* to, const void* from) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address(to)), "l"(from) : "memory");
}
__device__ inline void copy_4(void* to, const void* from) {
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(address(to)), "l"(from) : "memory");
}
__device__ inline void commit_copies() { asm volatile("cp.async.commit_group;" ::: "memory"); }
template <int Left>
__device__ inline void await_copies() {
  asm volatile("cp.async.wait_group %0;" ::"n"(Left) : "memory");
}
__device__ inline void arrive_after_copies(Barrier* barrier) {
  asm volatile("cp.async.mbarrier.arrive.noinc.shared::cta.b64 [%0];" ::"r"(address(barrier)) : "memory");
}

__device__ inline void bulk_load(void* to, const void* from, int bytes, Barrier* barrier) {
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(address(to)),
               "l"(from), "r"(bytes), "r"(address(barrier))
               : "memory");
}
__device__ inline void bulk_load_to_all(void* to, const void* from, int bytes, Barrier* barrier, unsigned short ranks) {
  asm volatile(
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0], [%1], %2, [%3], %4;" ::"r"(
          address(to)),
      "l"(from), "r"(bytes), "r"(address(barrier)), "h"(ranks)
      : "memory");
}
__device__ inline void bulk_store(void* to, const void* from, int bytes) {
  asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(to), "r"(address(from)), "r"(bytes)
               : "memory");
}
__device__ inline void bulk_add(float* to, const float* from, int bytes) {
  asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group.add.f32 [%0], [%1], %2;" ::"l"(to),
               "r"(address(from)), "r"(bytes)
               : "memory");
}
__device__ inline void box_load(void* to, const TensorMap& map, int x, int y, Barrier* barrier) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.tile.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];" ::"r"(
          address(to)),
      "l"(&map), "r"(x), "r"(y), "r"(address(barrier))
      : "memory");
}
__device__ inline void box_load_to_all(void* to, const TensorMap& map, int x, int y, Barrier* barrier, unsigned short ranks) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.tile.mbarrier::complete_tx::bytes.multicast::cluster "
      "[%0], [%1, {%2, %3}], [%4], %5;" ::"r"(address(to)),
      "l"(&map), "r"(x), "r"(y), "r"(address(barrier)), "h"(ranks)
      : "memory");
}
__device__ inline void box_store(const TensorMap& map, int x, int y, const void* from) {
  asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.tile.bulk_group [%0, {%1, %2}], [%3];" ::"l"(&map), "r"(x),
               "r"(y), "r"(address(from))
               : "memory");
}
__device__ inline void commit_stores() { asm volatile("cp.async.bulk.commit_group;" ::: "memory"); }
template <int Left>
__device__ inline void await_stores() {
  asm volatile("cp.async.bulk.wait_group %0;" ::"n"(Left) : "memory");
}

__device__ inline unsigned cluster_rank() {
  unsigned rank;
  asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
  return rank;
}
__device__ inline void cluster_sync() { asm volatile("barrier.cluster.arrive;\nbarrier.cluster.wait;" ::: "memory"); }
template <typename T>
__device__ inline T* in_block(T* shared, unsigned rank) {
  asm("mapa.u64 %0, %0, %1;" : "+l"(shared) : "r"(rank));
  return shared;
}
__device__ inline void arrive_in_block(Barrier* barrier, unsigned rank) {
  asm volatile("{\n.reg .b32 theirs;\nmapa.shared::cluster.u32 theirs, %0, %1;\n"
               "mbarrier.arrive.shared::cluster.b64 _, [theirs];\n}" ::"r"(address(barrier)),
               "r"(rank)
               : "memory");
}

// A tile of rows of 64 halves, with the 128-byte swizzle.
__device__ inline unsigned long long tile_descriptor(const __half* tile) {
  return (address(tile) & 0x3ffff) >> 4 | 1ULL << 16 | 64ULL << 32 | 1ULL << 62;
}

#define TEN(t) "%" #t "0,%" #t "1,%" #t "2,%" #t "3,%" #t "4,%" #t "5,%" #t "6,%" #t "7,%" #t "8,%" #t "9,"
#define SUMS_8(i) \
  "+f"(d[i]), "+f"(d[i + 1]), "+f"(d[i + 2]), "+f"(d[i + 3]), "+f"(d[i + 4]), "+f"(d[i + 5]), "+f"(d[i + 6]), "+f"(d[i + 7])
#define SUMS_32(i) SUMS_8(i), SUMS_8(i + 8), SUMS_8(i + 16), SUMS_8(i + 24)
#define PRODUCT(n) "wgmma.mma_async.sync.aligned.m64n" #n "k16.f32.f16.f16 {" TEN() TEN(1) TEN(2)

// Adds the product of 64 rows of A, and twice as many rows of B as d has sums, over 16 columns.
__device__ inline void multiply(float (&d)[32], const __half* a, const __half* b) {
  asm volatile(PRODUCT(64) "%30,%31}, %32, %33, 1, 1, 1, 0, 0;"
               : SUMS_32(0) : "l"(tile_descriptor(a)), "l"(tile_descriptor(b)) : "memory");
}
__device__ inline void multiply(float (&d)[32], const unsigned* a, const __half* b) {
  asm volatile(PRODUCT(64) "%30,%31}, {%32,%33,%34,%35}, %36, 1, 1, 1, 0;"
               : SUMS_32(0) : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(tile_descriptor(b)) : "memory");
}
__device__ inline void multiply(float (&d)[64], const __half* a, const __half* b) {
  asm volatile(PRODUCT(128) TEN(3) TEN(4) TEN(5) "%60,%61,%62,%63}, %64, %65, 1, 1, 1, 0, 0;"
               : SUMS_32(0), SUMS_32(32) : "l"(tile_descriptor(a)), "l"(tile_descriptor(b)) : "memory");
}
__device__ inline void multiply(float (&d)[128], const __half* a, const __half* b) {
  asm volatile(PRODUCT(256) TEN(3) TEN(4) TEN(5) TEN(6) TEN(7) TEN(8) TEN(9) TEN(10) TEN(11)
               "%120,%121,%122,%123,%124,%125,%126,%127}, %128, %129, 1, 1, 1, 0, 0;"
               : SUMS_32(0), SUMS_32(32), SUMS_32(64), SUMS_32(96)
               : "l"(tile_descriptor(a)), "l"(tile_descriptor(b)) : "memory");
}

// Keeps the compiler from moving a use of the sums across a fence or a wait.
template <int N>
__device__ inline void pin(float (&d)[N]) {
#pragma unroll
  for (int i = 0; i < N; ++i) asm volatile("" : "+f"(d[i])::"memory");
}
__device__ inline void product_fence() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
__device__ inline void commit_products() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }
template <int Left>
__device__ inline void await_products() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(Left) : "memory");
}

// One group of products, over a tile's 64 columns.
template <int N>
__device__ inline void multiply_tiles(float (&d)[N], const __half* a, const __half* b) {
  product_fence();
#pragma unroll
  for (int k = 0; k < 64; k += 16) multiply(d, a + k, b + k);
  commit_products();
}

// `c` is where the warpgroup's tile starts.
template <int N>
__device__ inline void store_sums(float (&d)[N], float* c, int pitch) {
  pin(d);
  c += (threadIdx.x % 128 / 32 * 16 + threadIdx.x % 32 / 4) * pitch + threadIdx.x % 4 * 2;
#pragma unroll
  for (int i = 0; i < N; i += 2) *(float2*)(c + i / 2 % 2 * 8 * pitch + i / 4 * 8) = {d[i], d[i + 1]};
}
