// cuRAND's host calls. A GPU works normal numbers out with its own fast maths, so few of their digits are shown.
// cases: numbers refused
// Flags: -lcurand
#include <curand.h>

#include "show.h"

#define STATUS(...) printf("%s: %d\n", #__VA_ARGS__, int(__VA_ARGS__))

constexpr size_t kMost = 300'000;
void* memory;
curandGenerator_t g;

template <typename Number>
void show(const char* format, size_t count) {
  cudaDeviceSynchronize();
  for (const size_t at : {size_t{0}, size_t{1}, size_t{2}, count / 2, count - 1}) printf(format, ((Number*)memory)[at]);
  printf("\n");
}

// Each kind starts afresh, and is asked for a few, for many, and for a few again.
void show_each_kind() {
  const auto each = [](auto generate) {
    curandSetPseudoRandomGeneratorSeed(g, 1234);
    curandSetGeneratorOffset(g, 0);
    for (const size_t count : {size_t{10}, kMost, size_t{6}}) generate(count);
  };
  each([](size_t n) { curandGenerate(g, (unsigned*)memory, n), show<unsigned>(" %08x", n); });
  each([](size_t n) { curandGenerateUniform(g, (float*)memory, n), show<float>(" %.7f", n); });
  each([](size_t n) { curandGenerateUniformDouble(g, (double*)memory, n), show<double>(" %.14f", n); });
  each([](size_t n) { curandGenerateNormal(g, (float*)memory, n, 1, 2), show<float>(" %.3f", n); });
  each([](size_t n) { curandGenerateNormalDouble(g, (double*)memory, n, 1, 2), show<double>(" %.9f", n); });
  each([](size_t n) { curandGenerateLogNormal(g, (float*)memory, n, 0, 0.5f), show<float>(" %.3f", n); });
  each([](size_t n) { curandGenerateLogNormalDouble(g, (double*)memory, n, 0, 0.5), show<double>(" %.9f", n); });
}

void numbers() {
  for (const curandRngType_t type : {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_PHILOX4_32_10}) {
    STATUS(curandCreateGenerator(&g, type));
    STATUS(curandGenerate(g, (unsigned*)memory, 5)), show<unsigned>(" %08x", 5);
    show_each_kind();
    STATUS(curandSetGeneratorOffset(g, 5001));
    STATUS(curandGenerate(g, (unsigned*)memory, 7)), show<unsigned>(" %08x", 7);
    STATUS(curandGenerateUniform(g, (float*)memory, 5)), show<float>(" %.7f", 5);
    STATUS(curandGenerateNormal(g, (float*)memory, 6, 0, 1)), show<float>(" %.3f", 6);
    STATUS(curandGenerateUniformDouble(g, (double*)memory, 5)), show<double>(" %.14f", 5);
    STATUS(curandGenerate(g, (unsigned*)memory, 7)), show<unsigned>(" %08x", 7);
    STATUS(curandSetPseudoRandomGeneratorSeed(g, 7));
    STATUS(curandGenerate(g, (unsigned*)memory, 7)), show<unsigned>(" %08x", 7);
    STATUS(curandDestroyGenerator(g));
  }
  float own[4];
  STATUS(curandCreateGeneratorHost(&g, CURAND_RNG_PSEUDO_XORWOW));
  STATUS(curandSetPseudoRandomGeneratorSeed(g, 1234));
  STATUS(curandGenerateUniform(g, own, 4));
  printf("%.7f %.7f\n", own[0], own[3]);
  STATUS(curandDestroyGenerator(g));
}

void refused() {
  STATUS(curandCreateGenerator(&g, curandRngType_t(5)));
  STATUS(curandGenerateUniform(nullptr, (float*)memory, 4));
  STATUS(curandDestroyGenerator(nullptr));
  STATUS(curandCreateGenerator(&g, CURAND_RNG_PSEUDO_DEFAULT));
  STATUS(curandGenerateNormal(g, (float*)memory, 3, 0, 1));
  STATUS(curandGenerateLogNormalDouble(g, (double*)memory, 3, 0, 1));
  STATUS(curandGenerateUniform(g, (float*)memory, 0));
  STATUS(curandSetGeneratorOrdering(g, CURAND_ORDERING_QUASI_DEFAULT));
  STATUS(curandSetGeneratorOrdering(g, CURAND_ORDERING_PSEUDO_DEFAULT));
  STATUS(curandSetQuasiRandomGeneratorDimensions(g, 2));
  STATUS(curandGenerateLongLong(g, (unsigned long long*)memory, 2));
  STATUS(curandSetStream(g, cudaStreamPerThread));
  STATUS(curandGenerateSeeds(g));
  STATUS(curandDestroyGenerator(g));
  STATUS(curandCreateGenerator(&g, CURAND_RNG_PSEUDO_PHILOX4_32_10));
  STATUS(curandGenerateNormal(g, (float*)memory, 3, 0, 1));
  SHOW(cudaDeviceSynchronize());
}

int main(int, char** arguments) {
  cudaMallocManaged(&memory, kMost * sizeof(double));
  if (!strcmp(arguments[1], "numbers")) numbers();
  if (!strcmp(arguments[1], "refused")) refused();
  cudaFree(memory);
}
