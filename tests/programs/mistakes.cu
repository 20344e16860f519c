// The host's mistakes, one to a function. A comment marks the line of each finding, with its kind.
#include "show.h"

const int n = 256;
const size_t bytes = n * sizeof(float);
float host[n];
float* device;

__global__ void fill(float* out) { out[threadIdx.x] = threadIdx.x; }
__global__ void copy(float* out, const float* in) { out[threadIdx.x] = in[threadIdx.x]; }
__global__ void greet() { printf("hello\n"); }

void host_pointer() {
  fill<<<1, n>>>(host);  // host_pointer
  SHOW(cudaDeviceSynchronize());
}

void device_pointer() {
  fill<<<1, n>>>(device);
  printf("%f\n", device[3]);  // device_pointer
}

void copy_too_large() {
  SHOW(cudaMemcpy(device, host, 2 * bytes, cudaMemcpyHostToDevice));  // copy_size
}

void copy_past_the_host() {
  float* small = (float*)malloc(n);
  SHOW(cudaMemcpy(device, small, bytes, cudaMemcpyHostToDevice));  // copy_size
}

void copy_too_little_in() {
  float* out;
  cudaMalloc(&out, bytes);
  cudaMemcpy(device, host, n, cudaMemcpyHostToDevice);
  copy<<<1, n>>>(out, device);  // unwritten_input
  cudaFree(out);
}

void copy_too_little_out() {
  fill<<<1, n>>>(device);
  cudaMemcpy(host, device, n, cudaMemcpyDeviceToHost);  // copy_size
}

void grid_too_small() {
  fill<<<1, n / 2>>>(device);
  cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost);  // unwritten_output
}

void copy_direction() {
  SHOW(cudaMemcpy(host, device, bytes, cudaMemcpyHostToDevice));  // copy_direction
}

void unchecked_launch() {
  fill<<<1, 2048>>>(device);  // unchecked_launch
  SHOW(cudaDeviceSynchronize());
}

void managed_too_soon() {
  float* managed;
  cudaMallocManaged(&managed, bytes);
  fill<<<1, n>>>(managed);
  host[0] = managed[5];  // unsynchronized
  cudaFree(managed);
}

void pinned_too_soon() {
  float* pinned;
  cudaMallocHost(&pinned, bytes);
  fill<<<1, n>>>(device);
  cudaMemcpyAsync(pinned, device, bytes, cudaMemcpyDeviceToHost);
  host[0] = pinned[5];  // unsynchronized
  cudaFreeHost(pinned);
}

// The wait is for another stream. What the kernel does not write may be read all the while.
void wrong_stream() {
  float* managed;
  cudaStream_t first, second;
  cudaMallocManaged(&managed, 16 * bytes);
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  fill<<<1, n, 0, first>>>(managed);
  cudaStreamSynchronize(second);
  host[0] = managed[15 * n];
  managed[0] = 1;  // unsynchronized
  cudaFree(managed);
}

void launch_after_free() {
  float* gone;
  cudaMalloc(&gone, bytes);
  cudaFree(gone);
  fill<<<1, n>>>(gone);  // use_after_free
}

void read_after_free() {
  float* managed;
  cudaMallocManaged(&managed, bytes);
  cudaFree(managed);
  host[0] = managed[0];  // use_after_free
}

void leak() {
  float* forgotten;
  for (int i = 0; i < 3; ++i) cudaMalloc(&forgotten, bytes);  // leak
}

void lost_output() {
  cudaFree(device);
  greet<<<1, 1>>>();  // lost_output
  exit(0);
}

void crash() {
  *(volatile int*)16 = 1;  // crash
}

#define CASE(name) \
  if (strcmp(arguments[1], #name) == 0) name()

int main(int, char** arguments) {
  cudaMalloc(&device, bytes);
  CASE(host_pointer); CASE(device_pointer); CASE(copy_too_large); CASE(copy_past_the_host); CASE(copy_too_little_in);
  CASE(copy_too_little_out); CASE(copy_direction); CASE(unchecked_launch); CASE(managed_too_soon); CASE(pinned_too_soon);
  CASE(launch_after_free); CASE(read_after_free); CASE(leak); CASE(lost_output); CASE(crash); CASE(grid_too_small);
  CASE(wrong_stream);
  cudaFree(device);
}
