// Device memory: plain, pitched and stream-ordered allocations, copies, fills and symbols.
#include "show.h"

__constant__ int weights[4];
__device__ int total = 100;
__device__ int table[8];

__global__ void weigh(int* values) {
  values[threadIdx.x] *= weights[threadIdx.x % 4];
  atomicAdd(&total, values[threadIdx.x]);
}

__global__ void add_row_number(char* image, size_t pitch) {
  reinterpret_cast<int*>(image + blockIdx.x * pitch)[threadIdx.x] += 100 * blockIdx.x;
}

__global__ void follow(int** rows, int* out) { out[threadIdx.x] = rows[threadIdx.x % 2][threadIdx.x]; }

// Every block writes the flag, so blocks on two host threads interfere and the launch is undone and run again.
__global__ void count_up(int* values, int* changed) {
  values[blockIdx.x * blockDim.x + threadIdx.x] += 1;
  if (threadIdx.x == 0) *changed = 1;
}

void plain() {
  int host[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  int *a, *b;
  SHOW(cudaMalloc(&a, sizeof host));
  SHOW(cudaMalloc(&b, sizeof host));
  printf("aligned: %d\n", size_t(a) % 256 == 0 && size_t(b) % 256 == 0);
  SHOW(cudaMemcpy(a, host, sizeof host, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpyToSymbol(weights, host, 3 * sizeof(int), sizeof(int)));
  weigh<<<1, 8>>>(a);
  SHOW(cudaMemset(b, 1, sizeof host));
  SHOW(cudaMemcpy(b + 1, a + 2, 4 * sizeof(int), cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(host, b, sizeof host, cudaMemcpyDefault));
  show_values("b", host, 8);
  SHOW(cudaMemcpyFromSymbol(host, total, sizeof(int)));
  show_values("total", host, 1);

  int* symbol;
  size_t bytes;
  SHOW(cudaGetSymbolAddress((void**)&symbol, table));
  SHOW(cudaGetSymbolSize(&bytes, table));
  int* rows[2] = {a, b};
  int** device_rows;
  SHOW(cudaMallocAsync(&device_rows, sizeof rows, 0));
  SHOW(cudaMemcpyAsync(device_rows, rows, sizeof rows, cudaMemcpyHostToDevice));
  follow<<<1, 8>>>(device_rows, symbol);
  SHOW(cudaFreeAsync(device_rows, 0));
  SHOW(cudaMemcpyFromSymbol(host, table, bytes));
  show_values("table", host, 8);
  SHOW(cudaFree(a));
  SHOW(cudaFree(b));
}

void pitched() {
  int host[3][5] = {{1, 2, 3, 4, 5}, {6, 7, 8, 9, 10}, {11, 12, 13, 14, 15}};
  char* image;
  size_t pitch;
  SHOW(cudaMallocPitch(&image, &pitch, sizeof host[0], 3));
  printf("pitch: %zu\n", pitch);
  SHOW(cudaMemcpy2D(image, pitch, host, sizeof host[0], sizeof host[0], 3, cudaMemcpyHostToDevice));
  SHOW(cudaMemset2D(image + pitch + 4, pitch, 0, 8, 2));
  add_row_number<<<3, 5>>>(image, pitch);
  SHOW(cudaMemcpy2D(host, sizeof host[0], image, pitch, sizeof host[0], 3, cudaMemcpyDeviceToHost));
  show_values("image", host[0], 15);

  cudaPitchedPtr volume;
  SHOW(cudaMalloc3D(&volume, make_cudaExtent(8, 2, 3)));
  SHOW(cudaMemset3D(volume, 0, make_cudaExtent(8, 2, 3)));
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(host, 12, 12, 2);
  copy.dstPtr = volume;
  copy.srcPos = make_cudaPos(4, 0, 0);
  copy.dstPos = make_cudaPos(0, 1, 1);
  copy.extent = make_cudaExtent(8, 1, 2);
  copy.kind = cudaMemcpyHostToDevice;
  SHOW(cudaMemcpy3D(&copy));
  SHOW(cudaMemcpy2D(host, 8, volume.ptr, volume.pitch, 8, 6, cudaMemcpyDeviceToHost));
  show_values("volume", host[0], 12);
  SHOW(cudaFree(image));
  SHOW(cudaFree(volume.ptr));
}

void many() {
  const int n = 1 << 20;
  int *values, *changed, ends[2];
  cudaMalloc(&values, n * sizeof(int));
  cudaMemset(values, 0, n * sizeof(int));
  for (int i = 0; i < 700; ++i) {
    cudaMalloc(&changed, sizeof(int));
    if (i % 300 == 0) count_up<<<n / 256, 256>>>(values, changed);
    cudaFree(changed);
  }
  SHOW(cudaMemcpy2D(ends, sizeof(int), values, (n - 1) * sizeof(int), sizeof(int), 1, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(ends + 1, values + n - 1, sizeof(int), cudaMemcpyDeviceToHost));
  show_values("ends", ends, 2);
  cudaFree(values);
}

int main() {
  plain();
  pitched();
  many();
}
