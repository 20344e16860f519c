#include <iostream>
#include <vector>
#define HD __host__ __device__
#define CHECK(call) do { if ((call) != cudaSuccess) { std::cerr << #call << std::endl; exit(1); } } while (0)
using std::cout;
using namespace std::chrono;

const int kBlock = 128;
const std::string kName = "lab 1";
const dim3 kThreads(kBlock);
int n = 200, *spare;
enum Mode { kCpu, kGpu } mode = kGpu;

class Timer {
 public:
  Timer() : stream_{0} { CHECK(cudaEventCreate(&start_)); }
  ~Timer() { cudaEventDestroy(start_); }

 private:
  cudaStream_t stream_;
  cudaEvent_t start_;
};

namespace lab {
struct Line {
  float slope, offset;
  void print() const { cout << slope << "x + " << offset << '\n'; }
  HD float at(float x) const { return slope * x + offset; }
};
template <typename T = float>
std::vector<T> ones(std::size_t count) { return std::vector<T>(count, 1); }
}  // namespace lab

std::ostream& operator<<(std::ostream& out, const lab::Line& line) { return out << line.slope; }
auto twice = [](int x) { return 2 * x; };

__global__ void axpy(float a, const float* __restrict__ x, float* y, int n) {
  const std::size_t i = blockIdx.x * kBlock + threadIdx.x;
  if (i < n && i < INT_MAX) y[i] = lab::Line{a, y[i]}.at(x[i]);
}

int main(int argc, char** argv) {
  Timer timer;
#ifdef DEBUG
  cout << kName;
#endif
}
