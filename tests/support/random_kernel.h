// Random C, each piece with a plain one-thread evaluator that owes nothing to the compiler or the simulator.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <random>
#include <string>
#include <vector>

namespace warploom::test {

class RandomKernel {
 public:
  using Variables = std::array<uint32_t, 4>;  // `unsigned v[4]`

  // Statements with branches, loops whose length depends on the data, `break` and `continue`.
  explicit RandomKernel(uint32_t seed);

  const std::string& text() const { return body_.text; }
  void run(Variables& v) const { body_.run(v); }

 private:
  enum class Jump : uint8_t { none, to_next_round, out_of_loop };
  template <typename Result>
  struct Piece {
    std::string text;
    std::function<Result(Variables&)> run;
  };

  uint32_t below(size_t bound) { return random_() % bound; }
  Piece<uint32_t> value(int depth);
  Piece<Jump> statement(int depth, bool is_in_loop);
  Piece<Jump> loop(int depth);
  Piece<Jump> statements(uint32_t count, int depth, bool is_in_loop);

  std::mt19937 random_;
  Piece<Jump> body_;
};

}  // namespace warploom::test
