// Keeps a running model of each pixel of a fixed camera and marks the pixels that leave it.
struct Model { float mean, spread; int busy; };

__global__ void records(const unsigned char* video, Model* model, unsigned char* moving, int n, int frames) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  for (int f = 0; f < frames; f++) {
    float d = video[f * n + i] - model[i].mean;
    if (fabsf(d) > 2.5f * sqrtf(model[i].spread)) {
      moving[f * n + i] = 255;
      model[i].busy++;
    } else {
      moving[f * n + i] = 0;
      model[i].mean += 0.05f * d;
      model[i].spread = 0.95f * model[i].spread + 0.05f * d * d;
    }
  }
}

__global__ void planes(const unsigned char* __restrict__ video, float* mean, float* spread, int* busy,
                       unsigned char* __restrict__ moving, int n, int frames) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float m = mean[i], s = spread[i];
  int count = busy[i];
  for (int f = 0; f < frames; ++f) {
    float d = video[f * n + i] - m;
    bool outside = d * d > 6.25f * s;
    float rate = outside ? 0 : 0.05f;
    m += rate * d;
    s += rate * (d * d - s);
    count += outside;
    moving[f * n + i] = outside ? 255 : 0;
  }
  mean[i] = m, spread[i] = s, busy[i] = count;
}
