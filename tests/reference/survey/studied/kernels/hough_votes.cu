// Every edge point of a 256 x 256 image votes for the lines through it.
__global__ void per_point(const short2* points, int* votes, int n, int angles) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  for (int a = 0; a < angles; a++) {
    float angle = a * 3.14159265f / angles;
    int distance = (int)(points[i].x * cosf(angle) + points[i].y * sinf(angle) + 384);
    atomicAdd(&votes[a * 768 + distance], 1);
  }
}

__global__ void block_per_angle(const short2* points, int* votes, int n, int angles) {
  __shared__ int own[768];
  for (int k = threadIdx.x; k < 768; k += blockDim.x) own[k] = 0;
  float s, c;
  sincospif((float)blockIdx.y / angles, &s, &c);
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    short2 p = points[i];
    atomicAdd(&own[(int)(p.x * c + p.y * s + 384)], 1);
  }
  __syncthreads();
  for (int k = threadIdx.x; k < 768; k += blockDim.x)
    if (own[k]) atomicAdd(&votes[blockIdx.y * 768 + k], own[k]);
}
