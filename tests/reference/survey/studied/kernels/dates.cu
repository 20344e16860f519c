__global__ void by_counting(const int* days, int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int left = days[i], year = 1970;
  for (;; ++year) {
    int length = 365 + (year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
    if (left < length) break;
    left -= length;
  }
  out[i] = year * 1000 + left;
}

__global__ void by_dividing(const int* days, int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int shifted = days[i] + 365;
  int cycle = shifted / 1461, rest = shifted % 1461;
  int year = min(rest / 365, 3);
  out[i] = (1969 + 4 * cycle + year) * 1000 + rest - 365 * year;
}
