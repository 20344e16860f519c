// Sweep: textures and surfaces. See sweep.cuh. Texels are 7 x 5 x 3; a cube's faces are 5 x 5.
#include "sweep.cuh"
#include <cuda_runtime.h>

enum Form { linear, array1, array2, pitched, array3, layered1, layered2, cube, kForms };
const char* const kFormNames[] = {"linear", "1d", "2d", "pitch2d", "3d", "a1d", "a2d", "cube"};
const char* const kEdges[] = {"wrap", "clamp", "mirror", "border"};
struct Format { const char* name; int bits, channels; cudaChannelFormatKind kind; bool as_fraction; };
const auto F = cudaChannelFormatKindFloat, U = cudaChannelFormatKindUnsigned, S = cudaChannelFormatKindSigned;
const Format kFormats[] = {{"whole f32", 32, 1, F, false}, {"fine f32", 32, 1, F, false}, {"edge f32", 32, 1, F, false},
    {"f16", 16, 1, F, false}, {"u8 as fraction", 8, 1, U, true}, {"s8 as fraction", 8, 1, S, true}, {"u16 as fraction", 16, 1, U, true},
    {"s16 as fraction", 16, 1, S, true}, {"u8x4 as fraction", 8, 4, U, true}, {"f32x2", 32, 2, F, false}, {"s8", 8, 1, S, false}, {"u32", 32, 1, U, false}};
struct Setting { int form, format, edge, blends, normalized, channel, wild; };
static Setting settings[1000];
__device__ Setting now;
__device__ cudaTextureObject_t texture_now;
__device__ cudaSurfaceObject_t surface_now;

__device__ float coordinate(u64 bits, int salt, int size) {
  if (now.wild) return __uint_as_float(bits);
  const u32 n = mix(mix(bits + 1, blockIdx.x * kBlock + threadIdx.x), salt) >> 32;
  const float at = (blockIdx.x < 8 ? n % 128 / 4.f : n % 65536 / 2048.f) - 12;
  const float near = blockIdx.x % 2 ? at : (at + 12) * size / 32;
  return now.normalized ? near / size : near;
}

__global__ void sample(const u64* as, const u64* bs, const u64* cs, u64* out, u64*) {
  const int t = blockIdx.x * kBlock + threadIdx.x, layer = t % 5;
  const float x = coordinate(as[t], 1, 7), y = coordinate(bs[t], 2, 5), z = coordinate(cs[t], 3, 3);
  float4 v;
  switch (now.form) {
    case linear: v = tex1Dfetch<float4>(texture_now, int(x)); break;
    case array1: v = tex1D<float4>(texture_now, x); break;
    case array3: v = tex3D<float4>(texture_now, x, y, z); break;
    case layered1: v = tex1DLayered<float4>(texture_now, x, layer); break;
    case layered2: v = tex2DLayered<float4>(texture_now, x, y, layer); break;
    case cube: v = texCubemap<float4>(texture_now, x - 0.51f, y - 0.52f, z - 0.53f); break;
    default: v = tex2D<float4>(texture_now, x, y);
  }
  out[t] = __float_as_uint(now.channel == 0 ? v.x : now.channel == 1 ? v.y : v.w);
}

__global__ void read_surface(const u64* as, const u64* bs, const u64*, u64* out, u64*) {
  const int t = blockIdx.x * kBlock + threadIdx.x, x = 4 * int(coordinate(as[t], 1, 7)), y = coordinate(bs[t], 2, 5), z = t % 5 - 1;
  const auto s = surface_now;
  const auto read = [&](auto mode) { return now.form == array1 ? surf1Dread<u32>(s, x, mode) : now.form == array2 ? surf2Dread<u32>(s, x, y, mode)
      : now.form == array3 ? surf3Dread<u32>(s, x, y, z, mode) : surf2DLayeredread<u32>(s, x, y, t % 5, mode); };
  out[t] = now.edge == 1 ? read(cudaBoundaryModeClamp) : read(cudaBoundaryModeZero);
}

static void prepare(int choice) {
  const Setting it = settings[choice];
  const Format& format = kFormats[it.format];
  const int b = format.bits, texel = b / 8 * format.channels;
  const size_t width = it.form == cube ? 5 : 7, height = it.form == array1 || it.form == layered1 || it.form == linear ? 0 : 5;
  const size_t depth = it.form == cube ? 6 : it.form >= array3 ? 3 : 0;
  static unsigned char data[4096];
  seed = 1;
  for (int i = 0; i < 4096 / (b / 8); ++i) {
    u64 bits = random_bits();
    const float whole = bits % 61;
    if (format.kind == F) bits = b == 16 ? bits & 0x9fff | 0x2000 : it.format == 2 ? a_float(8, 23, i % 32) : bits & 0x83ffffff | 0x3c000000;
    if (it.format == 0 || it.format == 9) memcpy(&bits, &whole, 4);
    if (format.kind == S && i == 2) bits = 1 << (b - 1);
    memcpy(data + i * (b / 8), &bits, b / 8);
  }
  static cudaArray_t array;
  static void* memory;
  static cudaTextureObject_t texture;
  static cudaSurfaceObject_t surface;
  if (texture) cudaDestroyTextureObject(texture), texture = 0;
  if (surface) cudaDestroySurfaceObject(surface), surface = 0;
  if (array) cudaFreeArray(array), array = nullptr;
  if (!memory) cudaMalloc(&memory, 4096);
  const int n = format.channels;
  const cudaChannelFormatDesc channels{b, n > 1 ? b : 0, n > 2 ? b : 0, n > 2 ? b : 0, format.kind};
  cudaResourceDesc resource{};
  if (it.form == linear || it.form == pitched) {
    cudaMemcpy(memory, data, 4096, cudaMemcpyHostToDevice);
    resource.resType = it.form == linear ? cudaResourceTypeLinear : cudaResourceTypePitch2D;
    if (it.form == linear) resource.res.linear = {memory, channels, width * texel};
    else resource.res.pitch2D = {memory, channels, width, height, 512};
  } else {
    cudaMalloc3DArray(&array, &channels, {width, height, depth},
                      (it.form == cube ? cudaArrayCubemap : it.form > array3 ? cudaArrayLayered : 0) | (it.channel < 0 ? cudaArraySurfaceLoadStore : 0));
    cudaMemcpy3DParms copy{};
    copy.extent = {width, height ? height : 1, depth ? depth : 1};
    copy.srcPtr = {data, width * texel, width, copy.extent.height}, copy.dstArray = array, copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
    resource.resType = cudaResourceTypeArray, resource.res.array.array = array;
  }
  cudaTextureDesc wishes{};
  for (auto& mode : wishes.addressMode) mode = cudaTextureAddressMode(it.edge);
  wishes.filterMode = cudaTextureFilterMode(it.blends), wishes.normalizedCoords = it.normalized;
  wishes.readMode = format.as_fraction ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  for (int k = 0; k < 4 && it.format > 0; ++k) wishes.borderColor[k] = 0.3f + k;
  it.channel < 0 ? cudaCreateSurfaceObject(&surface, &resource) : cudaCreateTextureObject(&texture, &resource, &wishes, nullptr);
  cudaMemcpyToSymbol(now, &it, sizeof it), cudaMemcpyToSymbol(texture_now, &texture, 8), cudaMemcpyToSymbol(surface_now, &surface, 8);
}

static void add(Setting it) {
  char* name = (char*)malloc(120);
  snprintf(name, 120, "%s %s, %s, %s %s%s, channel %d%s", it.channel < 0 ? "suld" : "tex", kFormNames[it.form], kFormats[it.format].name,
           kEdges[it.edge], it.blends ? "linear" : "point", it.normalized ? " normalized" : "", it.channel, it.wild ? ", edge coordinates" : "");
  settings[variant_count] = it;
  add_variant({name, it.channel < 0 ? read_surface : sample, {k_f32, k_f32, k_f32, k_f32}, prepare, variant_count});
}

static int listed = [] {
  for (int form = array1; form < kForms; ++form)
    for (int edge = 0; edge < 4; ++edge)
      for (int way = 0; way < 4; ++way)
        if (form == array1 || form == array2 || form == array3 || (edge % 2 && (way & 2 || form != cube))) add({form, 0, edge, way & 1, way >> 1});
  for (int format = 0; format < 12; ++format) {
    add({linear, format, 3});
    for (int blends = 0; format > 0 && blends < (format < 10 ? 2 : 1); ++blends)
      for (int edge : {1, 3}) add({array2, format, edge, blends});
  }
  for (int format : {0, 4, 8, 9, 10})
    for (int channel : {1, 3}) add({array2, format, 1, 0, 0, channel}), add({array2, format, 3, 0, 0, channel});
  for (int edge = 0; edge < 4; ++edge)
    for (int blends = 0; blends < 2; ++blends) add({array1, 0, edge, blends, edge % 2 == 0, 0, 1});
  for (int form : {array1, array2, array3, layered2})
    for (int edge : {1, 3}) add({form, 11, edge, 0, 0, -1});
  return 0;
}();
