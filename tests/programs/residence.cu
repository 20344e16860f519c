// The same launch with and without room for its blocks.
__global__ void wait_in_line(const int* next, int* out) {
  __shared__ int cells[2048];
  cells[threadIdx.x] = next[next[next[threadIdx.x]]];
  __syncwarp();
  out[blockIdx.x * 32 + threadIdx.x] = cells[threadIdx.x ^ 1];
}

int main() {
  constexpr int kBlocks = 132 * 16;
  int *next, *out;
  cudaMalloc(&next, 128), cudaMemset(next, 0, 128), cudaMalloc(&out, kBlocks * 128);
  for (const int carveout : {-1, 0}) {
    cudaFuncSetAttribute(wait_in_line, cudaFuncAttributePreferredSharedMemoryCarveout, carveout);
    wait_in_line<<<kBlocks, 32>>>(next, out);
  }
  cudaDeviceSynchronize();
  cudaFree(next), cudaFree(out);
}
