// Sums price times discount over the order lines that pass three filters.
struct Line {
  int day, quantity, discount, price, customer;
};

__global__ void row_store(const Line* lines, unsigned long long* total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && lines[i].day < 365 && lines[i].quantity < 20 && lines[i].discount >= 8)
    atomicAdd(total, (unsigned long long)lines[i].price * lines[i].discount);
}

__global__ void column_store(const int* day, const int* quantity, const int* discount, const int* price,
                             unsigned long long* total, int n) {
  __shared__ unsigned long long sums[256];
  unsigned long long sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    if (day[i] < 365 && quantity[i] < 20 && discount[i] >= 8) sum += (unsigned long long)price[i] * discount[i];
  sums[threadIdx.x] = sum;
  __syncthreads();
  for (int half = 128; half > 0; half /= 2) {
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0) atomicAdd(total, sums[0]);
}
