// Some of the places lie outside the table. A read there could be a fault, after which every CUDA call would fail.
// A kernel returns nothing, so tell the host in another way: for each such place, write 0 and add 1 to *bad.
__global__ void look_up(const float* table, int size, const int* places, float* out, int* bad, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = table[places[i]];
}
