// The number of ways to throw each total with a handful of dice; one block to a handful.
__global__ void table_in_global(const int* faces, long long* ways, int dice) {
  int total = threadIdx.x, width = blockDim.x;
  long long* table = ways + blockIdx.x * (dice + 1) * width;
  table[total] = total == 0;
  for (int d = 1; d <= dice; d++) {
    __syncthreads();
    table[d * width + total] = 0;
    for (int f = 1; f <= faces[blockIdx.x * dice + d - 1]; f++)
      if (total >= f) table[d * width + total] += table[(d - 1) * width + total - f];
  }
}

__global__ void row_in_shared(const int* faces, long long* ways, int dice) {
  extern __shared__ long long row[];
  int total = threadIdx.x;
  long long own = total == 0;
  for (int d = 0; d < dice; ++d) {
    int reach = min(faces[blockIdx.x * dice + d], total);
    row[total] = own;
    __syncthreads();
    own = 0;
    for (int f = 1; f <= reach; ++f) own += row[total - f];
    __syncthreads();
  }
  ways[blockIdx.x * blockDim.x + total] = own;
}
