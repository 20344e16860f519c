#include "app/guess/polynomial.h"

namespace warploom::app {

Term Term::operator*(const Term& other) const {
  Term product{powers, factor * other.factor};
  for (const auto& [name, power] : other.powers) {
    product.powers[name] += power;
    if (product.powers[name] == 0) product.powers.erase(name);
  }
  return product;
}

Term Term::operator/(const Term& other) const {
  Term inverse{other.powers, 1 / other.factor};
  for (auto& entry : inverse.powers) entry.second = -entry.second;
  return *this * inverse;
}

std::optional<Term> Polynomial::term_with(const std::string& unknown) const {
  for (const auto& [powers, factor] : terms_) {
    if (powers.contains(unknown)) return Term{powers, factor};
  }
  return std::nullopt;
}

double Polynomial::constant() const {
  const auto found = terms_.find({});
  return found == terms_.end() ? 0 : found->second;
}

void Polynomial::add(const Term& term) {
  terms_[term.powers] += term.factor;
  if (terms_[term.powers] == 0) terms_.erase(term.powers);
}

Polynomial Polynomial::operator+(const Polynomial& other) const {
  Polynomial sum = *this;
  for (const auto& [powers, factor] : other.terms_) sum.add({powers, factor});
  return sum;
}

Polynomial Polynomial::operator*(const Polynomial& other) const {
  Polynomial product;
  for (const auto& [powers, factor] : terms_) {
    for (const auto& [other_powers, other_factor] : other.terms_)
      product.add(Term{powers, factor} * Term{other_powers, other_factor});
  }
  return product;
}

}  // namespace warploom::app
