// Sweep: tensor cores on 8-bit floats, on 4-bit and 1-bit integers, on sparse matrices and in Volta's shape. See sweep.cuh.
#include "sweep.cuh"
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>
using namespace nvcuda;
#define LANE (threadIdx.x % 32)
__device__ u32 noise(u64 from_memory, u32 k) { return mix(mix(from_memory + 1, blockIdx.x * kBlock + threadIdx.x), k + 7) >> 32; }

// Inputs: 0 is whole numbers near 1, 1 is all digits and a wide range, 2 is mostly zeros with edge values among them, 3 is tiny.
enum Cell { cf16, cbf, cf32, ce4, ce5, cint };
__device__ u32 input(Cell type, int way, u32 bits, u32 edge) {
  if (type == cint) return way == 2 ? edge : bits;
  if (way == 2) return bits % 16 ? 0 : edge;
  const u32 keep[5][3] = {{0x86008600, 0x9fff9fff, 0x8fff8fff}, {0x80c080c0, 0x87ff87ff, 0x83ff83ff}, {0x80c00000, 0x87ffffff, 0x83ffffff}, {0x8c8c8c8c, 0xbfbfbfbf, 0x8f8f8f8f}, {0x86868686, 0x9f9f9f9f, 0x8f8f8f8f}};
  const u32 set[5][3] = {{0x40004000, 0x20002000}, {0x40004000, 0x38003800, 0x1c001c00}, {0x40000000, 0x38000000, 0x1c000000}, {0x40404040, 0}, {0x40404040, 0x20202020}};
  return bits & keep[type][min(way, 2)] | set[type][min(way, 2)];
}
// Each four bits say which two of four elements are kept, in rising order. A tf32 is two of those elements.
__device__ u32 kept(u32 bits, bool is_tf32) {
  u32 word = 0;
  for (int i = 0; i < 8; ++i, bits /= 6) word = word << 4 | (is_tf32 ? 0xe4e4e4 : 0xedc984) >> bits % 6 * 4 & 15;
  return word;
}
#define D2 "{%0,%1}"
#define D4 "{%0,%1,%2,%3}"
#define D8 "{%0,%1,%2,%3,%4,%5,%6,%7}"
#define A1 "{%8}"
#define A2 "{%8,%9}"
#define A4 "{%8,%9,%10,%11}"
#define B1 "{%12}"
#define B2 "{%12,%13}"
#define B4 "{%12,%13,%14,%15}"
#define MMA1(way, op, AK, left, right, CK, sum, DS, AS, BS, CS) K(op " inputs " #way " " CS, l, AK, AK, CK, u32 x[16]; \
    _Pragma("unroll") for (int k = 0; k < 16; ++k) x[k] = k < 8 ? (way == 3 && sum == cf32 ? noise(c, k) & 0x81ffffff & -(t & 1) : input(sum, way, noise(c, k), c)) : input(k < 12 ? left : right, way, noise(a, k), k < 12 ? a : b); \
    asm volatile(op " " DS "," AS "," BS "," CS ";" : "+r"(x[0]), "+r"(x[1]), "+r"(x[2]), "+r"(x[3]), "+r"(x[4]), "+r"(x[5]), "+r"(x[6]), "+r"(x[7]) \
        : "r"(x[8]), "r"(x[9]), "r"(x[10]), "r"(x[11]), "r"(x[12]), "r"(x[13]), "r"(x[14]), "r"(x[15]), "r"(kept(noise(b, 20), left == cf32))); \
    u32 rest = 0; _Pragma("unroll") for (int k = 1; k < 8; ++k) rest += x[k] * (2 * k - 1); d = u64(rest) << 32 | x[0])
#define WAYS(...) MMA1(0, __VA_ARGS__) MMA1(1, __VA_ARGS__) MMA1(2, __VA_ARGS__) MMA1(3, __VA_ARGS__)
#define DENSE "mma.sync.aligned."
#define SPARSE "mma.sp::ordered_metadata.sync.aligned."
#define WHOLE(op, DS, AS, BS, CS) MMA1(1, op, r, cint, cint, r, cint, DS, AS, BS, CS) MMA1(2, op, r, cint, cint, r, cint, DS, AS, BS, CS)
WAYS(DENSE "m16n8k32.row.col.f32.e4m3.e4m3.f32", r, ce4, ce4, f32, cf32, D4, A4, B2, D4)
WAYS(DENSE "m16n8k32.row.col.f32.e5m2.e4m3.f32", r, ce5, ce4, f32, cf32, D4, A4, B2, D4)
WAYS(DENSE "m16n8k32.row.col.f16.e4m3.e5m2.f16", r, ce4, ce5, f16x2, cf16, D2, A4, B2, D2)
WAYS(DENSE "m16n8k16.row.col.f32.e5m2.e5m2.f32", r, ce5, ce5, f32, cf32, D4, A2, B1, D4)
WAYS(DENSE "m16n8k16.row.col.f16.e4m3.e4m3.f16", r, ce4, ce4, f16x2, cf16, D2, A2, B1, D2)
WAYS(DENSE "m8n8k4.row.col.f32.f16.f16.f32", f16x2, cf16, cf16, f32, cf32, D8, A2, B2, D8)
WAYS(DENSE "m8n8k4.col.row.f16.f16.f16.f16", f16x2, cf16, cf16, f16x2, cf16, D4, A2, B2, D4)
WAYS(DENSE "m8n8k4.row.row.f32.f16.f16.f16", f16x2, cf16, cf16, f16x2, cf16, D8, A2, B2, D4)
MMA1(1, DENSE "m8n8k4.col.col.f32.f16.f16.f32", f16x2, cf16, cf16, f32, cf32, D8, A2, B2, D8)
MMA1(3, DENSE "m16n8k16.row.col.f32.f16.f16.f32", f16x2, cf16, cf16, f32, cf32, D4, A4, B2, D4)
MMA1(3, DENSE "m16n8k16.row.col.f16.f16.f16.f16", f16x2, cf16, cf16, f16x2, cf16, D2, A4, B2, D2)
MMA1(3, DENSE "m16n8k16.row.col.f32.bf16.bf16.f32", bfx2, cbf, cbf, f32, cf32, D4, A4, B2, D4)
MMA1(3, DENSE "m16n8k8.row.col.f32.tf32.tf32.f32", f32, cf32, cf32, f32, cf32, D4, A4, B2, D4)
WHOLE(DENSE "m8n8k32.row.col.s32.s4.u4.s32", D2, A1, B1, D2)
WHOLE(DENSE "m16n8k32.row.col.satfinite.s32.u4.u4.s32", D4, A2, B1, D4)
WHOLE(DENSE "m16n8k64.row.col.satfinite.s32.s4.s4.s32", D4, A4, B2, D4)
WHOLE(DENSE "m8n8k128.row.col.s32.b1.b1.s32.xor.popc", D2, A1, B1, D2)
WHOLE(DENSE "m16n8k128.row.col.s32.b1.b1.s32.and.popc", D4, A2, B1, D4)
WHOLE(DENSE "m16n8k256.row.col.s32.b1.b1.s32.xor.popc", D4, A4, B2, D4)
WAYS(SPARSE "m16n8k16.row.col.f32.f16.f16.f32", f16x2, cf16, cf16, f32, cf32, D4, A2, B2, D4 ",%16,2")
WAYS(SPARSE "m16n8k32.row.col.f32.f16.f16.f32", f16x2, cf16, cf16, f32, cf32, D4, A4, B4, D4 ",%16,0")
WAYS(SPARSE "m16n8k32.row.col.f16.f16.f16.f16", f16x2, cf16, cf16, f16x2, cf16, D2, A4, B4, D2 ",%16,1")
WAYS(SPARSE "m16n8k16.row.col.f32.bf16.bf16.f32", bfx2, cbf, cbf, f32, cf32, D4, A2, B2, D4 ",%16,3")
WAYS(SPARSE "m16n8k8.row.col.f32.tf32.tf32.f32", f32, cf32, cf32, f32, cf32, D4, A2, B2, D4 ",%16,1")
WAYS(SPARSE "m16n8k16.row.col.f32.tf32.tf32.f32", f32, cf32, cf32, f32, cf32, D4, A4, B4, D4 ",%16,1")
WAYS(SPARSE "m16n8k64.row.col.f32.e4m3.e5m2.f32", r, ce4, ce5, f32, cf32, D4, A4, B4, D4 ",%16,0")
MMA1(1, "mma.sp.sync.aligned.m16n8k32.row.col.f32.bf16.bf16.f32", bfx2, cbf, cbf, f32, cf32, D4, A4, B4, D4 ",%16,1")
WHOLE(SPARSE "m16n8k32.row.col.s32.s8.u8.s32", D4, A2, B2, D4 ",%16,1")
WHOLE(SPARSE "m16n8k64.row.col.satfinite.s32.s8.s8.s32", D4, A4, B4, D4 ",%16,0")
WHOLE(SPARSE "m16n8k64.row.col.s32.u4.s4.s32", D4, A2, B2, D4 ",%16,1")
WHOLE(SPARSE "m16n8k128.row.col.satfinite.s32.s4.s4.s32", D4, A4, B4, D4 ",%16,0")
#define DMMA(op, DS, AS, BS) K(op, f64, f64, f64, f64, u64 x[16]; \
    _Pragma("unroll") for (int k = 0; k < 16; ++k) x[k] = t < 512 && noise(a, k) % 16 == 0 ? b : (u64(noise(a, k)) << 32 | noise(b, k)) & 0x807fffffffffffff | 0x3f80ull << 48; \
    asm volatile("mma.sync.aligned." op " " DS "," AS "," BS "," DS ";" : "+l"(x[0]), "+l"(x[1]), "+l"(x[2]), "+l"(x[3]) : "l"(x[4]), "l"(x[5]), "l"(x[6]), "l"(x[7]), \
        "l"(x[8]), "l"(x[9]), "l"(x[10]), "l"(x[11]), "l"(x[12]), "l"(x[13]), "l"(x[14]), "l"(x[15])); d = blockIdx.x % 4 == 0 ? x[0] : blockIdx.x % 4 == 1 ? x[1] : blockIdx.x % 4 == 2 ? x[2] : x[3])
DMMA("m8n8k4.row.col.rz.f64.f64.f64.f64", D2, A1, B1)
DMMA("m16n8k8.row.col.rm.f64.f64.f64.f64", D4, A4, B2)
DMMA("m16n8k4.row.col.rp.f64.f64.f64.f64", D4, A2, B1)

// Whole products through wmma, from random bits in memory, with the fragments as they were loaded.
template <int m, int n, int k, class T, class S, class Total, class Left, class Right, class... How>
__device__ u64 product(u32 from_memory, Cell type, int stride, How... how) {
  __shared__ __align__(32) u32 s[1024];
  __shared__ __align__(32) Total results[4][256];
  for (int i = threadIdx.x; i < 1024; i += kBlock) s[i] = input(type, 1, noise(from_memory, i), 0);
  __syncthreads();
  wmma::fragment<wmma::matrix_a, m, n, k, T, Left> left;
  wmma::fragment<wmma::matrix_b, m, n, k, T, Right> right;
  wmma::fragment<wmma::accumulator, m, n, k, Total> total;
  wmma::load_matrix_sync(left, (S*)s, stride), wmma::load_matrix_sync(right, (S*)(s + 512), stride);
  for (int i = 0; i < total.num_elements; ++i) total.x[i] = Total(int(LANE) - i);
  if constexpr (k == 128) wmma::bmma_sync(total, left, right, total, how...); else wmma::mma_sync(total, left, right, total, how...);
  wmma::store_matrix_sync(results[threadIdx.x / 32], total, n, wmma::mem_row_major);
  __syncthreads();
  u32 bits = 0, first[2];
  memcpy(&bits, &results[threadIdx.x / 32][(blockIdx.x * 32 + LANE) % (m * n)], sizeof(Total));
  memcpy(first, &left.x, 4), memcpy(first + 1, &right.x, 4);
  return u64(first[0] + 3 * first[1]) << 32 | bits;
}
using namespace wmma;
using namespace wmma::experimental;
using namespace wmma::experimental::precision;
#define PRODUCT(m, n, k, T, S, Total, Left, Right, ...) K("wmma " #m "x" #n "x" #k " " #T " " #Total " " #Left " " #Right " " #__VA_ARGS__, l, r, r, r, d = product<m, n, k, T, S, Total, Left, Right>(a, __VA_ARGS__))
PRODUCT(8, 8, 32, s4, void, int, row_major, col_major, cint, 64) PRODUCT(8, 8, 32, u4, void, int, row_major, col_major, cint, 32, true)
PRODUCT(8, 8, 128, b1, void, int, row_major, col_major, cint, 256) PRODUCT(8, 8, 128, b1, void, int, row_major, col_major, cint, 128, bmmaBitOpAND)
PRODUCT(8, 32, 16, unsigned char, unsigned char, int, row_major, col_major, cint, 32, true) PRODUCT(16, 16, 16, signed char, signed char, int, col_major, row_major, cint, 16)
PRODUCT(32, 8, 16, nv_bfloat16, nv_bfloat16, float, row_major, col_major, cbf, 16) PRODUCT(8, 32, 16, nv_bfloat16, nv_bfloat16, float, row_major, row_major, cbf, 32)
PRODUCT(8, 32, 16, half, half, float, col_major, col_major, cf16, 16) PRODUCT(32, 8, 16, half, half, half, row_major, row_major, cf16, 24)
PRODUCT(16, 16, 8, wmma::precision::tf32, float, float, row_major, col_major, cf32, 12)
