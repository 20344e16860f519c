// Price and duration of bonds; yields are in basis points.
__global__ void exponentials(const int* periods, const double* coupon, const double* yield, double2* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  double price = 0, weighted = 0, rate = yield[i] * 1e-4;
  for (int t = 1; t <= periods[i]; ++t) {
    double value = (coupon[i] + (t == periods[i] ? 100 : 0)) * exp(-rate * t);
    price += value;
    weighted += t * value;
  }
  out[i] = make_double2(price, weighted / price);
}

__global__ void running(const int* periods, const double* coupon, const double* yield, double2* out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    int last = periods[i];
    double price = 0, weighted = 0, discount = 1, factor = exp(-yield[i] * 1e-4), c = coupon[i];
    for (int t = 1; t <= last; ++t) {
      discount *= factor;
      price += c * discount;
      weighted += t * c * discount;
    }
    price += 100 * discount;
    out[i] = make_double2(price, (weighted + 100 * last * discount) / price);
  }
}
