// Each thread compares one word with the query.
__global__ void in_local(const unsigned char* words, const unsigned char* query, int* out, int length) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int row[33];
  for (int k = 0; k <= length; ++k) row[k] = k;
  for (int a = 1; a <= length; ++a) {
    int corner = row[0]++;
    for (int b = 1; b <= length; ++b) {
      int best = min(min(row[b], row[b - 1]) + 1, corner + (words[i * length + a - 1] != query[b - 1]));
      corner = row[b];
      row[b] = best;
    }
  }
  out[i] = row[length];
}

__global__ void in_shared(const unsigned char* words, const unsigned char* query, int* out, int length) {
  __shared__ int rows[33][128];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int t = threadIdx.x;
  for (int k = 0; k <= length; ++k) rows[k][t] = k;
  for (int a = 1; a <= length; ++a) {
    int corner = rows[0][t]++;
    for (int b = 1; b <= length; ++b) {
      int best = min(min(rows[b][t], rows[b - 1][t]) + 1, corner + (words[i * length + a - 1] != query[b - 1]));
      corner = rows[b][t];
      rows[b][t] = best;
    }
  }
  out[i] = rows[length][t];
}
