#include "app/cuda/properties.h"

#include <cmath>

#include "app/cuda/board.h"
#include "app/cuda/modules.h"
#include "sim/device/occupancy.h"

namespace warploom::runtime {
namespace {

Board board_of(const Profile& gpu) { return known_board_of(gpu).value_or(Board{"", uint64_t{16} << 30, 256}); }

// Most figures can be asked for in two ways, so each is set in both at once.
struct Description {
  explicit Description(const Profile& gpu) {
    add_the_models_own(gpu);
    add_those_of_all_models();
  }

  template <typename Field>
  void set(cudaDeviceAttr attribute, Field& field, int value) {
    field = attributes[attribute] = value;
  }
  void add_the_models_own(const Profile& gpu);
  void add_those_of_all_models();

  cudaDeviceProp it{};
  std::map<cudaDeviceAttr, int> attributes;
};

void Description::add_the_models_own(const Profile& gpu) {
  const Board board = board_of(gpu);
  fmt::format_to_n(it.name, sizeof(it.name) - 1, "{} (simulated)", gpu.name);
  it.totalGlobalMem = board.memory_bytes;
  set(cudaDevAttrComputeCapabilityMajor, it.major, gpu.architecture / 10);
  set(cudaDevAttrComputeCapabilityMinor, it.minor, gpu.architecture % 10);
  set(cudaDevAttrMultiProcessorCount, it.multiProcessorCount, gpu.sms);
  set(cudaDevAttrMaxThreadsPerMultiProcessor, it.maxThreadsPerMultiProcessor, gpu.warps_per_sm * kWarpSize);
  set(cudaDevAttrMaxBlocksPerMultiprocessor, it.maxBlocksPerMultiProcessor, gpu.blocks_per_sm);
  set(cudaDevAttrMaxRegistersPerMultiprocessor, it.regsPerMultiprocessor, gpu.registers_per_sm);
  set(cudaDevAttrMaxRegistersPerBlock, it.regsPerBlock, gpu.registers_per_sm);
  set(cudaDevAttrMaxSharedMemoryPerBlock, it.sharedMemPerBlock,
      std::min(kSharedBytesWithoutAsking, gpu.shared_bytes_per_block));
  set(cudaDevAttrMaxSharedMemoryPerBlockOptin, it.sharedMemPerBlockOptin, gpu.shared_bytes_per_block);
  set(cudaDevAttrMaxSharedMemoryPerMultiprocessor, it.sharedMemPerMultiprocessor, gpu.shared_bytes_per_sm);
  set(cudaDevAttrReservedSharedMemoryPerBlock, it.reservedSharedMemPerBlock, gpu.shared_bytes_reserved);
  set(cudaDevAttrL2CacheSize, it.l2CacheSize, gpu.l2_bytes);
  set(cudaDevAttrGlobalMemoryBusWidth, it.memoryBusWidth, board.bus_bits);
  set(cudaDevAttrEccEnabled, it.ECCEnabled, int(board.corrects_errors));
  if (gpu.architecture >= 80) {
    set(cudaDevAttrMaxPersistingL2CacheSize, it.persistingL2CacheMaxSize, gpu.l2_bytes / 8 * 5);
    set(cudaDevAttrMaxAccessPolicyWindowSize, it.accessPolicyMaxWindowSize, 1 << 27);
  }
  set(cudaDevAttrClusterLaunch, it.clusterLaunch, int(gpu.architecture >= kFirstWithClusters));
  attributes[cudaDevAttrReserved127] = it.clusterLaunch;  // tensor maps
  attributes[cudaDevAttrClockRate] = int(gpu.clock_mhz * 1000);
  // Data moves twice in each cycle of the memory's clock, which is a whole number of MHz.
  attributes[cudaDevAttrMemoryClockRate] = 1000 * int(std::lround(gpu.dram_gb_per_second * 4000 / board.bus_bits));
  attributes[cudaDevAttrSingleToDoublePrecisionPerfRatio] = int(gpu.fp32_lanes / gpu.fp64_lanes);
}

// As an H100 reports them.
void Description::add_those_of_all_models() {
  set(cudaDevAttrMaxThreadsPerBlock, it.maxThreadsPerBlock, 1024);
  set(cudaDevAttrMaxBlockDimX, it.maxThreadsDim[0], 1024);
  set(cudaDevAttrMaxBlockDimY, it.maxThreadsDim[1], 1024);
  set(cudaDevAttrMaxBlockDimZ, it.maxThreadsDim[2], 64);
  set(cudaDevAttrMaxGridDimX, it.maxGridSize[0], INT32_MAX);
  set(cudaDevAttrMaxGridDimY, it.maxGridSize[1], 65535);
  set(cudaDevAttrMaxGridDimZ, it.maxGridSize[2], 65535);
  set(cudaDevAttrTotalConstantMemory, it.totalConstMem, 65536);
  set(cudaDevAttrWarpSize, it.warpSize, 32);
  set(cudaDevAttrMaxPitch, it.memPitch, INT32_MAX);
  set(cudaDevAttrTextureAlignment, it.textureAlignment, 512);
  set(cudaDevAttrTexturePitchAlignment, it.texturePitchAlignment, 32);
  set(cudaDevAttrSurfaceAlignment, it.surfaceAlignment, 512);
  set(cudaDevAttrCanMapHostMemory, it.canMapHostMemory, 1);
  set(cudaDevAttrConcurrentKernels, it.concurrentKernels, 1);
  set(cudaDevAttrUnifiedAddressing, it.unifiedAddressing, 1);
  set(cudaDevAttrStreamPrioritiesSupported, it.streamPrioritiesSupported, 1);
  set(cudaDevAttrGlobalL1CacheSupported, it.globalL1CacheSupported, 1);
  set(cudaDevAttrLocalL1CacheSupported, it.localL1CacheSupported, 1);
  set(cudaDevAttrManagedMemory, it.managedMemory, 1);
  set(cudaDevAttrConcurrentManagedAccess, it.concurrentManagedAccess, 1);
  set(cudaDevAttrComputePreemptionSupported, it.computePreemptionSupported, 1);
  set(cudaDevAttrCanUseHostPointerForRegisteredMem, it.canUseHostPointerForRegisteredMem, 1);
  set(cudaDevAttrCooperativeLaunch, it.cooperativeLaunch, 1);
  set(cudaDevAttrHostRegisterSupported, it.hostRegisterSupported, 1);
  set(cudaDevAttrMemoryPoolsSupported, it.memoryPoolsSupported, 1);
  set(cudaDevAttrAsyncEngineCount, it.asyncEngineCount, 3);
  set(cudaDevAttrMaxTexture1DWidth, it.maxTexture1D, 131072);
  set(cudaDevAttrMaxTextureCubemapWidth, it.maxTextureCubemap, 32768);
  set(cudaDevAttrMaxSurface1DWidth, it.maxSurface1D, 32768);
  set(cudaDevAttrMaxSurfaceCubemapWidth, it.maxSurfaceCubemap, 32768);
  set(cudaDevAttrMaxTexture2DWidth, it.maxTexture2D[0], 131072);
  set(cudaDevAttrMaxTexture2DHeight, it.maxTexture2D[1], 65536);
  set(cudaDevAttrMaxTexture3DWidth, it.maxTexture3D[0], 16384);
  set(cudaDevAttrMaxTexture3DHeight, it.maxTexture3D[1], 16384);
  set(cudaDevAttrMaxTexture3DDepth, it.maxTexture3D[2], 16384);
  set(cudaDevAttrMaxTexture2DLinearWidth, it.maxTexture2DLinear[0], 131072);
  set(cudaDevAttrMaxTexture2DLinearHeight, it.maxTexture2DLinear[1], 65000);
  set(cudaDevAttrMaxTexture2DLinearPitch, it.maxTexture2DLinear[2], 2097120);
  set(cudaDevAttrMaxTexture1DLayeredWidth, it.maxTexture1DLayered[0], 32768);
  set(cudaDevAttrMaxTexture1DLayeredLayers, it.maxTexture1DLayered[1], 2048);
  set(cudaDevAttrMaxTexture2DLayeredWidth, it.maxTexture2DLayered[0], 32768);
  set(cudaDevAttrMaxTexture2DLayeredHeight, it.maxTexture2DLayered[1], 32768);
  set(cudaDevAttrMaxTexture2DLayeredLayers, it.maxTexture2DLayered[2], 2048);
  set(cudaDevAttrMaxTextureCubemapLayeredWidth, it.maxTextureCubemapLayered[0], 32768);
  set(cudaDevAttrMaxTextureCubemapLayeredLayers, it.maxTextureCubemapLayered[1], 2046);
  set(cudaDevAttrMaxSurface2DWidth, it.maxSurface2D[0], 131072);
  set(cudaDevAttrMaxSurface2DHeight, it.maxSurface2D[1], 65536);
  set(cudaDevAttrMaxSurface3DWidth, it.maxSurface3D[0], 16384);
  set(cudaDevAttrMaxSurface3DHeight, it.maxSurface3D[1], 16384);
  set(cudaDevAttrMaxSurface3DDepth, it.maxSurface3D[2], 16384);
  set(cudaDevAttrMaxSurface1DLayeredWidth, it.maxSurface1DLayered[0], 32768);
  set(cudaDevAttrMaxSurface1DLayeredLayers, it.maxSurface1DLayered[1], 2048);
  set(cudaDevAttrMaxSurface2DLayeredWidth, it.maxSurface2DLayered[0], 32768);
  set(cudaDevAttrMaxSurface2DLayeredHeight, it.maxSurface2DLayered[1], 32768);
  set(cudaDevAttrMaxSurface2DLayeredLayers, it.maxSurface2DLayered[2], 2048);
  set(cudaDevAttrMaxSurfaceCubemapLayeredWidth, it.maxSurfaceCubemapLayered[0], 32768);
  set(cudaDevAttrMaxSurfaceCubemapLayeredLayers, it.maxSurfaceCubemapLayered[1], 2046);
  set(cudaDevAttrMaxTexture2DGatherWidth, it.maxTexture2DGather[0], 32768);
  set(cudaDevAttrMaxTexture2DGatherHeight, it.maxTexture2DGather[1], 32768);
  set(cudaDevAttrMaxTexture3DWidthAlt, it.maxTexture3DAlt[0], 8192);
  set(cudaDevAttrMaxTexture3DHeightAlt, it.maxTexture3DAlt[1], 8192);
  set(cudaDevAttrMaxTexture3DDepthAlt, it.maxTexture3DAlt[2], 32768);
  set(cudaDevAttrMaxTexture1DMipmappedWidth, it.maxTexture1DMipmap, 32768);
  set(cudaDevAttrMaxTexture2DMipmappedWidth, it.maxTexture2DMipmap[0], 32768);
  set(cudaDevAttrMaxTexture2DMipmappedHeight, it.maxTexture2DMipmap[1], 32768);
  set(cudaDevAttrHostRegisterReadOnlySupported, it.hostRegisterReadOnlySupported, 1);
  set(cudaDevAttrNumaId, it.deviceNumaId, -1);
  attributes[cudaDevAttrMaxTexture1DLinearWidth] = 1 << 28;
  attributes[cudaDevAttrGpuOverlap] = 1;
}

}  // namespace

uint64_t memory_bytes_of(const Profile& gpu) { return board_of(gpu).memory_bytes; }

cudaDeviceProp properties_of(const Profile& gpu) { return Description(gpu).it; }

std::optional<int> attribute_of(const Profile& gpu, cudaDeviceAttr attribute) {
  if (attribute < 1 || attribute >= cudaDevAttrMax) return std::nullopt;
  return Description(gpu).attributes[attribute];
}

}  // namespace warploom::runtime
