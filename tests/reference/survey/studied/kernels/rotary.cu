__global__ void worked_out(float2* x, const float2* table, int pairs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float s, c;
  sincosf(i / pairs % 512 * powf(10000, -float(i % pairs) / pairs), &s, &c);
  float2 v = x[i];
  x[i] = {v.x * c - v.y * s, v.x * s + v.y * c};
}

__global__ void looked_up(float2* x, const float2* table, int pairs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float2 v = x[i], turn = table[i % (512 * pairs)];
  x[i] = {v.x * turn.x - v.y * turn.y, v.x * turn.y + v.y * turn.x};
}
