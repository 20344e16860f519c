#define BINS 7
__global__ void histogram(char* data, unsigned length, unsigned* histo) {
  __shared__ unsigned own[BINS];
  for (unsigned bin = threadIdx.x; bin < BINS; bin += blockDim.x) own[bin] = 0;
  __syncthreads();
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < length; i += blockDim.x * gridDim.x) {
    int position = data[i] - 'a';
    if (position >= 0 && position < 26) atomicAdd(&own[position / 4], 1);
  }
  __syncthreads();
  for (unsigned bin = threadIdx.x; bin < BINS; bin += blockDim.x) atomicAdd(&histo[bin], own[bin]);
}
