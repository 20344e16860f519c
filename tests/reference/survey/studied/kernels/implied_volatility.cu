// The volatility at which a one-year call on a spot of 100 has the quoted price.
__device__ float call(float strike, float moneyness, float sigma, float& d) {
  d = moneyness / sigma + 0.5f * sigma;
  return 100 * normcdff(d) - strike * normcdff(d - sigma);
}

__global__ void bisection(const float* strike, const float* quote, float* out, int n, int rounds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float moneyness = logf(100 / strike[i]), low = 0.05f, high = 1, d;
  for (int k = 0; k < rounds; ++k) {
    float middle = 0.5f * (low + high);
    if (call(strike[i], moneyness, middle, d) > quote[i]) high = middle;
    else low = middle;
  }
  out[i] = 0.5f * (low + high);
}

__global__ void newton(const float* strike, const float* quote, float* out, int n, int rounds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float moneyness = logf(100 / strike[i]), sigma = 0.3f, d;
  for (int k = 0; k < rounds; ++k) {
    float error = call(strike[i], moneyness, sigma, d) - quote[i];
    if (fabsf(error) < 1e-3f) break;
    sigma = fmaxf(sigma - error / (39.894228f * expf(-0.5f * d * d)), 0.05f);
  }
  out[i] = sigma;
}
