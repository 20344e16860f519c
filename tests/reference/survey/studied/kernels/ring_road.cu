// One step of cars on a ring road; a cell holds a car's speed plus one, or 0.
__device__ int dawdle(int speed, unsigned cell) { return speed > 0 && cell * 2891336453u >> 30 == 0; }

__global__ void look_ahead(const int* road, int* next, int* total_speed, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n || road[i] == 0) return;
  int wanted = min(road[i], 5), speed = 0;
  while (speed < wanted && road[(i + speed + 1) % n] == 0) speed++;
  speed -= dawdle(speed, i);
  next[(i + speed) % n] = speed + 1;
  atomicAdd(total_speed, speed);
}

__global__ void by_ballot(const unsigned char* road, unsigned char* next, int* total_speed, int n) {
  int lane = threadIdx.x % 32, sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    int own = road[i], ahead = road[i + 32 < n ? i + 32 : i + 32 - n];
    unsigned long long cars = __ballot_sync(~0u, own) | (unsigned long long)__ballot_sync(~0u, ahead) << 32;
    int speed = min(own, __ffs((unsigned)(cars >> (lane + 1)) | 32) - 1);
    speed -= dawdle(speed, i);
    if (own) next[i + speed < n ? i + speed : i + speed - n] = speed + 1;
    sum += speed;
  }
  sum = __reduce_add_sync(~0u, sum);
  if (lane == 0) atomicAdd(total_speed, sum);
}
