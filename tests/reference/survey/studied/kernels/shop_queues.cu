// Each thread is a shop whose customers go to the till that is free first, or leave if the wait is too long.
struct Report { int waited, longest, lost; };

__global__ void any_tills(const short2* customers, Report* report, int n, int count, int tills) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int free_at[8], now = 0;
  for (int t = 0; t < tills; t++) free_at[t] = 0;
  for (int k = 0; k < count; k++) {
    now += customers[i * count + k].x;
    int best = 0;
    for (int t = 1; t < tills; t++)
      if (free_at[t] < free_at[best]) best = t;
    int wait = max(free_at[best] - now, 0);
    if (wait > 20) {
      report[i].lost++;
      continue;
    }
    report[i].waited += wait;
    if (wait > report[i].longest) report[i].longest = wait;
    free_at[best] = now + wait + customers[i * count + k].y;
  }
}

__global__ void three_sorted(const short2* __restrict__ customers, Report* report, int n, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int first = 0, second = 0, third = 0, now = 0;
  Report r = {};
  for (int k = 0; k < count; ++k) {
    short2 c = customers[k * n + i];
    now += c.x;
    int wait = max(first - now, 0), done = now + wait + c.y;
    if (wait > 20) {
      ++r.lost;
    } else {
      r.waited += wait, r.longest = max(r.longest, wait);
      first = min(done, second), second = max(second, min(done, third)), third = max(done, third);
    }
  }
  report[i] = r;
}
