__global__ void by_element(const int* label, float* out, int classes) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = label[i / classes] == i % classes;
}

__global__ void by_row(const int* label, float* out, int classes) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int c = 0; c < classes; ++c) out[i * classes + c] = label[i] == c;
}
