// Sweep: textures of other sizes and formats than in textures.cu, and the rest of their instructions. See sweep.cuh.
#include "sweep.cuh"
#include <cuda_runtime.h>

enum Form { line, plane, volume, lines, planes, cube, cubes };
enum Format { f32, f16, u8, s8, u16_, s16, wide_f32, i32, u8_whole };
enum Edge { wrap, clamp, mirror, border };
enum Way { linear = 1, normalized = 2, surface = 4, gather = 8 };
struct Setting { Form form; Format format; int way; Edge across, down, deep; };
static Setting settings[200];
__device__ u64 object;
__device__ float scale;
constexpr int kWidth = 37, kHeight = 12, kDepth = 6;

static void prepare(int choice) {
  const Setting it = settings[choice];
  const int bits = it.format == u8 || it.format == s8 || it.format == u8_whole ? 8 : it.format == f16 || it.format == u16_ || it.format == s16 ? 16 : 32;
  const bool is_float = it.format == f32 || it.format == f16 || it.format == wide_f32;
  const cudaChannelFormatDesc channels{bits, bits, 0, 0, is_float ? cudaChannelFormatKindFloat : it.format == s8 || it.format == s16 || it.format == i32 ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned};
  static u32 data[8192];
  seed = choice;
  for (u32& word : data) word = it.format == f32 ? random_bits() & 0x83ffffff | 0x3c000000 : it.format == wide_f32 ? a_float(8, 23, -1) : random_bits();
  const size_t width = it.form >= cube ? 16 : kWidth, height = it.form == line || it.form == lines ? 0 : it.form >= cube ? 16 : kHeight;
  const size_t depth = it.form < volume ? 0 : it.form == cubes ? 12 : kDepth;
  static cudaArray_t array;
  static u64 handle;
  static bool was_surface;
  if (array) was_surface ? cudaDestroySurfaceObject(handle) : cudaDestroyTextureObject(handle), cudaFreeArray(array);
  was_surface = it.way & surface;
  cudaMalloc3DArray(&array, &channels, {width, height, depth}, (it.form >= cube ? cudaArrayCubemap : 0) | (it.form > volume && it.form != cube ? cudaArrayLayered : 0) |
                    (was_surface ? cudaArraySurfaceLoadStore : 0) | (it.way & gather ? cudaArrayTextureGather : 0));
  cudaMemcpy3DParms copy{};
  copy.extent = {width, height ? height : 1, depth ? depth : 1};
  copy.srcPtr = {data, width * bits / 4, width, copy.extent.height}, copy.dstArray = array, copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
  cudaResourceDesc resource{cudaResourceTypeArray};
  resource.res.array.array = array;
  cudaTextureDesc wishes{{cudaTextureAddressMode(it.across), cudaTextureAddressMode(it.down), cudaTextureAddressMode(it.deep)}, cudaTextureFilterMode(it.way & linear)};
  wishes.normalizedCoords = (it.way & normalized) != 0;
  wishes.readMode = is_float || it.format >= i32 ? cudaReadModeElementType : cudaReadModeNormalizedFloat;
  wishes.borderColor[0] = -0.7137f, wishes.borderColor[1] = 0.61803f;
  was_surface ? cudaCreateSurfaceObject(&handle, &resource) : cudaCreateTextureObject(&handle, &resource, &wishes, nullptr);
  const float reach = it.way & normalized ? 1 : 16;
  cudaMemcpyToSymbol(object, &handle, 8), cudaMemcpyToSymbol(scale, &reach, 4);
}

// From -1.5 to 2.5 times the scale, with all the digits that a float has.
__device__ float place(u32 from_memory, int axis) {
  const u32 n = mix(mix(from_memory + 1, blockIdx.x * kBlock + threadIdx.x), axis) >> 32;
  return __fmul_rn(__fmaf_rn(n >> 8, 0x1p-22f, -1.5f), blockIdx.x % 2 ? scale : scale * 0.37f);
}
__device__ u64 both(float2 v) { return u64(__float_as_uint(v.y)) << 32 | __float_as_uint(v.x); }
__device__ u64 all(float4 v) { return mix(both({v.x, v.y}), both({v.z, v.w})); }
static int with_setting(Setting it) { settings[variant_count - 1] = it, variants[variant_count - 1].prepare = prepare, variants[variant_count - 1].choice = variant_count - 1; return 0; }
#define JOIN1(a, b) a##b
#define JOIN(a, b) JOIN1(a, b)
#define X(code, ...) K(#code ": " #__VA_ARGS__, l, f32, f32, f32, [[maybe_unused]] const float x = place(a, 0), y = place(b, 1), z = place(c, 2); code) \
    static int JOIN(set, __LINE__) = with_setting({__VA_ARGS__});
#define LINE d = both(tex1D<float2>(object, x))
#define PLANE d = both(tex2D<float2>(object, x, y))
#define VOLUME d = both(tex3D<float2>(object, x, y, z))
#define LINES d = both(tex1DLayered<float2>(object, x, t % 8 - 1))
#define PLANES d = both(tex2DLayered<float2>(object, x, y, t % 8 - 1))
#define CUBE d = both(texCubemap<float2>(object, x - 0.5f, y - 0.5f, z - 0.5f))
#define CUBES d = both(texCubemapLayered<float2>(object, x - 0.5f, y - 0.5f, z - 0.5f, t % 3))
#define WILD d = both(tex2D<float2>(object, t % 2 ? __uint_as_float(a) : x, t % 3 ? y : __uint_as_float(b)))
#define GATHER(channel) d = all(tex2Dgather<float4>(object, x, y, channel))
#define PTX(text) float4 v{}; asm volatile("{.reg .b16 h<4>; .reg .pred p;" text "}" : "+f"(v.x), "+f"(v.y), "+f"(v.z), "+f"(v.w) : "l"(object), "f"(x), "f"(y), "f"(z), "r"(int(x)), "r"(int(y)), "r"(int(t % 16) - 8)); d = all(v)
#define V "{%0,%1,%2,%3}"
// Each of the first threads changes a texel of its own.
#define CHANGE(text, bytes) if (t >= kWidth * kHeight) { out[t] = 0; return; } \
    asm volatile(text :: "l"(object), "r"(t % kWidth), "r"(t / kWidth), "r"(a), "r"(b), "r"(t % kWidth * bytes), "l"(u64(a) << 32 | b) : "memory"); __threadfence(); \
    if (bytes == 8) d = surf2Dread<u64>(object, t % kWidth * 8, t / kWidth); else if (bytes == 4) d = surf2Dread<u32>(object, t % kWidth * 4, t / kWidth); else d = surf2Dread<u16>(object, t % kWidth * 2, t / kWidth)
#define SIZES(op) uint3 n; asm volatile(op ".width.b32 %0,[%3];" op ".height.b32 %1,[%3];" op ".depth.b32 %2,[%3];" : "=r"(n.x), "=r"(n.y), "=r"(n.z) : "l"(object)); d = n.x + 1000 * n.y + 1000000 * n.z
X(LINE, line, f32, linear, clamp, mirror, border)
X(LINE, line, f16, linear | normalized, wrap, wrap, border)
X(LINE, line, u8, linear | normalized, clamp, clamp, border)
X(LINE, line, s8, linear | normalized, border, border, clamp)
X(LINE, line, u16_, linear, clamp, border, wrap)
X(LINE, line, s16, linear | normalized, wrap, clamp, wrap)
X(LINE, line, wide_f32, linear | normalized, wrap, mirror, border)
X(LINE, line, f32, normalized, border, border, border)
X(PLANE, plane, f32, linear | normalized, border, clamp, mirror)
X(PLANE, plane, f16, linear, wrap, clamp, border)
X(PLANE, plane, u8, linear, mirror, border, mirror)
X(PLANE, plane, s8, linear | normalized, border, mirror, border)
X(PLANE, plane, u16_, linear | normalized, clamp, mirror, wrap)
X(PLANE, plane, s16, linear | normalized, clamp, mirror, wrap)
X(PLANE, plane, wide_f32, linear | normalized, clamp, mirror, mirror)
X(PLANE, plane, f32, normalized, wrap, wrap, border)
X(VOLUME, volume, f32, linear | normalized, border, wrap, mirror)
X(VOLUME, volume, f16, linear, border, clamp, wrap)
X(VOLUME, volume, u8, linear | normalized, border, border, wrap)
X(VOLUME, volume, s8, linear, wrap, border, mirror)
X(VOLUME, volume, u16_, linear | normalized, mirror, clamp, wrap)
X(VOLUME, volume, s16, linear | normalized, wrap, wrap, wrap)
X(VOLUME, volume, wide_f32, linear | normalized, wrap, clamp, border)
X(VOLUME, volume, f32, normalized, mirror, mirror, clamp)
X(LINES, lines, f32, linear | normalized, wrap, mirror, mirror)
X(LINES, lines, f16, linear | normalized, clamp, border, border)
X(LINES, lines, u8, linear | normalized, border, wrap, mirror)
X(LINES, lines, f32, normalized, border, clamp, mirror)
X(PLANES, planes, f32, linear | normalized, mirror, mirror, mirror)
X(PLANES, planes, f16, linear, border, mirror, wrap)
X(PLANES, planes, u8, linear | normalized, clamp, wrap, mirror)
X(PLANES, planes, f32, normalized, border, mirror, mirror)
X(LINE, line, f32, linear, clamp, border, clamp)
X(LINE, line, f32, linear, border, clamp, clamp)
X(LINE, line, f32, linear, border)
X(LINE, line, f32, linear | normalized, border)
X(LINES, lines, f32, linear, border, border, border)
X(PLANE, line, f32, linear, clamp, border)
X(LINE, plane, f32, linear, border, border)
X(PLANE, plane, f16, 0, border, border)
X(PLANE, plane, u8, 0, border, border)
X(PLANE, plane, s8, 0, border, border)
X(PLANE, plane, u16_, 0, border, border)
X(PLANE, plane, s16, 0, border, border)
X(PLANE, plane, i32, 0, border, border)
X(PLANE, plane, u8_whole, 0, border, border)
X(CUBE, cube, f32, normalized, wrap, wrap, wrap)
X(CUBE, cube, f32, normalized, clamp, clamp, clamp)
X(CUBES, cubes, u8, normalized, clamp, clamp, clamp)
X(CUBE, cube, f32, linear | normalized, wrap, wrap, wrap)
X(CUBE, cube, f32, linear | normalized, clamp, clamp, clamp)
X(CUBES, cubes, u8, linear | normalized, clamp, clamp, clamp)
X(CUBE, cube, f32, linear, clamp, clamp, clamp)
X(WILD, plane, f32, normalized, wrap, wrap)
X(WILD, plane, f32, linear | normalized, wrap, wrap)
X(WILD, plane, f32, normalized, clamp, clamp)
X(WILD, plane, f32, linear | normalized, clamp, clamp)
X(WILD, plane, f32, normalized, mirror, mirror)
X(WILD, plane, f32, linear | normalized, mirror, mirror)
X(WILD, plane, f32, normalized, border, border)
X(WILD, plane, f32, linear | normalized, border, border)
X(WILD, plane, f32, linear, clamp, border)
X(WILD, plane, f32, 0, border, clamp)
X(GATHER(0), plane, f32, gather, clamp, border)
X(GATHER(1), plane, u8, gather | normalized | linear, wrap, mirror)
X(GATHER(3), plane, f16, gather, border, clamp)
X(d = both(tex2DLod<float2>(object, x, y, z)), plane, f32, linear, clamp, border)
X(d = both(tex2DGrad<float2>(object, x, y, {z, 0}, {0, z})), plane, f32, linear, clamp, clamp)
X(d = both(tex3DLod<float2>(object, x, y, z, 0)), volume, f32, linear, clamp, clamp, clamp)
X(PTX("tex.2d.v4.f32.f32 " V ",[%4,{%5,%6}],{%10,-2};"), plane, f32, linear | normalized, wrap, clamp)
X(PTX("tex.base.2d.v4.f32.s32 " V ",[%4,{%8,%9}];"), plane, f32, 0, clamp, clamp)
X(PTX("tex.2d.v4.f32.s32 " V ",[%4,{%8,%9}];"), plane, f32, 0, border, border)
X(PTX("tex.1d.v4.f32.f32 " V "|p,[%4,{%5}]; @p neg.f32 %0,%0;"), line, f32, 0, clamp)
X(PTX("tex.2d.v4.f16.f32 {h0,h1,h2,h3},[%4,{%5,%6}]; mov.b32 %0,{h0,h1}; mov.b32 %1,{h2,h3};"), plane, f16, linear, clamp, clamp)
X(PTX(".reg .b32 w<2>; tex.2d.v2.f16x2.f32 {w0,w1},[%4,{%5,%6}]; mov.b32 %0,w0; mov.b32 %1,w1;"), plane, f32, 0, clamp, clamp)
X(PTX("tld4.g.2d.v4.f32.f32 " V ",[%4,{%5,%6}],{3,%10};"), plane, f32, gather, clamp, clamp)
X(PTX("tld4.r.a2d.v4.f32.f32 " V ",[%4,{2,%5,%6,%6}];"), planes, f32, 0, clamp, clamp)
X(SIZES("txq"), line, f32)
X(SIZES("txq"), plane, f32)
X(SIZES("txq"), volume, f32)
X(SIZES("txq"), planes, f32)
X(SIZES("txq"), cube, f32)
X(SIZES("suq"), volume, f32, surface)
X(SIZES("suq"), plane, u8, surface)
X(CHANGE("sured.b.add.2d.u32.trap [%0,{%5,%2}],%3;", 4), plane, s16, surface)
X(CHANGE("sured.b.min.2d.s32.clamp [%0,{%5,%2}],%3;", 4), plane, s16, surface)
X(CHANGE("sured.b.or.2d.b32.zero [%0,{%5,%2}],%3;", 4), plane, s16, surface)
X(CHANGE("sured.b.add.2d.u64.trap [%0,{%5,%2}],%6;", 8), plane, i32, surface)
X(CHANGE("sust.p.2d.v2.b32.trap [%0,{%1,%2}],{%3,%4};", 8), plane, f32, surface)
X(CHANGE("sust.p.2d.v2.b32.trap [%0,{%1,%2}],{%3,%4};", 4), plane, f16, surface)
X(CHANGE("sust.p.2d.v2.b32.trap [%0,{%1,%2}],{%3,%4};", 4), plane, s16, surface)
X(CHANGE("sust.p.2d.v2.b32.trap [%0,{%1,%2}],{%3,%4};", 2), plane, u8_whole, surface)
X(d = surfCubemapread<u64>(object, 8 * (t % 16), t / 16 % 16, t / 256 % 6), cube, f32, surface)
X(PLANE, plane, f32, linear, mirror, clamp, border)
X(LINES, lines, s8, linear | normalized, border, mirror, clamp)
X(PLANE, plane, f16, linear, border, wrap, mirror)
X(VOLUME, volume, f16, linear | normalized, wrap, wrap, mirror)
X(CUBE, cube, s8, linear, wrap, wrap, clamp)
X(LINES, lines, u8, linear | normalized, clamp, wrap, mirror)
X(VOLUME, volume, s8, linear | normalized, clamp, wrap, wrap)
X(CUBES, cubes, u8, linear | normalized, mirror, wrap, wrap)
X(PLANE, plane, s8, linear, mirror, mirror, clamp)
X(PLANE, plane, f32, linear | normalized, mirror, wrap, clamp)
X(PLANES, planes, u8, linear, border, wrap, border)
X(LINE, line, wide_f32, linear | normalized, wrap, border, border)
X(LINE, line, u16_, linear, wrap, wrap, wrap)
X(LINES, lines, s8, linear | normalized, mirror, border, border)
X(CUBES, cubes, s8, linear | normalized, wrap, wrap, mirror)
X(PLANE, plane, s8, linear, clamp, wrap, border)
X(CUBES, cubes, u8, linear, mirror, mirror, clamp)
X(VOLUME, volume, u16_, linear, mirror, border, border)
X(VOLUME, volume, u8, linear | normalized, mirror, clamp, border)
X(VOLUME, volume, f16, linear | normalized, clamp, mirror, clamp)
X(VOLUME, volume, f16, linear | normalized, mirror, wrap, wrap)
X(LINES, lines, wide_f32, linear, wrap, border, border)
X(LINES, lines, f16, linear | normalized, border, border, mirror)
X(CUBES, cubes, u8, linear, wrap, mirror, wrap)
X(SIZES("txq"), cubes, f32)
