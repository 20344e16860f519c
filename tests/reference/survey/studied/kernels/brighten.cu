__global__ void by_byte(unsigned char* image, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < 3 * n) image[i] = min(255, image[i] + 40);
}

__global__ void by_pixel(unsigned char* image, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    for (int c = 0; c < 3; ++c) image[3 * i + c] = min(255, image[3 * i + c] + 40);
}
