template <typename Real>
__global__ void swing(float* angle, int steps) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  Real a = angle[i] / 10, speed = 0;
  for (int k = 0; k < steps; ++k) {
    Real middle = a + speed * Real(0.005);
    speed -= Real(0.01) * (middle - middle * middle * middle / 6 + Real(0.1) * speed);
    a = middle + speed * Real(0.005);
  }
  angle[i] = a;
}
