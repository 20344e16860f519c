// Each particle has a list of its neighbours.
__global__ void list_in_rows(const float4* place, const int* near, float* force, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 own = place[i];
  float sum = 0;
  for (int k = 0; k < 24; ++k) {
    float4 p = place[near[i * 24 + k]];
    float r = 1 / (1 + (p.x - own.x) * (p.x - own.x) + (p.y - own.y) * (p.y - own.y) + (p.z - own.z) * (p.z - own.z));
    sum += r * r * r * (r * r * r - 1);
  }
  force[i] = sum;
}

__global__ void list_in_columns(const float4* place, const int* near, float* force, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 own = place[i];
  float sum = 0;
  for (int k = 0; k < 24; ++k) {
    float4 p = place[near[k * n + i]];
    float r = 1 / (1 + (p.x - own.x) * (p.x - own.x) + (p.y - own.y) * (p.y - own.y) + (p.z - own.z) * (p.z - own.z));
    sum += r * r * r * (r * r * r - 1);
  }
  force[i] = sum;
}
