struct Match { short home, away, home_goals, away_goals; };
struct Team { int won, drawn, lost, goals; };

__global__ void field_by_field(const Match* matches, Team* teams, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  Match m = matches[i];
  atomicAdd(&teams[m.home].goals, m.home_goals);
  atomicAdd(&teams[m.away].goals, m.away_goals);
  if (m.home_goals > m.away_goals) {
    atomicAdd(&teams[m.home].won, 1);
    atomicAdd(&teams[m.away].lost, 1);
  } else if (m.home_goals < m.away_goals) {
    atomicAdd(&teams[m.home].lost, 1);
    atomicAdd(&teams[m.away].won, 1);
  } else {
    atomicAdd(&teams[m.home].drawn, 1);
    atomicAdd(&teams[m.away].drawn, 1);
  }
}

__device__ unsigned long long record_of(int scored, int conceded) {
  int field = scored > conceded ? 0 : scored == conceded ? 16 : 32;
  return 1ull << field | (unsigned long long)scored << 48;
}

__global__ void packed_fields(const short4* matches, unsigned long long* teams, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  short4 m = matches[i];
  atomicAdd(&teams[m.x], record_of(m.z, m.w));
  atomicAdd(&teams[m.y], record_of(m.w, m.z));
}
