// Two devices. The codes that it should print are those of NVIDIA's manual, and not of a recording.
#include "show.h"

constexpr int kCount = 1 << 14;
constexpr size_t kBytes = kCount * sizeof(int);

__device__ int launches;
__managed__ int everywhere = 5;

__global__ void fill(int* data, int value) {
  data[blockIdx.x * blockDim.x + threadIdx.x] = value;
  if (blockIdx.x + threadIdx.x == 0) ++launches;
}
__global__ void add_to(int* data) { *data += everywhere; }

int main(int, char** arguments) {
  int* data[2];
  int values[4];
  cudaStream_t streams[2];
  cudaEvent_t events[2];
  everywhere = 100;
  for (int device : {0, 1}) {
    cudaSetDevice(device);
    cudaMalloc(&data[device], kBytes);
    cudaStreamCreate(&streams[device]);
    cudaEventCreate(&events[device]);
  }
  if (!strcmp(arguments[1], "together")) {
    for (int device : {0, 1, 1}) {
      cudaSetDevice(device);
      fill<<<kCount / 64, 64, 0, streams[device]>>>(data[device], 10 + device);
    }
    cudaMemcpyPeer(data[0] + 1, 0, data[1], 1, kBytes / 2);
    cudaDeviceEnablePeerAccess(0, 0);
    add_to<<<1, 1>>>(data[0] + 1);
    cudaMemcpy(values, data[0], 2 * sizeof(int), cudaMemcpyDeviceToHost);
    for (int device : {0, 1}) {
      cudaSetDevice(device);
      cudaMemcpyFromSymbol(&values[2 + device], launches, sizeof(int));
    }
    show_values("values and launches", values, 4);
  } else {
    cudaPointerAttributes where;
    cudaPointerGetAttributes(&where, data[1]);
    cudaGetDeviceCount(&values[0]);
    cudaGetDevice(&values[1]);
    cudaDeviceCanAccessPeer(&values[2], 0, 1);
    values[3] = where.device;
    show_values("facts", values, 4);
    SHOW(cudaSetDevice(2));
    SHOW(cudaEventRecord(events[0], streams[1]));
    SHOW((add_to<<<1, 1, 0, streams[0]>>>(data[1]), cudaGetLastError()));
    SHOW(cudaDeviceEnablePeerAccess(0, 0));
    SHOW(cudaDeviceEnablePeerAccess(0, 0));
    SHOW(cudaDeviceDisablePeerAccess(0));
    add_to<<<1, 1>>>(data[0]);
    SHOW(cudaDeviceSynchronize());
  }
  cudaFree(data[0]);
  cudaFree(data[1]);
}
