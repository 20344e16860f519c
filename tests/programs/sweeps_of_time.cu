// Series of launches that run the same instructions and take different times. Each series starts only when
// enough of its kernel has been timed for later launches to be estimated.

constexpr int kBlocks = 132, kThreads = 256, kTurns = 16;

enum Kind { sectors, banks, atomics };

__global__ void work(float* data, const int* settings) {
  __shared__ float cells[1024];
  const int kind = settings[0], step = settings[1], i = blockIdx.x * kThreads + threadIdx.x;
  for (int k = threadIdx.x; k < 1024; k += kThreads) cells[k] = k;
  __syncthreads();
  float sum = 0;
#pragma unroll 1
  for (int k = 0; k < kTurns; ++k) {
    if (kind == sectors) sum += __ldcg(data + (i * step + k * 64) % (1 << 20));
    if (kind == banks) sum += ((volatile float*)cells)[(threadIdx.x * step + k) % 1024];
    if (kind == atomics) atomicAdd(data + i / step * step, 1);
  }
  if (sum < 0) data[0] = sum;
}

int main() {
  float* data;
  int* settings;
  cudaMalloc(&data, sizeof(float) << 20), cudaMemset(data, 0, sizeof(float) << 20), cudaMalloc(&settings, 8);
  const auto run = [&](int kind, int step, int blocks) {
    const int values[] = {kind, step};
    cudaMemcpy(settings, values, sizeof values, cudaMemcpyHostToDevice);
    work<<<blocks, kThreads>>>(data, settings);
  };
  for (int blocks = 400; blocks < 460; ++blocks) run(banks, 1, blocks);
  for (const Kind kind : {sectors, banks, atomics}) {
    for (const int step : {1, 32, 1}) run(kind, step, kBlocks);
  }
  cudaDeviceSynchronize();
  cudaFree(data), cudaFree(settings);
}
