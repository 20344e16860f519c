// Reads the number at the start of each text field, up to the first character that is not a digit.
__device__ long long parse(const char* text, int from, int to) {
  long long value = 0;
  for (int at = from; at < to && text[at] >= '0' && text[at] <= '9'; ++at) value = value * 10 + (text[at] - '0');
  return value;
}

__global__ void direct(const char* text, const int* start, long long* values) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  values[i] = parse(text, start[i], start[i + 1]);
}

__global__ void staged(const char* text, const int* start, long long* values) {
  __shared__ char piece[128 * 16];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int first = start[blockIdx.x * 128], last = start[blockIdx.x * 128 + 128];
  for (int k = threadIdx.x; k < last - first; k += 128) piece[k] = text[first + k];
  __syncthreads();
  values[i] = parse(piece, start[i] - first, start[i + 1] - first);
}
