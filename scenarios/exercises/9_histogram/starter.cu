// Counts the pixels of each brightness,
// from 0 to 255. A block has 128 threads.
//
// The result is right, but every pixel
// costs an atomic in global memory. Give
// each block its own bins.
__global__ void count(
    const unsigned char* pixels,
    int* counts, int n) {
  int i = blockIdx.x * 128 + threadIdx.x;
  for (; i < n; i += gridDim.x * 128)
    atomicAdd(&counts[pixels[i]], 1);
}
