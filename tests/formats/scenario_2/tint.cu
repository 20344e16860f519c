#include <spot.cuh>

__constant__ float weights[3];

__global__ void tint(const unsigned char* photo, float* tinted, const Spot* spots, const char* word, const int* made,
                     const int* matrix, const int* graph) {
  const int pixel = threadIdx.y * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int channel = 0; channel < 3; ++channel) sum += weights[channel] * photo[3 * pixel + channel];
  for (int k = 0; k < 2; ++k) sum += spots[k].pixel == pixel ? spots[k].light[1] : 0;
  tinted[pixel] = sum;
}
