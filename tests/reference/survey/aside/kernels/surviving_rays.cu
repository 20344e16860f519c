// Russian roulette: rays that survive are reweighted and queued for the next bounce.
__global__ void each_atomic(const float4* rays, const float* dice, float4* queue, int* count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float4 ray = rays[i];
  if (dice[i] < ray.w) queue[atomicAdd(count, 1)] = make_float4(ray.x, ray.y, ray.z, fmaxf(ray.w, 100));
}

__global__ void warp_aggregated(const float4* rays, const float* dice, float4* queue, int* count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int lane = threadIdx.x % 32, base = 0;
  float4 ray = i < n ? rays[i] : make_float4(0, 0, 0, 0);
  bool alive = i < n && dice[i] < ray.w;
  unsigned votes = __ballot_sync(~0u, alive);
  if (lane == 0 && votes) base = atomicAdd(count, __popc(votes));
  base = __shfl_sync(~0u, base, 0);
  if (alive) queue[base + __popc(votes & ((1u << lane) - 1))] = make_float4(ray.x, ray.y, ray.z, fmaxf(ray.w, 100));
}
