enum { HEALTHY, ILL, IMMUNE };
struct Person { int state, days, age, contacts; };

__device__ float luck(unsigned who) { return (who * 1597334677u >> 8) / 16777216.0f; }

__global__ void people(const Person* today, const int* met, Person* tomorrow, int n, int most) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  tomorrow[i] = today[i];
  if (today[i].state == ILL) {
    tomorrow[i].days++;
    if (tomorrow[i].days > 7) tomorrow[i].state = IMMUNE;
  } else if (today[i].state == HEALTHY) {
    int exposures = 0;
    for (int k = 0; k < today[i].contacts; k++)
      if (today[met[i * most + k]].state == ILL) exposures++;
    if (exposures > 0 && luck(i) > powf(today[i].age > 60 ? 0.7f : 0.85f, exposures)) tomorrow[i].state = ILL;
  }
}

__global__ void columns(const unsigned char* __restrict__ state, const unsigned char* age,
                        const unsigned char* contacts, const int* __restrict__ met, unsigned char* days,
                        unsigned char* next, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int own = state[i], count = own == HEALTHY ? contacts[i] : 0;
  float each = age[i] > 60 ? 0.7f : 0.85f, escape = 1;
  for (int k = 0; k < count; ++k) escape *= state[met[k * n + i]] == ILL ? each : 1;
  if (own == ILL && ++days[i] > 7) own = IMMUNE;
  next[i] = luck(i) > escape ? ILL : own;
}
