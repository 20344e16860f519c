// Arithmetic on unknowns, in which an index can be read as `blockIdx.x * blockDim.x + threadIdx.x - radius`.
#pragma once

#include <map>
#include <optional>
#include <string>

namespace warploom::app {

// The power of each unknown in a product. It is negative for a divisor, and never 0.
using Monomial = std::map<std::string, int>;

struct Term {
  Monomial powers;
  double factor = 1;

  bool has(const std::string& unknown) const { return powers.contains(unknown); }
  Term operator*(const Term& other) const;
  Term operator/(const Term& other) const;
};

class Polynomial {
 public:
  Polynomial() = default;
  explicit Polynomial(const Term& term) { add(term); }
  static Polynomial number(double value) { return Polynomial(Term{{}, value}); }
  static Polynomial unknown(const std::string& name) { return Polynomial(Term{{{name, 1}}}); }

  const std::map<Monomial, double>& terms() const { return terms_; }
  // The first in which the unknown takes part.
  std::optional<Term> term_with(const std::string& unknown) const;
  double constant() const;
  bool is_constant() const { return terms_.empty() || (terms_.size() == 1 && constant() != 0); }

  void add(const Term& term);
  Polynomial operator+(const Polynomial& other) const;
  Polynomial operator-(const Polynomial& other) const { return *this + other * number(-1); }
  Polynomial operator*(const Polynomial& other) const;

 private:
  std::map<Monomial, double> terms_;
};

}  // namespace warploom::app
