template <typename T>
__device__ T below(T d) {
  T k = 1 / (1 + T(0.2316) * fabs(d)),
    c = T(0.3989) * exp(-d * d / 2) * k * (T(0.3194) + k * (T(-0.3566) + k * T(1.7815)));
  return d > 0 ? 1 - c : c;
}
template <typename T>
__global__ void price(const float* x, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  T s = 10 + x[i], years = 1 + i % 3, root = sqrt(years), d = (log(s / 12) + T(0.065) * years) / (T(0.3) * root);
  y[i] = s * below(d) - 12 * exp(T(-0.02) * years) * below(d - T(0.3) * root);
}
