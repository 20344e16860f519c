// The PTX behind multiply.cu. These are macros so that what they do is shown at the line that uses them.
#include <cuda.h>

// 64 x 64 numbers in shared memory. In row r, the 16-byte piece p lies at p ^ (r % 8): that is the 128-byte swizzle.
struct alignas(1024) Square {
  uint4 pieces[64][8];
};

#define SHARED_ADDRESS(variable) unsigned(__cvta_generic_to_shared(&(variable)))

// Tells wgmma where a matrix starts, that eight of its rows take 1,024 bytes, and that it has the 128-byte swizzle.
#define DESCRIPTOR(address) (1ull << 62 | 64ull << 32 | 1ull << 16 | ((address) & 0x3ffff) >> 4)

#define EIGHT(sum, i)                                                                                     \
  "+f"(sum[i]), "+f"(sum[i + 1]), "+f"(sum[i + 2]), "+f"(sum[i + 3]), "+f"(sum[i + 4]), "+f"(sum[i + 5]), \
      "+f"(sum[i + 6]), "+f"(sum[i + 7])
#define ALL_OF(sum) EIGHT(sum, 0), EIGHT(sum, 8), EIGHT(sum, 16), EIGHT(sum, 24)

// sum += a × b. Each wgmma takes 16 columns of a and 16 rows of b, and the last line waits for all four.
#define WGMMA(sum, a, b)                                                                                               \
  asm volatile("wgmma.fence.sync.aligned;" : ALL_OF(sum)::"memory");                                                   \
  _Pragma("unroll") for (int part = 0; part < 4; ++part) asm volatile(                                                 \
      "wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 {%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,"         \
      "%15,%16,%17,%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31}, %32, %33, 1, 1, 1, 0, 1;" : ALL_OF(sum) : \
      "l"(DESCRIPTOR(SHARED_ADDRESS(a) + 32 * part)),                                                                  \
      "l"(DESCRIPTOR(SHARED_ADDRESS(b) + 2048 * part)));                                                               \
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");                                                       \
  asm volatile("wgmma.wait_group.sync.aligned 0;" : ALL_OF(sum)::"memory")

// Each thread writes the elements that it holds, in pairs.
#define STORE(c, sum, pitch)                                                                  \
  _Pragma("unroll") for (int pair = 0; pair < 16; ++pair) {                                   \
    int row = threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4 + pair % 2 * 8;                    \
    int column = pair / 2 * 8 + threadIdx.x % 4 * 2;                                          \
    *(float2*)((c) + row * (pitch) + column) = make_float2(sum[2 * pair], sum[2 * pair + 1]); \
  }

struct Stage {
  Square a, b;
};

// An mbarrier's phase ends once it has had all its arrivals, and all the bytes that it was told to expect.
using Mbarrier = unsigned long long;

#define INIT(barrier, arrivals)                                                                                     \
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(SHARED_ADDRESS(barrier)), "r"(arrivals) : "memory"); \
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory")

#define ARRIVE(barrier) \
  asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(SHARED_ADDRESS(barrier)) : "memory")

#define EXPECT(barrier, bytes)                                                                          \
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(SHARED_ADDRESS(barrier)), \
               "r"(unsigned(bytes))                                                                     \
               : "memory")

// Until that phase has ended. Phase -1 counts as ended from the start. After many tries it traps, so that a mistake
// cannot hang the GPU.
#define WAIT(barrier, phase)                                                                                     \
  for (unsigned ended = 0, tries = 0; !ended; ++tries) {                                                         \
    if (tries == 100000) __trap();                                                                               \
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }" \
                 : "=r"(ended)                                                                                   \
                 : "r"(SHARED_ADDRESS(barrier)), "r"((phase) & 1)                                                \
                 : "memory");                                                                                    \
  }

// Asks TMA for the box of a tensor map that starts at this row and column. The barrier counts its bytes as they land.
#define TMA(square, map, row, column, barrier)                                                                  \
  asm volatile(                                                                                                 \
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];" \
      :                                                                                                         \
      : "r"(SHARED_ADDRESS(square)), "l"(&(map)), "r"(column), "r"(row), "r"(SHARED_ADDRESS(barrier))           \
      : "memory")
