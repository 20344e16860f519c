#include <opencv2/opencv.hpp>
static cv::Mat picture;
__global__ void mirror(const int* in, int* out, int width, int height) {
  int block = blockIdx.y * gridDim.x + blockIdx.x;
  int i = block * blockDim.x * blockDim.y + threadIdx.y * blockDim.x + threadIdx.x;
  if (i < width * height) out[i / width * width + width - 1 - i % width] = in[i];
}
