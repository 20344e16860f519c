// The magnetic field of short current elements at probe points.
__device__ void add_field(float3& b, float4 probe, float4 place, float4 current) {
  float x = probe.x - place.x, y = probe.y - place.y, z = probe.z - place.z;
  float r = rsqrtf(x * x + y * y + z * z + 0.01f), weight = r * r * r;
  b.x += weight * (current.y * z - current.z * y);
  b.y += weight * (current.z * x - current.x * z);
  b.z += weight * (current.x * y - current.y * x);
}

__global__ void direct(const float4* probes, const float4* wire, float3* field, int pieces) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 probe = probes[i];
  float3 b = {0, 0, 0};
  for (int k = 0; k < pieces; ++k) add_field(b, probe, wire[2 * k], wire[2 * k + 1]);
  field[i] = b;
}

__global__ void two_probes(const float4* probes, const float4* wire, float3* field, int pieces) {
  extern __shared__ float4 staged[];
  for (int k = threadIdx.x; k < 2 * pieces; k += blockDim.x) staged[k] = wire[k];
  __syncthreads();
  int i = 2 * blockIdx.x * blockDim.x + threadIdx.x, j = i + blockDim.x;
  float4 first = probes[i], second = probes[j];
  float3 b = {0, 0, 0}, c = {0, 0, 0};
  for (int k = 0; k < pieces; ++k) {
    add_field(b, first, staged[2 * k], staged[2 * k + 1]);
    add_field(c, second, staged[2 * k], staged[2 * k + 1]);
  }
  field[i] = b;
  field[j] = c;
}
