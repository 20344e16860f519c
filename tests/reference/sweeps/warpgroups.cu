// Sweep: wgmma, with every type, with A in registers or in shared memory, and with every kind of descriptor. See sweep.cuh.
// Flags: -arch=sm_90a
#include "sweep.cuh"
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

// Blocks take the four swizzles in turn. Odd descriptors have any start and strides, and based ones a base offset too.
enum Layout { usual, odd, based };
__device__ u64 descriptor(const void* start, Layout layout, bool is_transposed, u32 salt) {
  const u64 mode = blockIdx.x % 4, r = mix(mix(salt, blockIdx.x + 1), 5) >> 20;
  const u64 along = is_transposed || mode == 3 ? 0 : blockIdx.x / 4 % (mode == 2 ? 2 : 4) * 2;
  const u64 fields = layout == usual ? along | 128 << 16 | 64ull << 32 : r & 0x3f003f003f;
  return (__cvta_generic_to_shared(start) & 0x3ffff) / 16 + fields | (layout == based ? r >> 8 & 7 : 0) << 49 | mode << 62;
}

// The accumulator is in registers that the assembly names, so that one text serves every width.
template <int kFirst, int kCount, class Visit>
__device__ void each(Visit visit) {
  if constexpr (kCount == 1) visit.template at<kFirst>();
  else each<kFirst, kCount / 2>(visit), each<kFirst + kCount / 2, kCount - kCount / 2>(visit);
}
struct Fill {
  Cell type; int way; u32 edge;
  template <int k> __device__ void at() {
    const u32 bits = way == 3 && type == cf32 ? noise(edge, k) & 0x81ffffff & -(threadIdx.x & 1) : input(type, way, noise(edge, k), edge);
    asm volatile("mov.b32 d%0,%1;" ::"n"(k), "r"(bits));
  }
};
struct Fold {
  u64& sum;
  template <int k> __device__ void at() {
    u32 bits;
    asm volatile("mov.b32 %0,d%1;" : "=r"(bits) : "n"(k));
    sum += k == 0 ? bits : u64(bits * (2 * k - 1)) << 32;
  }
};
#define TEN(p) "d" #p "0,d" #p "1,d" #p "2,d" #p "3,d" #p "4,d" #p "5,d" #p "6,d" #p "7,d" #p "8,d" #p "9,"
#define D2 "d0,d1"
#define D4 "d0,d1,d2,d3"
#define D12 TEN() "d10,d11"
#define D32 TEN() TEN(1) TEN(2) "d30,d31"
#define D128 TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) TEN(6) TEN(7) TEN(8) TEN(9) TEN(10) TEN(11) "d120,d121,d122,d123,d124,d125,d126,d127"
#define SHARED "%0"
#define REGISTERS "{%2,%3,%4,%5}"

// `turned` says which of A (1) and B (2) are transposed. One block in eight discards the accumulator.
#define WGMMA(way, layout, n, count, op, AK, left, right, CK, sum, A, turned, tail)                                   \
  K("m64n" #n op " " #A tail " inputs " #way " " #layout, l, AK, AK, CK,                                              \
    __shared__ __align__(1024) u32 as_shared[3072], bs_shared[n * 32 + 768];                                          \
    for (int i = threadIdx.x; i < 3072; i += kBlock) as_shared[i] = input(left, way, noise(a, i), a);                 \
    for (int i = threadIdx.x; i < n * 32 + 768; i += kBlock) bs_shared[i] = input(right, way, noise(b, i + 5000), b); \
    asm volatile("fence.proxy.async;" ::: "memory");                                                                  \
    __syncthreads();                                                                                                  \
    asm volatile(".reg .b32 d<128>; .reg .pred p;");                                                                  \
    each<0, count>(Fill{sum, way, c});                                                                                \
    asm volatile("setp.ne.u32 p,%6,7; wgmma.fence.sync.aligned;"                                                      \
                 "wgmma.mma_async.sync.aligned.m64n" #n op " {" D##count "}," A ",%1,p" tail ";"                      \
                 "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"                                  \
                 :: "l"(descriptor(as_shared, layout, turned & 1, 1)), "l"(descriptor(bs_shared, layout, turned & 2, 2)), \
                    "r"(input(left, way, noise(a, 1), a)), "r"(input(left, way, noise(a, 2), a)),                     \
                    "r"(input(left, way, noise(a, 3), a)), "r"(input(left, way, noise(a, 4), a)), "r"(blockIdx.x / 4) \
                 : "memory");                                                                                         \
    each<0, count>(Fold{d}))
#define WAYS(...) WGMMA(0, usual, __VA_ARGS__) WGMMA(1, usual, __VA_ARGS__) WGMMA(2, usual, __VA_ARGS__) WGMMA(3, usual, __VA_ARGS__)
#define LAYOUTS(...) WGMMA(1, usual, __VA_ARGS__) WGMMA(0, odd, __VA_ARGS__) WGMMA(0, based, __VA_ARGS__)
#define F16 "k16.f32.f16.f16", f16x2, cf16, cf16, f32, cf32
#define BF16 "k16.f32.bf16.bf16", bfx2, cbf, cbf, f32, cf32
#define HALVES "k16.f16.f16.f16", f16x2, cf16, cf16, f16x2, cf16
#define TF32 "k8.f32.tf32.tf32", f32, cf32, cf32, f32, cf32
#define WHOLE(op) op, r, cint, cint, r, cint
#define ONE(...) WGMMA(__VA_ARGS__)

WAYS(8, 4, F16, SHARED, 0, ",1,1,0,0")
WAYS(8, 4, BF16, REGISTERS, 0, ",1,-1,0")
WAYS(8, 2, HALVES, SHARED, 0, ",-1,1,0,0")
WAYS(8, 4, TF32, SHARED, 0, ",1,1")
WAYS(8, 4, "k32.f32.e4m3.e4m3", r, ce4, ce4, f32, cf32, SHARED, 0, ",1,1")
WAYS(8, 4, "k32.f32.e5m2.e4m3", r, ce5, ce4, f32, cf32, REGISTERS, 0, ",-1,1")
WAYS(8, 4, "k32.f32.e5m2.e5m2", r, ce5, ce5, f32, cf32, SHARED, 0, ",1,1")
WAYS(8, 2, "k32.f16.e4m3.e5m2", r, ce4, ce5, f16x2, cf16, SHARED, 0, ",1,-1")
LAYOUTS(24, 12, F16, SHARED, 0, ",1,1,0,0")
LAYOUTS(64, 32, F16, SHARED, 3, ",1,1,1,1")
ONE(1, usual, 24, 12, BF16, SHARED, 1, ",-1,-1,1,0")
ONE(1, usual, 24, 12, F16, REGISTERS, 2, ",1,1,1")
ONE(1, usual, 24, 12, TF32, REGISTERS, 0, ",-1,1")
ONE(1, usual, 128, 32, HALVES, REGISTERS, 2, ",1,1,1")
ONE(1, usual, 256, 128, BF16, SHARED, 0, ",1,1,0,0")
ONE(1, usual, 256, 128, F16, SHARED, 2, ",1,1,0,1")
ONE(1, usual, 64, 32, "k32.f32.e4m3.e5m2", r, ce4, ce5, f32, cf32, SHARED, 0, ",1,1")
ONE(1, usual, 8, 4, WHOLE("k32.s32.s8.s8"), SHARED, 0, "")
ONE(1, usual, 24, 12, WHOLE("k32.s32.u8.s8"), REGISTERS, 0, "")
ONE(2, usual, 8, 4, WHOLE("k32.s32.u8.u8"), SHARED, 0, "")
ONE(2, usual, 64, 32, WHOLE("k32.satfinite.s32.s8.u8"), SHARED, 0, "")
ONE(2, usual, 8, 4, WHOLE("k32.satfinite.s32.s8.s8"), REGISTERS, 0, "")
ONE(1, usual, 8, 4, WHOLE("k256.s32.b1.b1.and.popc"), SHARED, 0, "")
ONE(1, usual, 24, 12, WHOLE("k256.s32.b1.b1.and.popc"), REGISTERS, 0, "")
