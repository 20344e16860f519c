// Nothing but matrix products: each warp makes `tiles` of 16 x 8 x 16.
__global__ void by_mma(float* out, int tiles) {
  const unsigned a = 0x3c003400 + threadIdx.x * 0x10003, b = 0x38003a00 + threadIdx.x * 0x30001;
  float d[4] = {};
  for (int i = 0; i < tiles; ++i)
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%4,%5}, {%5,%4}, {%0,%1,%2,%3};"
                 : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]) : "r"(a), "r"(b));
  out[blockIdx.x * 128 + threadIdx.x] = d[0] + d[1] + d[2] + d[3];
}

#define FOUR(i) "+f"(d[i]), "+f"(d[i + 1]), "+f"(d[i + 2]), "+f"(d[i + 3])
#define SUMS FOUR(0), FOUR(4), FOUR(8), FOUR(12), FOUR(16), FOUR(20), FOUR(24), FOUR(28)

__global__ void by_wgmma(float* out, int tiles) {
  __shared__ __align__(1024) unsigned cells[2048];
  for (int i = threadIdx.x; i < 2048; i += 128) cells[i] = 0x3c003400 + i % 512 * 0x10001;
  asm volatile("fence.proxy.async;" ::: "memory");
  __syncthreads();
  const unsigned long long descriptor = __cvta_generic_to_shared(cells) >> 4 | 64ull << 32 | 1ull << 62;
  float d[32] = {};
  for (int i = 0; i < tiles; i += 8)
    asm volatile("wgmma.fence.sync.aligned; wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 "
                 "{%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,%16,%17,%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,"
                 "%28,%29,%30,%31}, %32, %32, 1, 1, 1, 0, 0; wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"
                 : SUMS : "l"(descriptor));
  float total = 0;
  for (const float sum : d) total += sum;
  out[blockIdx.x * 128 + threadIdx.x] = total;
}
