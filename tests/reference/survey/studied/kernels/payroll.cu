struct Worker { int grade, hours, rate, children, years, union_member; };
struct Slip { double gross, tax, net; };
__constant__ float band_top[4] = {300, 800, 1600, 1e9f}, band_rate[4] = {0, 0.2f, 0.35f, 0.45f};

__global__ void records(const Worker* staff, Slip* slips, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const Worker& w = staff[i];
  Slip& s = slips[i];
  switch (w.grade) {
    case 0: s.gross = w.hours * w.rate; break;
    case 1: s.gross = w.hours > 40 ? (40 + 1.5 * (w.hours - 40)) * w.rate : w.hours * w.rate; break;
    default: s.gross = 40 * w.rate * (1 + w.years / 50.0);
  }
  double taxable = s.gross - 25 * w.children, below = 0;
  s.tax = 0;
  for (int b = 0; b < 4 && taxable > below; b++) {
    s.tax += (fmin(taxable, (double)band_top[b]) - below) * band_rate[b];
    below = band_top[b];
  }
  s.net = s.gross - s.tax;
  if (w.union_member) s.net -= 7.5;
}

__global__ void columns(const short* __restrict__ staff, float* slips, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int grade = staff[i], hours = staff[n + i];
  float paid = grade > 1 ? 40 + 0.8f * staff[4 * n + i] : hours + 0.5f * grade * max(hours - 40, 0);
  float gross = paid * staff[2 * n + i], taxable = gross - 25 * staff[3 * n + i], tax = 0;
  for (int b = 1; b < 4; ++b) tax += fmaxf(taxable - band_top[b - 1], 0) * (band_rate[b] - band_rate[b - 1]);
  slips[i] = gross, slips[n + i] = tax, slips[2 * n + i] = gross - tax - 7.5f * staff[5 * n + i];
}
