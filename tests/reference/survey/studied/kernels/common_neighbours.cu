// For pairs of vertices, how many neighbours they share; each has a sorted list of the same length.
__global__ void merging(const int2* pairs, const int* lists, int* counts, int degree, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const int *a = lists + pairs[i].x * degree, *b = lists + pairs[i].y * degree;
  int p = 0, q = 0, both = 0;
  while (p < degree && q < degree) {
    if (a[p] < b[q]) {
      ++p;
    } else if (a[p] > b[q]) {
      ++q;
    } else {
      ++both, ++p, ++q;
    }
  }
  counts[i] = both;
}

__global__ void lanes_search(const int2* pairs, const int* lists, int* counts, int degree, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int pair = min(i / 8, n - 1), both = 0;
  const int *a = lists + pairs[pair].x * degree, *b = lists + pairs[pair].y * degree;
  for (int p = i % 8; p < degree; p += 8) {
    int wanted = a[p], low = 0, high = degree - 1;
    while (low < high) {
      int middle = (low + high) / 2;
      if (b[middle] < wanted) low = middle + 1;
      else high = middle;
    }
    both += b[low] == wanted;
  }
  for (int step = 4; step > 0; step /= 2) both += __shfl_xor_sync(~0u, both, step);
  if (i % 8 == 0 && i / 8 < n) counts[pair] = both;
}
