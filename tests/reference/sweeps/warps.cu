// Sweep: warp exchanges, barriers, memory instructions and tensor cores. See sweep.cuh.
#include "sweep.cuh"
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>
using namespace nvcuda;
#define LANE (threadIdx.x % 32)
__device__ u32 noise(u64 from_memory, u32 k) { return mix(mix(from_memory + 1, blockIdx.x * kBlock + threadIdx.x), k + 7) >> 32; }
// A mask that splits each warp in two, the same for all its lanes.
__device__ u32 my_part(u32 c) { const u32 m = __shfl_sync(~0u, noise(c, 0), 0); return m >> LANE & 1 ? m : ~m; }

#define SHUFFLE(mode, control) K("shfl." mode " c=" #control, l, r, r, r, u32 v, p; \
    asm volatile("{.reg .pred p; shfl.sync." mode ".b32 %0|p,%2,%3,%4,-1; selp.u32 %1,1,0,p;}" : "=r"(v), "=r"(p) : "r"(u32(t)), "r"(b), "r"(control)); d = v | u64(p) << 32)
#define SHUFFLES(mode) SHUFFLE(mode, c) SHUFFLE(mode, noise(c, 1)) SHUFFLE(mode, (32 - (1 << c % 6)) << 8 | 31)
SHUFFLES("up") SHUFFLES("down") SHUFFLES("bfly") SHUFFLES("idx")
K("shfl by intrinsics, odd arguments", l, l, r, n, d = __shfl_sync(~0u, a, int(c) - 36, 8) + 3 * __shfl_up_sync(~0u, a, c, 16) + 5 * __shfl_xor_sync(~0u, a, c, 4))
K("shfl in two branches, one mask", r, r, r, r, if (b & 1) asm volatile("shfl.sync.bfly.b32 %0,%1,1,31,-1;" : "=r"(d) : "r"(a)); else asm volatile("shfl.sync.bfly.b32 %0,%1,1,31,-1;" : "=r"(d) : "r"(c)))
#define VOTE(mode, to) K("vote." mode, r, r, r, r, asm volatile("{.reg .pred p; setp.lt.u32 p,%1,%2; vote.sync." mode to "}" : "=r"(d) : "r"(a), "r"(b), "r"(my_part(c))))
VOTE("all", ".pred p,p,%3; selp.u32 %0,1,0,p;") VOTE("any", ".pred p,!p,%3; selp.u32 %0,1,0,p;") VOTE("uni", ".pred p,p,%3; selp.u32 %0,1,0,p;") VOTE("ballot", ".b32 %0,!p,%3;")
K("match.any.b32", r, r, r, r, d = __match_any_sync(my_part(c), b & 3))
K("match.any.b64", r, l, l, r, d = __match_any_sync(my_part(c), b & 0x300000001))
K("match.all.b64", l, l, r, r, int p; d = __match_all_sync(my_part(c), a, &p); d |= u64(p) << 32)
#define REDUX(op) K("redux." op, r, r, r, r, asm volatile("redux.sync." op " %0,%1,%2;" : "=r"(d) : "r"(b), "r"(my_part(c))))
REDUX("add.u32") REDUX("add.s32") REDUX("min.u32") REDUX("min.s32") REDUX("max.u32") REDUX("max.s32") REDUX("and.b32") REDUX("or.b32") REDUX("xor.b32")
K("elect", r, r, r, r, asm volatile("{.reg .pred p; elect.sync %0|p,%1; @p add.u32 %0,%0,256;}" : "=r"(d) : "r"(my_part(c))))
#define AFTER_EXITS(...) K("after exits: " #__VA_ARGS__, r, r, r, r, out[t] = 7; if (noise(a, 0) % 3 == 0 || threadIdx.x / 32 == 2) return; int p = 0; d = __VA_ARGS__; d += p)
AFTER_EXITS(__all_sync(~0u, b | 1)) AFTER_EXITS(__ballot_sync(~0u, 1)) AFTER_EXITS(__match_all_sync(~0u, 5, &p)) AFTER_EXITS(__reduce_add_sync(~0u, b))
AFTER_EXITS(__syncthreads_count(b & 1)) AFTER_EXITS(__syncthreads_and(b | 1)) AFTER_EXITS(__syncthreads_or(b == 3))
#define BAR_RED(op, to) K(op " in pairs of warps", r, r, r, r, asm volatile("{.reg .pred p; setp.lt.u32 p,%1,%2; " op to "}" : "=r"(d) : "r"(a), "r"(b), "r"(1 + threadIdx.x / 64)))
BAR_RED("bar.red.popc.u32", " %0,%3,64,!p;") BAR_RED("barrier.red.and.pred", " p,%3,64,p; selp.u32 %0,1,0,p;") BAR_RED("barrier.cta.red.or.aligned.pred", " p,%3,64,p; selp.u32 %0,1,0,p;")

#define SPECIAL(name) N("%" name, r, r, r, r, "mov.u32 %0,%%" name ";")
SPECIAL("lanemask_eq") SPECIAL("lanemask_le") SPECIAL("lanemask_lt") SPECIAL("lanemask_ge") SPECIAL("lanemask_gt") SPECIAL("nwarpid") SPECIAL("nsmid")
SPECIAL("total_smem_size") SPECIAL("dynamic_smem_size") SPECIAL("nclusterid.x") SPECIAL("cluster_nctarank")
K("%total_smem_size with 100 bytes", r, r, r, r, __shared__ volatile char s[100]; s[t % 100] = 1; asm volatile("mov.u32 %0,%%total_smem_size;" : "=r"(d)))
N("%gridid is positive", r, r, r, r, "{.reg .u64 x; mov.u64 x,%%gridid; set.gt.u32.u64 %0,x,0;}")
N("%tid.x in 16 bits", h, r, r, r, "mov.u16 %0,%%tid.x;")
__constant__ u32 fixed[4] = {1, 2, 3, 4};
K("isspacep", r, r, r, r, __shared__ u32 s[4]; u32 own[4]; const void* volatile p = b % 5 == 0 ? (const void*)s : b % 5 == 1 ? own : b % 5 == 2 ? fixed : b % 5 == 3 ? (const void*)cell : nullptr; d = __isShared(p) + 2 * __isLocal(p) + 4 * __isConstant(p) + 8 * __isGlobal(p))
K("isspacep.param", r, r, r, r, asm volatile("{.reg .pred p; isspacep.param p,%1; selp.u32 %0,1,0,p;}" : "=r"(d) : "l"(cell)))
K("shared address below 256 KiB", r, r, r, r, __shared__ volatile u32 s[kBlock]; s[threadIdx.x] = a; d = __cvta_generic_to_shared((void*)(s + threadIdx.x)) >> 18)
K("shared address in 16 bits", r, r, r, r, __shared__ u32 s[kBlock]; s[threadIdx.x] = a; d = __cvta_generic_to_shared(s + threadIdx.x) == u16(__cvta_generic_to_shared(s + threadIdx.x)))

#define MEMORY(D, A, text) K(text, D, A, A, A, cell[0] = as[t] * 0x100010001ull, cell[1] = bs[t], cell[2] = cs[t]; \
    asm volatile("{" text "}" : "=" IN_##D(d) : "l"(cell), IN_##A(b), IN_##A(c) : "memory"); out[t] = mix(mix(cell[0], cell[1]), d); return)
MEMORY(l, l, "ld.s8 %0,[%1+1];") MEMORY(l, l, "ld.s16 %0,[%1+2];") MEMORY(l, l, "ld.s32 %0,[%1+4];") MEMORY(l, l, "ld.b32 %0,[%1];") MEMORY(h, l, "ld.s8 %0,[%1];")
MEMORY(l, l, ".reg .b64 x; ld.v2.s16 {x,%0},[%1]; add.u64 %0,%0,x;") MEMORY(r, r, "ld.v4.s8 {_,_,%0,_},[%1];") MEMORY(l, l, "st.u8 [%1+3],%2; st.v2.s16 [%1+4],{%2,%3}; mov.b64 %0,0;")
MEMORY(r, r, "ld.global.relaxed.gpu.L1::evict_last.L2::128B.u32 %0,[%1+8];")
MEMORY(f32, f32, "atom.global.v2.f32.add {%0,_},[%1],{%2,%3};") MEMORY(f32, f32, "red.global.v4.f32.add [%1],{%2,%3,%3,%2}; mov.b32 %0,0;")
MEMORY(h, f16, "red.global.v2.f16.max.noftz [%1],{%2,%3}; mov.b16 %0,0;") MEMORY(h, f16, "red.global.v4.f16.min.noftz [%1],{%2,%3,%3,%2}; mov.b16 %0,0;")
MEMORY(h, bfx2, "red.global.v2.bf16x2.max.noftz [%1],{%2,%3}; mov.b16 %0,0;") MEMORY(h, bf, "red.global.v8.bf16.add.noftz [%1],{%2,%3,%3,%2,%2,%2,%3,%3}; mov.b16 %0,0;")
MEMORY(r, r, "red.inc.u32 [%1],%2; red.dec.u32 [%1+4],%3; mov.b32 %0,0;")
#define COPY(text, last) K(text, l, l, l, r, __shared__ ulonglong2 s[kBlock]; s[threadIdx.x] = {1, 2}; cell[0] = a, cell[1] = b; __threadfence(); __syncthreads(); \
    asm volatile("{.reg .pred p; setp.ne.u32 p,%2,0; " text " cp.async.wait_all;}" :: "l"(__cvta_generic_to_shared(s + threadIdx.x)), "l"(cell), "r"(last) : "memory"); d = mix(s[threadIdx.x].x, s[threadIdx.x].y))
COPY("cp.async.ca.shared.global [%0],[%1],4,%2;", c % 5) COPY("cp.async.ca.shared.global [%0],[%1],8,%2;", c % 9) COPY("cp.async.cg.shared.global [%0],[%1],16,%2;", c % 17) COPY("cp.async.cg.shared.global [%0],[%1],16,p;", c & 1)
#define MBARRIER(text) K(text, r, n, n, n, __shared__ u64 s[kBlock]; asm volatile("{.reg .pred p; .reg .b64 s; mbarrier.init.shared.b64 [%1],%2; " text " selp.u32 %0,1,0,p;}" \
    : "=r"(d) : "l"(__cvta_generic_to_shared(s + threadIdx.x)), "r"(2 + a % 2), "r"(1 + b % 2), "r"(c % 2) : "memory"))
MBARRIER("mbarrier.arrive.shared.b64 s,[%1],%3; mbarrier.test_wait.shared.b64 p,[%1],s;")
MBARRIER("mbarrier.arrive.shared.b64 _,[%1],%3; mbarrier.test_wait.parity.shared.b64 p,[%1],%4;")
MBARRIER(".reg .u32 n; mbarrier.arrive.noComplete.shared.b64 s,[%1],1; mbarrier.pending_count.b64 n,s; setp.eq.u32 p,n,2;")
MBARRIER("mbarrier.arrive_drop.shared.b64 s,[%1]; mbarrier.arrive.shared.b64 s,[%1]; mbarrier.arrive.shared.b64 s,[%1]; mbarrier.test_wait.parity.shared.b64 p,[%1],%4;")

#define ROWS(op, shape, regs, order) K(op shape, l, r, r, r, __shared__ uint4 s[kBlock]; s[threadIdx.x] = {noise(a, 0), noise(a, 1), noise(a, 2), noise(a, 3)}; __syncthreads(); u32 v[4] = {a, b, c, t}; \
    asm volatile(op ".sync.aligned.m8n8" shape ".shared.b16 " order(regs, "[%4]") ";" : "+r"(v[0]), "+r"(v[1]), "+r"(v[2]), "+r"(v[3]) : "l"(__cvta_generic_to_shared(s + (threadIdx.x ^ 5))) : "memory"); \
    __syncthreads(); uint4 m = s[threadIdx.x]; for (u32 x : {v[0], v[1], v[2], v[3], m.x, m.y, m.z, m.w}) d = mix(d, x))
#define LOADS(regs, at) regs "," at
#define STORES(regs, at) at "," regs
#define ALL_ROWS(op, trans, order) ROWS(op, ".x1" trans, "{%0}", order) ROWS(op, ".x2" trans, "{%0,%1}", order) ROWS(op, ".x4" trans, "{%0,%1,%2,%3}", order)
ALL_ROWS("ldmatrix", "", LOADS) ALL_ROWS("ldmatrix", ".trans", LOADS) ALL_ROWS("stmatrix", "", STORES) ALL_ROWS("stmatrix", ".trans", STORES)
T1(r, r, "movmatrix.sync.aligned.m8n8.trans.b16")

// Inputs: 0 is whole numbers near 1, 1 is all digits and a wide range, 2 is mostly zeros with edge values among them.
enum Cell { cf16, cbf, cf32, ce4, ce5, cint };
__device__ u32 input(Cell type, int way, u32 bits, u32 edge) {
  if (type == cint) return way == 2 ? edge : bits;
  if (way == 2) return bits % 16 ? 0 : edge;
  const u32 keep[5][2] = {{0x86008600, 0x9fff9fff}, {0x80c080c0, 0x87ff87ff}, {0x80c00000, 0x87ffffff}, {0x8c8c8c8c, 0xbfbfbfbf}, {0x86868686, 0x9f9f9f9f}};
  const u32 set[5][2] = {{0x40004000, 0x20002000}, {0x40004000, 0x38003800}, {0x40000000, 0x38000000}, {0x40404040, 0}, {0x40404040, 0x20202020}};
  return bits & keep[type][way] | set[type][way];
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
#define MMA1(way, op, AK, in, CK, sum, DS, AS, BS, CS) K(op " inputs " #way, l, AK, AK, CK, u32 x[16]; \
    _Pragma("unroll") for (int k = 0; k < 16; ++k) x[k] = k < 8 ? input(sum, way, noise(c, k), c) : input(in, way, noise(a, k), k < 12 ? a : b); \
    asm volatile(op " " DS "," AS "," BS "," CS ";" : "+r"(x[0]), "+r"(x[1]), "+r"(x[2]), "+r"(x[3]), "+r"(x[4]), "+r"(x[5]), "+r"(x[6]), "+r"(x[7]) \
        : "r"(x[8]), "r"(x[9]), "r"(x[10]), "r"(x[11]), "r"(x[12]), "r"(x[13]), "r"(x[14]), "r"(x[15])); \
    u32 rest = 0; _Pragma("unroll") for (int k = 1; k < 8; ++k) rest += x[k] * (2 * k - 1); d = u64(rest) << 32 | x[0])
#define MMA(op, ...) MMA1(0, "mma.sync.aligned." op, __VA_ARGS__) MMA1(1, "mma.sync.aligned." op, __VA_ARGS__) MMA1(2, "mma.sync.aligned." op, __VA_ARGS__)
#define MMI(op, DS, AS, BS) MMA1(2, "mma.sync.aligned." op, r, cint, r, cint, DS, AS, BS, DS)
MMA("m16n8k8.row.col.f32.f16.f16.f32", f16x2, cf16, f32, cf32, D4, A2, B1, D4)
MMA("m16n8k8.row.col.f16.f16.f16.f16", f16x2, cf16, f16x2, cf16, D2, A2, B1, D2)
MMA("m16n8k16.row.col.f32.f16.f16.f32", f16x2, cf16, f32, cf32, D4, A4, B2, D4)
MMA("m16n8k16.row.col.f16.f16.f16.f16", f16x2, cf16, f16x2, cf16, D2, A4, B2, D2)
MMA("m16n8k8.row.col.f32.bf16.bf16.f32", bfx2, cbf, f32, cf32, D4, A2, B1, D4)
MMA("m16n8k16.row.col.f32.bf16.bf16.f32", bfx2, cbf, f32, cf32, D4, A4, B2, D4)
MMA("m16n8k4.row.col.f32.tf32.tf32.f32", f32, cf32, f32, cf32, D4, A2, B1, D4)
MMA("m16n8k8.row.col.f32.tf32.tf32.f32", f32, cf32, f32, cf32, D4, A4, B2, D4)
MMI("m8n8k16.row.col.s32.s8.u8.s32", D2, A1, B1) MMI("m8n8k16.row.col.satfinite.s32.u8.u8.s32", D2, A1, B1)
MMI("m16n8k16.row.col.s32.u8.s8.s32", D4, A2, B1) MMI("m16n8k16.row.col.satfinite.s32.s8.s8.s32", D4, A2, B1) MMI("m16n8k32.row.col.satfinite.s32.s8.s8.s32", D4, A4, B2)
#define DMMA(op, DS, AS, BS) K(op, f64, f64, f64, f64, u64 x[16]; \
    _Pragma("unroll") for (int k = 0; k < 16; ++k) x[k] = t < 512 && noise(a, k) % 16 == 0 ? b : (u64(noise(a, k)) << 32 | noise(b, k)) & 0x807fffffffffffff | 0x3f80ull << 48; \
    asm volatile("mma.sync.aligned." op " " DS "," AS "," BS "," DS ";" : "+l"(x[0]), "+l"(x[1]), "+l"(x[2]), "+l"(x[3]) : "l"(x[4]), "l"(x[5]), "l"(x[6]), "l"(x[7]), \
        "l"(x[8]), "l"(x[9]), "l"(x[10]), "l"(x[11]), "l"(x[12]), "l"(x[13]), "l"(x[14]), "l"(x[15])); d = blockIdx.x % 4 == 0 ? x[0] : blockIdx.x % 4 == 1 ? x[1] : blockIdx.x % 4 == 2 ? x[2] : x[3])
DMMA("m8n8k4.row.col.f64.f64.f64.f64", D2, A1, B1)
DMMA("m16n8k4.row.col.f64.f64.f64.f64", D4, A2, B1)
DMMA("m16n8k8.row.col.f64.f64.f64.f64", D4, A4, B2)
DMMA("m16n8k16.row.col.f64.f64.f64.f64", D4, "{%4,%5,%6,%7,%8,%9,%10,%11}", B4)

// Which element of a matrix each lane's x[i] is. Programs do rely on it, although it is not promised.
template <class Stored, class Fragment, class... Layout>
__device__ u64 elements(u32 from_memory, Layout... layout) {
  __shared__ __align__(32) Stored s[1024];
  for (int k = threadIdx.x; k < 1024; k += kBlock) s[k] = Stored(float((k * 7 + k / 32) % 127 + (from_memory & 0)));
  __syncthreads();
  Fragment f;
  wmma::load_matrix_sync(f, s, 32, layout...);
  u64 sum = 0;
  for (int i = 0; i < f.num_elements; ++i) sum = sum * 131 + int(float(f.x[i]));
  return sum;
}
#define INPUT(use, m, n, k, T, S, order) K("wmma " #use " " #m "x" #n "x" #k " " #T " " #order, l, r, r, r, d = elements<S, wmma::fragment<wmma::use, m, n, k, T, wmma::order>>(a))
#define INPUTS(...) INPUT(matrix_a, __VA_ARGS__, row_major) INPUT(matrix_a, __VA_ARGS__, col_major) INPUT(matrix_b, __VA_ARGS__, row_major) INPUT(matrix_b, __VA_ARGS__, col_major)
#define SUM(m, n, k, T, order) K("wmma accumulator " #m "x" #n "x" #k " " #T " " #order, l, r, r, r, d = elements<T, wmma::fragment<wmma::accumulator, m, n, k, T>>(a, wmma::order))
#define SUMS(...) SUM(__VA_ARGS__, mem_row_major) SUM(__VA_ARGS__, mem_col_major)
#define SHAPE(m, n) INPUTS(m, n, 16, half, half) INPUTS(m, n, 16, nv_bfloat16, nv_bfloat16) INPUTS(m, n, 16, signed char, signed char) SUMS(m, n, 16, half) SUMS(m, n, 16, float) SUMS(m, n, 16, int)
SHAPE(16, 16)
SHAPE(32, 8)
SHAPE(8, 32)
INPUTS(16, 16, 8, wmma::precision::tf32, float) SUMS(16, 16, 8, float)
INPUTS(8, 8, 4, double, double) SUMS(8, 8, 4, double)
template <int m, int n, int k, class T, class S, class Total>
__device__ u64 product(u32 from_memory) {
  __shared__ __align__(32) S s[1024];
  __shared__ __align__(32) Total results[4][256];
  for (int i = threadIdx.x; i < 1024; i += kBlock) s[i] = S(int(noise(from_memory, i)) * (sizeof(S) == 1 ? 0x1p-24f : 0x1p-29f));
  __syncthreads();
  wmma::fragment<wmma::matrix_a, m, n, k, T, wmma::col_major> left;
  wmma::fragment<wmma::matrix_b, m, n, k, T, wmma::row_major> right;
  wmma::fragment<wmma::accumulator, m, n, k, Total> total;
  wmma::load_matrix_sync(left, s, 32), wmma::load_matrix_sync(right, s + 512, 32), wmma::fill_fragment(total, Total(1.37f));
  wmma::mma_sync(total, left, right, total);
  wmma::store_matrix_sync(results[threadIdx.x / 32], total, m, wmma::mem_col_major);
  __syncthreads();
  u64 bits = 0;
  memcpy(&bits, &results[threadIdx.x / 32][(blockIdx.x * 32 + LANE) % (m * n)], sizeof(Total));
  return bits;
}
#define PRODUCT(...) K("wmma.mma " #__VA_ARGS__, l, r, r, r, d = product<__VA_ARGS__>(a))
PRODUCT(16, 16, 16, half, half, half) PRODUCT(16, 16, 16, half, half, float) PRODUCT(32, 8, 16, half, half, float) PRODUCT(8, 32, 16, half, half, half)
PRODUCT(16, 16, 16, nv_bfloat16, nv_bfloat16, float) PRODUCT(32, 8, 16, signed char, signed char, int) PRODUCT(16, 16, 8, wmma::precision::tf32, float, float)
PRODUCT(8, 8, 4, double, double, double)
