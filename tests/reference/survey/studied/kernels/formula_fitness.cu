// Runs short postfix formulas on every sample; operations 0 and 1 push, 2 to 5 combine, 6 and 7 change the top
__device__ float combine(int op, float a, float b) {
  switch (op) {
    case 2: return a + b;
    case 3: return a - b;
    case 4: return a * b;
    default: return a / (1 + fabsf(b));
  }
}

__global__ void stack_array(const unsigned char* code, const float2* samples, float* out, int length, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float2 s = samples[i];
  float stack[16];
  int size = 0;
  for (int at = 0; at < length; ++at) {
    int op = code[blockIdx.y * length + at];
    switch (op) {
      case 0: stack[size++] = s.x; break;
      case 1: stack[size++] = s.y; break;
      case 6: stack[size - 1] = cosf(stack[size - 1]); break;
      case 7: stack[size - 1] = sqrtf(fabsf(stack[size - 1])); break;
      default: --size, stack[size - 1] = combine(op, stack[size - 1], stack[size]);
    }
  }
  out[blockIdx.y * n + i] = stack[size - 1];
}

__global__ void top_in_register(const unsigned char* code, const float2* samples, float* out, int length, int n) {
  __shared__ float stack[16][128];
  __shared__ unsigned char ops[128];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x < length) ops[threadIdx.x] = code[blockIdx.y * length + threadIdx.x];
  float2 s = samples[i];
  __syncthreads();
  float top = 0;
  for (int at = 0, size = 0; at < length; ++at) {
    switch (ops[at]) {
      case 0: stack[size++][threadIdx.x] = top, top = s.x; break;
      case 1: stack[size++][threadIdx.x] = top, top = s.y; break;
      case 6: top = __cosf(top); break;
      case 7: top = sqrtf(fabsf(top)); break;
      default: top = combine(ops[at], stack[--size][threadIdx.x], top);
    }
  }
  out[blockIdx.y * n + i] = top;
}
