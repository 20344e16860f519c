// What the runtime and the driver accept and refuse, for clusters and for tensor maps.
// Flags: -std=c++17 -arch=sm_90a -lcuda
#include <cooperative_groups.h>

#include "hopper.h"

#define READ(name) PTX("mov.u32 %0, %%" name ";" : "=r"(value) :), sum = sum * 17 + value

__device__ void locate(uint32_t* out) {
  __shared__ uint32_t word;
  uint32_t value, sum = 0;
  READ("clusterid.x"), READ("clusterid.y"), READ("clusterid.z"), READ("nclusterid.x"), READ("nclusterid.y");
  READ("cluster_ctaid.x"), READ("cluster_ctaid.y"), READ("cluster_ctaid.z"), READ("cluster_nctaid.x");
  READ("cluster_nctaid.z"), READ("cluster_ctarank"), READ("cluster_nctarank");
  PTX("{ .reg .pred p; mov.pred p, %%is_explicit_cluster; selp.u32 %0, 1, 0, p; }" : "=r"(value) :);
  const auto cluster = cooperative_groups::this_cluster();
  const uint32_t* last = cluster.map_shared_rank(&word, cluster.num_blocks() - 1);
  sum = sum * 1000 + value * 500 + cluster.query_shared_rank(last) * 20 + cluster.query_shared_rank(&word);
  out[(blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x] =
      sum * 8 + __isShared(last) * 4 + __isClusterShared(last) * 2 + (last == &word);
}

__global__ void plain(uint32_t* out) { locate(out); }
__global__ void __cluster_dims__(2, 1, 1) in_pairs(uint32_t* out) { locate(out); }
__global__ void __cluster_dims__() in_any(uint32_t* out) { locate(out); }
__global__ void __launch_bounds__(32, 1, 2) at_most_two(uint32_t* out) { locate(out); }

struct Configuration : cudaLaunchConfig_t {
  Configuration(dim3 grid, dim3 cluster, int threads = 1) : cudaLaunchConfig_t{grid, dim3(threads), 0, 0, &shape, cluster.x != 0} {
    shape.id = cudaLaunchAttributeClusterDimension;
    shape.val.clusterDim = {cluster.x, cluster.y, cluster.z};
  }
  cudaLaunchAttribute shape = {};
};

cudaError_t launch(void (*kernel)(uint32_t*), dim3 grid, dim3 cluster) {
  uint32_t* out = upload(std::vector<uint32_t>(64));
  const Configuration configuration(grid, cluster);
  const cudaError_t error = cudaLaunchKernelEx(&configuration, kernel, out);
  cudaGetLastError();
  show_sum("  places", out, 64);
  return error;
}

void describe(void (*kernel)(uint32_t*)) {
  cudaFuncAttributes it;
  cudaFuncGetAttributes(&it, kernel);
  int largest = -1;
  const Configuration configuration(64, 0, 32);
  SHOW(cudaOccupancyMaxPotentialClusterSize(&largest, kernel, &configuration));
  printf("  must be set %d, %d x %d x %d, not portable %d, largest %d\n", it.clusterDimMustBeSet, it.requiredClusterWidth,
         it.requiredClusterHeight, it.requiredClusterDepth, it.nonPortableClusterSizeAllowed, largest);
}

#define ENCODE(...)                                        \
  {                                                        \
    Tensor t;                                              \
    char* data = memory;                                   \
    __VA_ARGS__;                                           \
    printf("%s: %d\n", #__VA_ARGS__, t.encode(&map, data)); \
  }

int main() {
  SHOW(launch(plain, 4, 0));
  SHOW(launch(plain, 4, 1));
  SHOW(launch(plain, {4, 6, 2}, {2, 2, 2}));
  SHOW(launch(plain, 6, 3));
  SHOW(launch(plain, 5, 2));
  SHOW(launch(plain, 32, 16));
  SHOW(launch(in_pairs, 4, 0));
  SHOW(launch(in_pairs, 4, 1));
  SHOW(launch(in_pairs, 4, 2));
  SHOW(launch(in_pairs, 4, 4));
  SHOW(launch(in_pairs, 3, 0));
  SHOW(launch(in_any, 4, 0));
  SHOW(launch(in_any, 4, 4));
  SHOW(launch(at_most_two, 4, 2));
  SHOW(launch(at_most_two, 4, 4));
  for (const auto kernel : {plain, in_pairs, in_any, at_most_two}) describe(kernel);
  SHOW(cudaFuncSetAttribute(plain, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
  SHOW(launch(plain, 32, 16));
  SHOW(launch(plain, 32, 32));
  describe(plain);
  SHOW(cudaFuncSetAttribute(in_pairs, cudaFuncAttributeRequiredClusterWidth, 4));
  SHOW(cudaFuncSetAttribute(in_any, cudaFuncAttributeRequiredClusterWidth, 2));
  SHOW(cudaFuncSetAttribute(in_any, cudaFuncAttributeRequiredClusterHeight, 1));
  SHOW(cudaFuncSetAttribute(in_any, cudaFuncAttributeRequiredClusterDepth, 1));
  SHOW(launch(in_any, 4, 0));
  int value = 0;
  SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrClusterLaunch, 0));
  printf("  %d\n", value);
  for (const unsigned size : {0, 2, 32}) {
    const Configuration configuration(64, size, 1024);
    value = -1;
    SHOW(cudaOccupancyMaxActiveClusters(&value, plain, &configuration));
    printf("  %d\n", value);
  }

  char* memory;
  cudaMalloc(&memory, 1 << 16);
  CUtensorMap map;
  ENCODE(t.rank = 2) ENCODE(t.rank = 0) ENCODE(t.rank = 6) ENCODE(t.type = 13) ENCODE(t.type = 99)
  ENCODE(data += 8) ENCODE(data += 16) ENCODE(data = nullptr)
  ENCODE(t.sizes[1] = 0) ENCODE(t.sizes[1] = 1ULL << 32) ENCODE(t.sizes[1] = (1ULL << 32) + 1)
  ENCODE(t.strides[0] = 164) ENCODE(t.strides[0] = 0) ENCODE(t.strides[0] = 16) ENCODE(t.strides[0] = 1ULL << 40)
  ENCODE(t.box[0] = 0) ENCODE(t.box[0] = 6) ENCODE(t.box[1] = 256) ENCODE(t.box[1] = 257)
  ENCODE(t.box[0] = 256, t.box[1] = 227) ENCODE(t.box[0] = 256, t.box[1] = 228) ENCODE(t.box[0] = 256, t.box[1] = 229)
  ENCODE(t.box[0] = 256, t.box[1] = 256, t.steps[1] = 2)
  ENCODE(t.steps[0] = 0) ENCODE(t.steps[0] = 2) ENCODE(t.steps[0] = 4) ENCODE(t.steps[1] = 8) ENCODE(t.steps[1] = 9)
  ENCODE(t.swizzle = 1) ENCODE(t.swizzle = 1, t.box[0] = 12) ENCODE(t.swizzle = 3, t.box[0] = 36) ENCODE(t.swizzle = 4)
  ENCODE(t.fill = 1) ENCODE(t.fill = 2) ENCODE(t.promotion = 3) ENCODE(t.promotion = 4) ENCODE(t.interleave = 1)
  ENCODE(t.interleave = 1, t.rank = 3) ENCODE(t.interleave = 2, t.rank = 3) ENCODE(t.interleave = 3, t.rank = 3)
  printf("replace with an odd address: %d\n", cuTensorMapReplaceAddress(&map, memory + 4));

  void* entry = nullptr;
  cudaDriverEntryPointQueryResult found;
  for (const char* name : {"cuTensorMapEncodeTiled", "cuNothingOfTheKind"}) {
    SHOW(cudaGetDriverEntryPointByVersion(name, &entry, 12000, cudaEnableDefault, &found));
    printf("  %d %d\n", found, entry != nullptr);
  }
  for (const CUresult code : {CUDA_SUCCESS, CUDA_ERROR_INVALID_VALUE}) {
    const char *name, *words;
    cuGetErrorName(code, &name), cuGetErrorString(code, &words);
    printf("%s: %s\n", name, words);
  }
  cudaFree(memory);
}
