// Constant-velocity filter: every track takes a few position readings
struct Track { double position, speed, pp, ps, ss; };

__device__ void update(Track& t, double reading, double dt) {
  t.position += dt * t.speed;
  t.pp += dt * (2 * t.ps + dt * t.ss);
  t.ps += dt * t.ss;
  t.ss += 0.01;
  double spread = t.pp + 4, a = t.pp / spread, b = t.ps / spread, error = reading - t.position;
  t.position += a * error;
  t.speed += b * error;
  t.ss -= b * t.ps;
  t.ps -= a * t.ps;
  t.pp -= a * t.pp;
}

__global__ void in_place(Track* tracks, const double* readings, int n, int steps, double dt) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  for (int s = 0; s < steps; ++s) update(tracks[i], readings[s * n + i], dt);
}

__global__ void by_field(double* fields, const double* __restrict__ readings, int n, int steps, double dt) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  Track t = {fields[i], fields[n + i], fields[2 * n + i], fields[3 * n + i], fields[4 * n + i]};
  for (int s = 0; s < steps; ++s) update(t, readings[s * n + i], dt);
  fields[i] = t.position, fields[n + i] = t.speed;
  fields[2 * n + i] = t.pp, fields[3 * n + i] = t.ps, fields[4 * n + i] = t.ss;
}
