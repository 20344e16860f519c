// A vertex joins the set when no neighbour has a higher random priority.
__global__ void stored(const int* start, const int* other, const unsigned* priority, unsigned char* chosen, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    bool highest = true;
    for (int e = start[i]; e < start[i + 1] && highest; ++e) highest = priority[other[e]] <= priority[i];
    chosen[i] = highest;
  }
}

__device__ unsigned scrambled(unsigned v, unsigned round) {
  v = (v + round) * 0x6b43a9b5u;
  return (v ^ v >> 14) * 0x3c9d52e7u;
}

__global__ void hashed(const int* start, const int* other, unsigned char* chosen, unsigned round, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    unsigned highest = 0;
    for (int e = start[i]; e < start[i + 1]; ++e) highest = max(highest, scrambled(other[e], round));
    chosen[i] = highest <= scrambled(i, round);
  }
}
