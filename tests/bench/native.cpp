// The benchmark's three jobs as plain C++ loops: the limit for any simulator.
#include <cstdio>
#include <numeric>
#include <string_view>
#include <vector>

namespace {

std::vector<float> filled(size_t count, size_t period) {
  std::vector<float> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = float(i % period);
  return values;
}

std::vector<float> vector_add(size_t n) {
  const std::vector<float> a = filled(n, 7);
  std::vector<float> c = filled(n, 5);
  for (size_t i = 0; i < n; ++i) c[i] += a[i];
  return c;
}

std::vector<float> matmul(size_t n) {
  const std::vector<float> a = filled(n * n, 7);
  const std::vector<float> b = filled(n * n, 5);
  std::vector<float> c(n * n);
  for (size_t row = 0; row < n; ++row) {
    for (size_t k = 0; k < n; ++k) {
      for (size_t column = 0; column < n; ++column) c[row * n + column] += a[row * n + k] * b[k * n + column];
    }
  }
  return c;
}

}  // namespace

int main(int count, char** arguments) {
  const std::string_view job = count > 1 ? arguments[1] : "";
  const std::vector<float> result = job == "vec_add_1m"     ? vector_add(1 << 20)
                                    : job == "matmul_tiled" ? matmul(256)
                                                            : filled(1 << 18, 7);
  std::printf("%g\n", std::accumulate(result.begin(), result.end(), 0.0));
}
