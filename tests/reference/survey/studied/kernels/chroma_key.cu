struct Pixel { unsigned char r, g, b, a; };

__global__ void by_cases(const Pixel* actor, const Pixel* scene, Pixel* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int green = actor[i].g - max(actor[i].r, actor[i].b);
  if (green > 64) {
    out[i] = scene[i];
  } else if (green > 0) {
    float t = green / 64.0;
    out[i].r = actor[i].r * (1 - t) + scene[i].r * t;
    out[i].g = actor[i].g * (1 - t) + scene[i].g * t;
    out[i].b = actor[i].b * (1 - t) + scene[i].b * t;
    out[i].a = 255;
  } else {
    out[i] = actor[i];
  }
}

__global__ void fixed_point(const uchar4* __restrict__ actor, const uchar4* __restrict__ scene, uchar4* out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    uchar4 p = actor[i], q = scene[i];
    int t = min(max(p.y - max(p.x, p.z), 0), 64), s = 64 - t;
    out[i] = make_uchar4((p.x * s + q.x * t) >> 6, (p.y * s + q.y * t) >> 6, (p.z * s + q.z * t) >> 6, 255);
  }
}
