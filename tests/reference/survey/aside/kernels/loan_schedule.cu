// The balance of each loan after every monthly payment.
__device__ double payment(double amount, double rate, int months) {
  double growth = 1;
  for (int m = 0; m < months; ++m) growth *= 1 + rate;
  return amount * rate * growth / (growth - 1);
}

__global__ void by_loan(const double* amounts, const int* points, double* balance, int months, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  double left = amounts[i], rate = points[i] / 120000.0, due = payment(left, rate, months);
  for (int m = 0; m < months; ++m) balance[i * months + m] = left = left * (1 + rate) - due;
}

__global__ void by_month(const double* amounts, const int* points, double* balance, int months, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  double left = amounts[i], rate = points[i] / 120000.0, due = payment(left, rate, months);
  for (int m = 0; m < months; ++m) balance[m * n + i] = left = left * (1 + rate) - due;
}
