#include "app/libraries/random_numbers.h"

#include <cuda_runtime.h>

#include <array>
#include <cmath>

#define QUALIFIERS static inline  // so that the header's functions are the host's
#include <curand_kernel.h>

namespace warploom::libraries {
namespace {

using Kind = Distribution::Kind;

constexpr uint64_t kXorwowThreads = 4096;
constexpr uint64_t kPhiloxThreads = 65536;
constexpr uint64_t kPhiloxRun = 4;  // numbers that one thread gives in a row

template <typename Real>
double spread(Real normal, const Distribution& it) {
  const Real number = std::fma(Real(it.deviation), normal, Real(it.mean));
  return it.kind == Kind::log_normal ? std::exp(number) : number;
}

// One uniform number, or two normal ones.
template <typename State>
std::array<double, 2> draw(State& state, const Distribution& it) {
  if (it.element == Element::u32) return {double(curand(&state))};
  if (it.kind == Kind::uniform) {
    const unsigned first = curand(&state);
    return {it.element == Element::f32 ? _curand_uniform(first) : _curand_uniform_double_hq(first, curand(&state))};
  }
  const auto both = [&](const auto& pair) { return std::array{spread(pair.x, it), spread(pair.y, it)}; };
  return it.element == Element::f32 ? both(curand_normal2(&state)) : both(curand_normal2_double(&state));
}

}  // namespace

struct RandomNumbers::Threads {
  Threads(uint64_t seed, uint64_t offset) {
    curandStateXORWOW next;
    curand_init(seed, 0, 0, &next);
    for (uint64_t thread = 0; thread < kXorwowThreads; ++thread) {
      states[thread] = next;
      skipahead(offset / kXorwowThreads + uint64_t(thread < offset % kXorwowThreads), &states[thread]);
      skipahead_sequence(1, &next);
    }
  }

  std::array<curandStateXORWOW, kXorwowThreads> states{};
};

RandomNumbers::RandomNumbers(Method method) : method_(method) {}
RandomNumbers::~RandomNumbers() = default;

void RandomNumbers::set_seed(uint64_t seed) {
  seed_ = seed;
  threads_.reset();
}

void RandomNumbers::set_offset(uint64_t offset) {
  offset_ = offset;
  threads_.reset();
}

bool RandomNumbers::come_in_pairs(const Distribution& distribution) const {
  return method_ == Method::xorwow && distribution.kind != Kind::uniform;
}

// The threads take turns, and each goes on from where it was.
void RandomNumbers::fill_by_xorwow(std::span<double> numbers, const Distribution& distribution) {
  if (!threads_) threads_ = std::make_unique<Threads>(seed_, offset_);
  const size_t each = come_in_pairs(distribution) ? 2 : 1;
  for (size_t at = 0; at + each <= numbers.size(); at += each)
    std::copy_n(draw(threads_->states[offset_++ % kXorwowThreads], distribution).begin(), each, &numbers[at]);
}

// Philox can jump to any number, so nothing but the offset is kept.
void RandomNumbers::fill_by_philox(std::span<double> numbers, const Distribution& distribution) {
  const uint64_t words = distribution.element == Element::f64 ? 2 : 1;
  for (double& number : numbers) {
    const uint64_t run = offset_ / kPhiloxRun;
    const uint64_t in_pair = distribution.kind == Kind::uniform ? 0 : offset_ % 2;
    const uint64_t in_thread = run / kPhiloxThreads * kPhiloxRun + offset_ % kPhiloxRun - in_pair;
    curandStatePhilox4_32_10 state;
    curand_init(seed_, run % kPhiloxThreads, in_thread * words, &state);
    number = draw(state, distribution)[in_pair];
    ++offset_;
  }
}

void RandomNumbers::fill(std::span<double> numbers, const Distribution& distribution) {
  method_ == Method::xorwow ? fill_by_xorwow(numbers, distribution) : fill_by_philox(numbers, distribution);
}

}  // namespace warploom::libraries
