// Memory that both sides use: managed, pinned, mapped and registered.
#include "show.h"

__managed__ int calls = 5;

struct List {
  int* values;
  int count;
};

__global__ void twice(int* values) {
  values[threadIdx.x] *= 2;
  if (threadIdx.x == 0) ++calls;
}

__global__ void number(List* list) {
  if (threadIdx.x < list->count) list->values[threadIdx.x] = 10 + threadIdx.x;
}

void describe(const char* name, const void* pointer) {
  cudaPointerAttributes it;
  const cudaError_t error = cudaPointerGetAttributes(&it, pointer);
  printf("%s: %s, type %d, device %d, %d %d\n", name, cudaGetErrorName(error), it.type, it.device,
         it.devicePointer == pointer, it.hostPointer == pointer);
}

int main() {
  List* list;
  SHOW(cudaMallocManaged(&list, sizeof(List)));
  SHOW(cudaMallocManaged(&list->values, 4 * sizeof(int)));
  list->count = 4;
  number<<<1, 32>>>(list);
  SHOW(cudaDeviceSynchronize());
  list->values[0] = ++calls;
  const cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0};
  SHOW(cudaMemAdvise(list->values, 4 * sizeof(int), cudaMemAdviseSetPreferredLocation, gpu));
  SHOW(cudaMemPrefetchAsync(list->values, 4 * sizeof(int), gpu, 0));
  twice<<<1, 4>>>(list->values);
  SHOW(cudaStreamSynchronize(0));
  show_values("managed", list->values, 4);

  int *pinned, *mapped;
  SHOW(cudaHostAlloc(&pinned, 4 * sizeof(int), cudaHostAllocMapped));
  SHOW(cudaHostGetDevicePointer(&mapped, pinned, 0));
  SHOW(cudaMemcpy(pinned, list->values, 4 * sizeof(int), cudaMemcpyDeviceToHost));
  twice<<<1, 4>>>(mapped);
  SHOW(cudaDeviceSynchronize());
  show_values("mapped", pinned, 4);

  int* own = (int*)aligned_alloc(4096, 4096);
  memcpy(own, pinned, 4 * sizeof(int));
  describe("own", own);
  SHOW(cudaHostRegister(own, 4096, cudaHostRegisterMapped));
  SHOW(cudaHostGetDevicePointer(&mapped, own, 0));
  twice<<<1, 4>>>(mapped);
  SHOW(cudaDeviceSynchronize());
  show_values("registered", own, 4);
  printf("calls: %d\n", calls);

  int* device;
  SHOW(cudaMalloc(&device, 64));
  describe("device", device + 1);
  describe("managed", list);
  describe("pinned", pinned);
  describe("registered", own);
  SHOW(cudaHostUnregister(own));
  SHOW(cudaFreeHost(pinned));
  SHOW(cudaFree(device));
  SHOW(cudaFree(list->values));
  SHOW(cudaFree(list));
  free(own);
}
