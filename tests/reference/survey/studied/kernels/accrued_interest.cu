// Interest in whole cents over several months, under each loan's day-count rule
struct Loan { long long cents, basis_points, payment, rule; };

__device__ __noinline__ int2 year_fraction(int rule, int month) {
  int days = month == 1 ? 28 : 31 - month % 7 % 2;
  switch (rule) {
    case 0: return make_int2(30, 360);
    case 1: return make_int2(days, 360);
    case 2: return make_int2(days, 365);
    case 3: return make_int2(days - 9, 252);
    default: return make_int2(1, 12);
  }
}

__global__ void calling(const Loan* loans, long long* interest, int n, int months) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  Loan loan = loans[i];
  long long total = 0;
  for (int m = 0; m < months && loan.cents > 0; ++m) {
    int2 part = year_fraction(loan.rule, m % 12);
    long long due = loan.cents * loan.basis_points * part.x / (part.y * 10000LL);
    total += due;
    loan.cents += due - loan.payment;
  }
  interest[i] = total;
}

__global__ void tabled(const Loan* loans, long long* interest, int n, int months) {
  __shared__ double share[5][12];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x < 60) {
    int2 part = year_fraction(threadIdx.x / 12, threadIdx.x % 12);
    share[threadIdx.x / 12][threadIdx.x % 12] = part.x / (part.y * 1e4);
  }
  __syncthreads();
  if (i >= n) return;
  Loan loan = loans[i];
  long long total = 0;
  for (int m = 0; m < months && loan.cents > 0; ++m) {
    long long due = loan.cents * loan.basis_points * share[loan.rule][m % 12];
    total += due;
    loan.cents += due - loan.payment;
  }
  interest[i] = total;
}
