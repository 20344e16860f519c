// Draws a point cloud: each pixel keeps the depth and the colour of its nearest point.
__device__ void draw(float x, float y, float z, unsigned colour, unsigned long long* screen, int side) {
  float depth = z + 900;
  int column = side * (0.5f + 0.7f * x / depth), row = side * (0.5f + 0.7f * y / depth);
  if (column < 0 || column >= side || row < 0 || row >= side) return;
  atomicMin(&screen[row * side + column], (unsigned long long)__float_as_uint(depth) << 32 | colour);
}

struct Point {
  float x, y, z;
  unsigned colour;
};

__global__ void fields(const Point* points, unsigned long long* screen, int side, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) draw(points[i].x, points[i].y, points[i].z, points[i].colour, screen, side);
}

__global__ void vectors(const float4* __restrict__ points, unsigned long long* screen, int side, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    float4 p = points[i];
    draw(p.x, p.y, p.z, __float_as_uint(p.w), screen, side);
  }
}
