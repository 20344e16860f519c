// Conformal conic projection of longitude and latitude, given in thousandths of a degree
template <class T> __global__ void with_powers(const int2* places, T* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const T radians = 1.7453292519943e-5, e = 0.0818191908426, cone = 0.63;
  T longitude = places[i].x * radians, latitude = places[i].y * radians, s = e * sin(latitude);
  T t = tan(T(0.7853981633974) - latitude / 2) / pow((1 - s) / (1 + s), e / 2);
  T radius = T(12.4e6) * pow(t, cone);
  out[2 * i] = radius * sin(cone * longitude);
  out[2 * i + 1] = T(7.7e6) - radius * cos(cone * longitude);
}

__global__ void with_logs(const int2* places, float2* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float radians = 1.7453293e-5f, e = 0.08181919f, cone = 0.63f;
  int2 p = places[i];
  float s = sinf(p.y * radians), radius = 12.4e6f * expf(cone * (e * atanhf(e * s) - atanhf(s))), across, along;
  sincosf(cone * radians * p.x, &across, &along);
  out[i] = make_float2(radius * across, 7.7e6f - radius * along);
}
