// Tensor copies of every rank, swizzle and fill, both ways, with maps in each kind of memory.
// Flags: -std=c++17 -arch=sm_90a -lcuda
#include "hopper.h"

constexpr int kTile = 2048, kArray = 16384;  // words
struct Corner { int at[5]; };
__constant__ CUtensorMap constant_map;

#define LOAD(dimensions, list)                                                                                \
  PTX("cp.async.bulk.tensor." dimensions ".shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, " \
      list "], [%2];" ::"r"(to), "l"(map), "r"(shared(barrier)), "r"(c.at[0]), "r"(c.at[1]), "r"(c.at[2]),    \
      "r"(c.at[3]), "r"(c.at[4]))
#define STORE(opcode, list)                                                                                  \
  PTX(opcode " [%1, " list "], [%0];" ::"r"(from), "l"(&map), "r"(c.at[0]), "r"(c.at[1]), "r"(c.at[2]), \
      "r"(c.at[3]), "r"(c.at[4]))

__device__ void fetch(const CUtensorMap* map, int rank, Corner c, int bytes, int offset, uint32_t* out) {
  __shared__ alignas(1024) uint32_t tile[kTile];
  __shared__ uint64_t barrier[1];
  for (int i = threadIdx.x; i < kTile; i += blockDim.x) tile[i] = 0xeeeeeeee;
  if (threadIdx.x == 0) init(barrier, 1);
  proxy_fence();
  __syncthreads();
  if (threadIdx.x == 0) {
    const uint32_t to = shared(tile) + offset;
    PTX("prefetch.tensormap [%0];" ::"l"(map));
    expect(barrier, bytes);
    if (rank == 1) LOAD("1d", "{%3}");
    if (rank == 2) PTX("cp.async.bulk.prefetch.tensor.2d.L2.global.tile [%0, {%1, %1}];" ::"l"(map), "r"(0));
    if (rank == 2) LOAD("2d", "{%3, %4}");
    if (rank == 3) LOAD("3d", "{%3, %4, %5}");
    if (rank == 4) LOAD("4d", "{%3, %4, %5, %6}");
    if (rank == 5) LOAD("5d", "{%3, %4, %5, %6, %7}");
  }
  wait(barrier, 0);
  for (int i = threadIdx.x; i < kTile; i += blockDim.x) out[i] = tile[i];
}

__global__ void load(const __grid_constant__ CUtensorMap map, int rank, Corner c, int bytes, int offset, uint32_t* out) {
  fetch(&map, rank, c, bytes, offset, out);
}
__global__ void load_by_pointer(const CUtensorMap* map, uint32_t* out) {
  if (map != nullptr) PTX("fence.proxy.tensormap::generic.acquire.sys [%0], 128;" ::"l"(map));
  fetch(map != nullptr ? map : &constant_map, 2, {4, 3}, 128, 0, out);
}

#define REPLACE(field, type, ...) \
  PTX("tensormap.replace.tile." field ".shared::cta.b1024." type " [%0], " #__VA_ARGS__ ";" ::"r"(shared(draft)), "l"(data))

// Makes a map from nothing, as Triton does.
__global__ void load_by_own_map(CUtensorMap* map, const uint32_t* data, uint32_t* out) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  __shared__ alignas(128) uint32_t draft[32];
  draft[threadIdx.x] = 0;
  __syncwarp();
  if (threadIdx.x == 0) {
    REPLACE("global_address", "b64", %1);
    REPLACE("rank", "b32", 1);
    REPLACE("box_dim", "b32", 0, 32);
    REPLACE("box_dim", "b32", 1, 8);
    REPLACE("global_dim", "b32", 0, 72);
    REPLACE("global_dim", "b32", 1, 10);
    REPLACE("global_stride", "b64", 0, 160);
    REPLACE("element_stride", "b32", 0, 1);
    REPLACE("element_stride", "b32", 1, 1);
    REPLACE("elemtype", "b32", 10);
    REPLACE("interleave_layout", "b32", 0);
    REPLACE("swizzle_mode", "b32", 2);
    REPLACE("fill_mode", "b32", 1);
  }
  __syncwarp();
  PTX("tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned [%0], [%1], 128;" ::"l"(map),
      "r"(shared(draft)));
  PTX("fence.proxy.tensormap::generic.acquire.gpu [%0], 128;" ::"l"(map));
  fetch(map, 2, {48, 5}, 512, 0, out);
#endif
}

enum Way { kStore, kAdd, kMin, kMax, kInc, kDec, kAnd, kOr, kXor };

__global__ void store(const __grid_constant__ CUtensorMap map, int rank, Corner c, Way way, const uint32_t* in) {
  __shared__ alignas(1024) uint32_t tile[kTile];
  for (int i = threadIdx.x; i < kTile; i += blockDim.x) tile[i] = in[i];
  proxy_fence();
  __syncthreads();
  if (threadIdx.x != 0) return;
  const uint32_t from = shared(tile);
#define REDUCE(which, name) \
  if (way == which) STORE("cp.reduce.async.bulk.tensor.2d.global.shared::cta." name ".tile.bulk_group", "{%2, %3}")
  REDUCE(kAdd, "add"); REDUCE(kMin, "min"); REDUCE(kMax, "max"); REDUCE(kInc, "inc"); REDUCE(kDec, "dec");
  REDUCE(kAnd, "and"); REDUCE(kOr, "or"); REDUCE(kXor, "xor");
  if (way == kStore && rank == 1) STORE("cp.async.bulk.tensor.1d.global.shared::cta.bulk_group", "{%2}");
  if (way == kStore && rank == 2) STORE("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group", "{%2, %3}");
  if (way == kStore && rank == 3) STORE("cp.async.bulk.tensor.3d.global.shared::cta.bulk_group", "{%2, %3, %4}");
  if (way == kStore && rank == 5) STORE("cp.async.bulk.tensor.5d.global.shared::cta.bulk_group", "{%2, %3, %4, %5, %6}");
  finish_stores();
}

void try_load(const char* name, const Tensor& tensor, Corner corner, int bytes, int offset = 0) {
  uint32_t *data = upload(noise(kArray, 1)), *out = upload(noise(kTile, 2));
  load<<<1, 64>>>(tensor.map_of(data), tensor.rank, corner, bytes, offset, out);
  show_sum(name, out, kTile);
  cudaFree(data);
}

void try_store(const char* name, const Tensor& tensor, Corner corner, Way way = kStore) {
  uint32_t *data = upload(noise(kArray, 3)), *in = upload(noise(kTile, 4));
  store<<<1, 64>>>(tensor.map_of(data), tensor.rank, corner, way, in);
  show_sum(name, data, kArray);
  cudaFree(in);
}

enum { u8, u16, u32, i32, u64, i64, f16, f32, f64, bf16, f32_ftz, tf32, tf32_ftz };

int main() {
  const Tensor line{u8, 1, {1001}, {}, {256}};
  const Tensor cube{u16, 3, {21, 7, 5}, {48, 480}, {16, 4, 3}};
  const Tensor five{u64, 5, {5, 3, 4, 3, 2}, {48, 144, 640, 2048}, {4, 2, 3, 2, 2}};
  const Tensor stepping{u32, 3, {40, 20, 9}, {160, 3200}, {8, 7, 4}, 0, {1, 3, 2}};
  try_load("1d", line, {816}, 256);
  try_load("2d outside", {}, {-16, 50}, 128);
  try_load("3d", cube, {8, -1, 3}, 384);
  try_load("4d", {f32, 4, {8, 3, 4, 5}, {32, 96, 384}, {4, 2, 2, 3}}, {4, 2, -1, 1}, 192);
  try_load("5d", five, {2, 1, 2, -1, 0}, 768);
  try_load("steps", stepping, {4, 15, -1}, 192);
  try_load("overlapping rows", {u32, 2, {40, 20}, {16}, {8, 4}}, {0, 1}, 128);
  for (int swizzle = 1; swizzle <= 3; ++swizzle) {
    const Tensor tensor{f16, 2, {100, 30}, {208}, {8U << swizzle, 20}, swizzle};
    try_load("swizzle", tensor, {88, 12}, 320 << swizzle);
    try_load("swizzle, from line 3", tensor, {0, 0}, 320 << swizzle, 384);
    try_store("swizzled store", tensor, {88, 12});
    try_load("narrow rows", {f16, 2, {100, 30}, {208}, {8, 20}, swizzle}, {8, 2}, 320);
  }
  for (const int type : {f16, bf16, f32, f64, f32_ftz, tf32, tf32_ftz}) {
    const int bytes = type == f64 ? 8 : type == f16 || type == bf16 ? 2 : 4;
    try_load("NaN", {type, 2, {19, 40}, {160}, {32, 24}, 0, {1, 1}, 1}, {0, -1}, 768 * bytes);
  }
  try_store("1d store", line, {816});
  try_store("3d store", cube, {8, 5, 3});
  try_store("5d store", five, {2, 1, 2, 2, 0});
  try_store("store with steps", stepping, {4, 15, 1});
  for (int way = kAdd; way <= kXor; ++way) try_store("reduce u32", {u32, 2, {37, 20}, {160}, {16, 8}}, {24, 14}, Way(way));
  for (const int type : {i32, u64, f16, bf16}) {
    for (const Way way : {kAdd, kMin, kMax}) try_store("reduce", {type, 2, {32, 30}, {256}, {32, 30}}, {}, way);
  }
  for (const int type : {f32, f32_ftz}) try_store("add floats", {type, 2, {64, 32}, {256}, {64, 32}}, {}, kAdd);

  uint32_t* data = upload(noise(kArray, 5));
  CUtensorMap map = Tensor().map_of(data), *on_device;
  cudaMalloc(&on_device, sizeof map);
  cudaMemcpyToSymbol(constant_map, &map, sizeof map);
  printf("replace address: %d\n", cuTensorMapReplaceAddress(&map, data + 400));
  cudaMemcpy(on_device, &map, sizeof map, cudaMemcpyHostToDevice);
  for (const CUtensorMap* where : {on_device, (CUtensorMap*)nullptr}) {
    uint32_t* out = upload(noise(kTile, 2));
    load_by_pointer<<<1, 32>>>(where, out);
    show_sum("by pointer", out, kTile);
  }
  uint32_t* out = upload(noise(kTile, 2));
  load_by_own_map<<<1, 32>>>(on_device, data, out);
  show_sum("own map", out, kTile);
  cudaFree(on_device);
  cudaFree(data);
}
