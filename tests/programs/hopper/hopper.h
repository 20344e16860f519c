// What the programs of this folder share.
#pragma once

#include <vector>

#include "../show.h"
#include "device.h"

inline std::vector<uint32_t> noise(size_t words, uint32_t seed) {
  std::vector<uint32_t> all(words);
  for (uint32_t& word : all) seed = seed * 1664525 + 1013904223, word = seed ^ seed >> 15;
  return all;
}

inline uint32_t* upload(const std::vector<uint32_t>& words) {
  uint32_t* device;
  cudaMalloc(&device, words.size() * 4);
  cudaMemcpy(device, words.data(), words.size() * 4, cudaMemcpyHostToDevice);
  return device;
}

inline std::vector<uint32_t> download(uint32_t* device, size_t words) {
  std::vector<uint32_t> all(words);
  if (const cudaError_t error = cudaMemcpy(all.data(), device, words * 4, cudaMemcpyDeviceToHost))
    printf("%s\n", cudaGetErrorName(error));
  cudaFree(device);
  return all;
}

// Prints a checksum of a buffer, and frees it.
inline void show_sum(const char* name, uint32_t* device, size_t words) {
  const std::vector<uint32_t> all = download(device, words);
  uint32_t sum = 0;
  for (const uint32_t word : all) sum = (sum ^ sum >> 13) * 31 + word;
  printf("%s: %08x %08x ... %08x, sum %08x\n", name, all[0], all[1], all.back(), sum);
}

// The arguments of cuTensorMapEncodeTiled.
struct Tensor {
  int type = CU_TENSOR_MAP_DATA_TYPE_UINT32;
  unsigned rank = 2;
  cuuint64_t sizes[6] = {40, 20, 1, 1, 1, 1};
  cuuint64_t strides[5] = {160};
  cuuint32_t box[6] = {8, 4, 1, 1, 1, 1};
  int swizzle = 0;
  cuuint32_t steps[6] = {1, 1, 1, 1, 1, 1};
  int fill = 0;
  int interleave = 0;
  int promotion = 0;

  CUresult encode(CUtensorMap* map, void* data) const {
    return cuTensorMapEncodeTiled(map, CUtensorMapDataType(type), rank, data, sizes, strides, box, steps,
                                  CUtensorMapInterleave(interleave), CUtensorMapSwizzle(swizzle),
                                  CUtensorMapL2promotion(promotion), CUtensorMapFloatOOBfill(fill));
  }
  CUtensorMap map_of(void* data) const {
    CUtensorMap map;
    if (const CUresult error = encode(&map, data)) printf("cuTensorMapEncodeTiled: %d\n", error), exit(1);
    return map;
  }
};
