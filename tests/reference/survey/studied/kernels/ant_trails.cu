// Ants sniff left, ahead and right, turn to the strongest scent, step and leave a mark.
struct Ant { float x, y, heading; };

__device__ int cell_at(float x, float y, int side) {
  return ((int)floorf(y) % side + side) % side * side + ((int)floorf(x) % side + side) % side;
}

__device__ float sniff(const Ant& ant, float turn, const float* scent, int side) {
  return scent[cell_at(ant.x + 5 * cosf(ant.heading + turn), ant.y + 5 * sinf(ant.heading + turn), side)];
}

__global__ void by_angles(Ant* ants, const float* scent, int* marks, int n, int side, int steps) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  for (int s = 0; s < steps; s++) {
    float left = sniff(ants[i], 0.5f, scent, side), right = sniff(ants[i], -0.5f, scent, side);
    if (sniff(ants[i], 0, scent, side) < fmaxf(left, right)) {
      if (left > right) ants[i].heading += 0.5f;
      else ants[i].heading -= 0.5f;
    }
    ants[i].x += cosf(ants[i].heading);
    ants[i].y += sinf(ants[i].heading);
    atomicAdd(&marks[cell_at(ants[i].x, ants[i].y, side)], 1);
  }
}

__global__ void by_vectors(Ant* ants, const float* __restrict__ scent, int* marks, int n, int side, int steps) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  Ant a = ants[i];
  auto cell = [&](float dx, float dy) {
    return (__float2int_rd(a.y + dy) & (side - 1)) * side + (__float2int_rd(a.x + dx) & (side - 1));
  };
  float s, c;
  __sincosf(a.heading, &s, &c);
  for (int k = 0; k < steps; ++k) {
    float left = scent[cell(4.388f * c - 2.397f * s, 4.388f * s + 2.397f * c)];
    float right = scent[cell(4.388f * c + 2.397f * s, 4.388f * s - 2.397f * c)];
    a.heading += scent[cell(5 * c, 5 * s)] >= fmaxf(left, right) ? 0 : left > right ? 0.5f : -0.5f;
    __sincosf(a.heading, &s, &c);
    a.x += c, a.y += s;
    atomicAdd(&marks[cell(0, 0)], 1);
  }
  ants[i] = a;
}
