// The numbers of cuRAND's host calls. The generators are those of NVIDIA's own header for kernels. What this adds is
// the order in which the library takes numbers from its threads, each of which has a subsequence of its own.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "sim/core/element.h"

namespace warploom::libraries {

struct Distribution {
  enum class Kind : uint8_t { uniform, normal, log_normal };

  Element element = Element::u32;  // or f32 or f64
  Kind kind = Kind::uniform;
  double mean = 0;
  double deviation = 1;
};

class RandomNumbers {
 public:
  enum class Method : uint8_t { xorwow, philox };

  explicit RandomNumbers(Method method);
  RandomNumbers(const RandomNumbers&) = delete;
  RandomNumbers& operator=(const RandomNumbers&) = delete;
  ~RandomNumbers();

  // A new seed keeps the place in the sequence.
  void set_seed(uint64_t seed);
  void set_offset(uint64_t offset);

  // Whether they can only be asked for two at a time.
  bool come_in_pairs(const Distribution& distribution) const;
  void fill(std::span<double> numbers, const Distribution& distribution);

 private:
  struct Threads;

  void fill_by_xorwow(std::span<double> numbers, const Distribution& distribution);
  void fill_by_philox(std::span<double> numbers, const Distribution& distribution);

  Method method_;
  uint64_t seed_ = 0;
  uint64_t offset_ = 0;
  std::unique_ptr<Threads> threads_;  // XORWOW's, once it has begun
};

}  // namespace warploom::libraries
