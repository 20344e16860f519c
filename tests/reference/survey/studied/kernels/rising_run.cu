// The length of the longest rising subsequence of each short series.
__global__ void quadratic(const int* series, int* answer, int n, int length) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int ending[32];
  for (int a = 0; a < length; a++) {
    ending[a] = 1;
    for (int b = 0; b < a; b++)
      if (series[i * length + b] < series[i * length + a] && ending[b] + 1 > ending[a]) ending[a] = ending[b] + 1;
    if (ending[a] > answer[i]) answer[i] = ending[a];
  }
}

__global__ void smallest_ends(const int* series, int* answer, int n, int length) {
  __shared__ int ends[32][128];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int count = 0;
  for (int a = 0; a < length; ++a) {
    int v = series[a * n + i], low = 0, high = count;
    while (low < high) {
      int middle = (low + high) / 2;
      if (ends[middle][threadIdx.x] < v) low = middle + 1;
      else high = middle;
    }
    ends[low][threadIdx.x] = v;
    count = max(count, low + 1);
  }
  answer[i] = count;
}

__global__ void lane_per_end(const int* series, int* answer, int n, int length) {
  int i = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (i >= n) return;
  int own = lane < length ? series[i * length + lane] : 0, end = 1 << 30;
  for (int a = 0; a < length; ++a) {
    int v = __shfl_sync(~0u, own, a);
    if (lane == __popc(__ballot_sync(~0u, end < v))) end = v;
  }
  int count = __popc(__ballot_sync(~0u, end < 1 << 30));
  if (lane == 0) answer[i] = count;
}
