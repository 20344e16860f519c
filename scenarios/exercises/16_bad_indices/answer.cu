__global__ void look_up(const float* table, int size, const int* places, float* out, int* bad, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int place = places[i];
  bool is_inside = place >= 0 && place < size;
  out[i] = is_inside ? table[place] : 0;
  if (!is_inside) atomicAdd(bad, 1);
}
