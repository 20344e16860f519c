// Sweep: products that reach a sum by other roads than those in floats.cu. See sweep.cuh.
#include "sweep.cuh"
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#define ROAD(K, B, name, ...) N(name, K, K, K, K, "{.reg ." B " x,y,z; .reg .pred p;\n" __VA_ARGS__ "}")
#define ROADS(K, B, T, S) \
  ROAD(K, B, T " neg, neg" #S, "mul." T " x,%1,%2;" S "neg." T " y,x;" S "neg." T " z,y;" S "add." T " %0,%3,z;") \
  ROAD(K, B, T " abs, neg, sub" #S, "mul." T " x,%1,%2;" S "abs." T " y,x;" S "neg." T " z,y;" S "sub." T " %0,%3,z;") \
  ROAD(K, B, T " neg, mov, sub" #S, "mul." T " x,%1,%2;" S "neg." T " y,x;" S "mov." B " z,y;" S "sub." T " %0,z,%3;") \
  ROAD(K, B, T " one register" #S, "mov." B " x,%1;" S "mul." T " x,x,%2;" S "add." T " x,x,%3;" S "mul." T " x,x,%2;" S "sub." T " %0,%1,x;") \
  ROAD(K, B, T " factor overwritten" #S, "mov." B " y,%1;" S "mul." T " x,y,%2;" S "add." T " y,y,%3;" S "add." T " %0,x,y;") \
  ROAD(K, B, T " three products" #S, "mul." T " x,%1,%2;" S "mul." T " y,%2,%3;" S "mul." T " z,%3,%1;" S "add." T " x,x,y;" S "add." T " %0,x,z;") \
  ROAD(K, B, T " product of a product" #S, "mul." T " x,%1,%2;" S "mul." T " y,x,%3;" S "add." T " %0,y,x;") \
  ROAD(K, B, T " second product used twice" #S, "mul." T " x,%1,%2;" S "mul." T " y,%3,%1;" S "add." T " z,y,x;" S "min." T " %0,z,y;") \
  ROAD(K, B, T " negated first product" #S, "mul." T " x,%1,%2;" S "mul." T " y,%3,%1;" S "neg." T " z,x;" S "add." T " %0,z,y;") \
  ROAD(K, B, T " two sums" #S, "mul." T " x,%1,%2;" S "add." T " y,x,%3;" S "sub." T " z,%1,x;" S "max." T " %0,y,z;") \
  ROAD(K, B, T " rounded product" #S, "mul.rn." T " x,%1,%2;" S "add." T " %0,x,%3;") \
  ROAD(K, B, T " beside an fma" #S, "mul." T " x,%1,%2;" S "fma.rn." T " y,%1,%3,%2;" S "add.rn." T " %0,x,y;") \
  ROAD(K, B, T " guarded sum" #S, "mov." B " z,%1;" S "mul." T " x,%1,%2;" S "setp.ne." B " p,%2,%3;" S "@p add." T " z,x,%3;" S "mov." B " %0,z;")
#define BOTH(...) ROADS(__VA_ARGS__, "\n") ROADS(__VA_ARGS__, " ")
BOTH(f32, "b32", "f32") ROADS(f64, "b64", "f64", "\n") BOTH(f16, "b16", "f16") ROADS(f16x2, "b32", "f16x2", "\n") ROADS(bf, "b16", "bf16", "\n") ROADS(bfx2, "b32", "bf16x2", " ")

template <class T, class Bits> __device__ T cast(Bits bits) { T value; memcpy(&value, &bits, sizeof value); return value; }
#define WRITTEN(...) WRITTEN1(__VA_ARGS__)
#define WRITTEN1(Kind, T, ...) K(#T ": " #__VA_ARGS__, Kind, Kind, Kind, Kind, const T x = cast<T>(a), y = cast<T>(b), z = cast<T>(c); T r = z; __VA_ARGS__; d = cast<t_##Kind>(r))
#define WRITINGS(...) WRITTEN(__VA_ARGS__, r = x * y + z) WRITTEN(__VA_ARGS__, r = z - x * y) WRITTEN(__VA_ARGS__, r = x * y - z * x) WRITTEN(__VA_ARGS__, r = -(x * y) + z) \
  WRITTEN(__VA_ARGS__, r = (x * y + z) * x + y) WRITTEN(__VA_ARGS__, r = x * x + y * y + z * z) WRITTEN(__VA_ARGS__, r = (x + y) * (x - y) + z) \
  WRITTEN(__VA_ARGS__, for (u32 i = 0; i < t % 7; ++i) r += x * (r - y)) WRITTEN(__VA_ARGS__, const auto p = x * y; if (t % 3) cell[0] = 1, r = p + z) \
  WRITTEN(__VA_ARGS__, const auto p = x * y; memcpy(cell, &p, sizeof p); r = p + z) WRITTEN(__VA_ARGS__, for (u32 i = 0; i < t % 7; ++i) r += x * y)
WRITINGS(f16, half) WRITINGS(f16x2, half2) WRITINGS(bf, nv_bfloat16) WRITINGS(bfx2, nv_bfloat162) WRITINGS(f32, float) WRITINGS(f64, double)
WRITTEN(f16, half, r = x * half(0.3f) + z) WRITTEN(f16, half, r = x * y + half(1)) WRITTEN(f16, half, r = __hadd_sat(x * y, z)) WRITTEN(f16, half, r = __hmul_rn(x, y) + z)
WRITTEN(f16, half, r = __habs(x * y) + z) WRITTEN(f16, half, r = x * half(2) + z) WRITTEN(bf, nv_bfloat16, r = x * nv_bfloat16(0.3f) - z)
WRITTEN(f16x2, half2, r = half2(x.x * y.x + z.x, x.y * y.y + z.y)) WRITTEN(f16x2, half2, r = half2(x.x * y.x, x.y * y.y) + z) WRITTEN(f16x2, half2, const half2 p = x * y; r.x = p.x + p.y)
WRITTEN(f32, float, r = fabsf(x * y) + z) WRITTEN(f32, float, r = z - fabsf(x * y))
G(f32,f32,f32,f32,".reg .b32 x; div.rn.f32 x,%1,0f41000000; add.f32 %0,x,%2;")
G(f32,f32,f32,f32,".reg .b32 x; div.full.f32 x,%1,0fbe000000; sub.f32 %0,%2,x;")
G(f32,f32,f32,f32,".reg .b32 x; div.approx.ftz.f32 x,%1,0f3e000000; add.ftz.f32 %0,x,%2;")
G(f32,f32,f32,f32,".reg .b32 x; div.full.f32 x,%1,0f40400000; add.f32 %0,x,%2;")
G(f32,f32,f32,f32,".reg .b32 x; div.approx.f32 x,%1,0f40e00000; add.f32 %0,x,%2;")
G(f32,f32,f32,f32,"div.full.f32 %0,%1,0f40400000;")
G(f32,f32,f32,f32,"div.approx.f32 %0,%1,0f40e00000;")
G(f32,f32,f32,f32,".reg .b32 x; mul.f32 x,%1,0f40000000; add.f32 %0,x,%2;")
G(f32,f32,f32,f32,".reg .b32 x; mul.f32 x,%1,%2; mul.f32 %0,x,0f40000000;")
G(f32,f32,f32,f32,".reg .b32 x; mul.f32 x,%1,0f3f000000; mul.f32 %0,x,%2;")
