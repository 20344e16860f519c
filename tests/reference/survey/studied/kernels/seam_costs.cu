// The cost of the cheapest seam from the top to each pixel of the last row; one block to an image.
__global__ void whole_table(const unsigned char* energy, int* table, int w, int h) {
  int x = threadIdx.x, base = blockIdx.x * w * h;
  table[base + x] = energy[base + x];
  for (int y = 1; y < h; y++) {
    __syncthreads();
    int above = base + (y - 1) * w + x, best = table[above];
    if (x > 0 && table[above - 1] < best) best = table[above - 1];
    if (x < w - 1 && table[above + 1] < best) best = table[above + 1];
    table[above + w] = best + energy[above + w];
  }
}

__global__ void two_rows(const unsigned char* energy, int* last, int w, int h) {
  extern __shared__ int rows[];
  int x = threadIdx.x, left = max(x - 1, 0), right = min(x + 1, w - 1);
  const unsigned char* column = energy + blockIdx.x * w * h + x;
  int cost = column[0];
  for (int y = 1; y < h; ++y) {
    int* row = rows + (y & 1) * w;
    int own = column[y * w];
    row[x] = cost;
    __syncthreads();
    cost = own + min(cost, min(row[left], row[right]));
  }
  last[blockIdx.x * w + x] = cost;
}
