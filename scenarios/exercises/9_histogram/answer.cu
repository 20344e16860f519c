// There are more bins than threads, so
// clearing and adding them are loops too.
__global__ void count(
    const unsigned char* pixels,
    int* counts, int n) {
  __shared__ int own[256];
  int t = threadIdx.x;
  for (int b = t; b < 256; b += 128)
    own[b] = 0;
  __syncthreads();
  int i = blockIdx.x * 128 + t;
  for (; i < n; i += gridDim.x * 128)
    atomicAdd(&own[pixels[i]], 1);
  __syncthreads();
  for (int b = t; b < 256; b += 128)
    atomicAdd(&counts[b], own[b]);
}
