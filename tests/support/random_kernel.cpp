#include "tests/support/random_kernel.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace warploom::test {
namespace {

using U = uint32_t;

struct Operation {
  const char* text;
  U (*run)(U a, U b);
};

// None of them is undefined for any operands.
const std::vector<Operation> kOperations{
    {"{} + {}", [](U a, U b) { return a + b; }},
    {"{} - {}", [](U a, U b) { return a - b; }},
    {"{} * {}", [](U a, U b) { return a * b; }},
    {"{} ^ {}", [](U a, U b) { return a ^ b; }},
    {"{} & ~{}", [](U a, U b) { return a & ~b; }},
    {"{} / ({} % 1000 + 1)", [](U a, U b) { return a / (b % 1000 + 1); }},
    {"int({}) % int({} % 77 + 1)", [](U a, U b) { return U(int(a) % int(b % 77 + 1)); }},
    {"{} << {} % 32", [](U a, U b) { return a << b % 32; }},
    {"int({}) >> {} % 32", [](U a, U b) { return U(int(a) >> b % 32); }},
    {"int({}) < int({})", [](U a, U b) { return U(int(a) < int(b)); }},
    {"max({}, {})", [](U a, U b) { return std::max(a, b); }},
    {"min(int({}), int({}))", [](U a, U b) { return U(std::min(int(a), int(b))); }},
    {"1ULL * {} * {} >> 29", [](U a, U b) { return U(uint64_t{a} * b >> 29); }},
    {"short({}) * (signed char){}", [](U a, U b) { return U(int16_t(a) * int8_t(b)); }},
    {"__popc({}) + __clz({})", [](U a, U b) { return U(std::popcount(a) + std::countl_zero(b)); }},
    {"__float_as_uint(float({}) / float({} | 1))", [](U a, U b) { return std::bit_cast<U>(float(a) / float(b | 1)); }},
    {"sqrt(double({}) * {})", [](U a, U b) { return U(std::sqrt(double(a) * b)); }}};

}  // namespace

RandomKernel::RandomKernel(uint32_t seed) : random_(seed), body_(statements(6, 3, false)) {}

RandomKernel::Piece<U> RandomKernel::value(int depth) {
  const U kind = below(depth > 0 ? 12 : 4);
  if (kind == 0) {
    const U shift = below(32);
    const U number = U(random_()) >> shift;
    return {fmt::format("{}u", number), [=](Variables&) { return number; }};
  }
  if (kind < 4) {
    const U which = below(4);
    return {fmt::format("v[{}]", which), [=](Variables& v) { return v[which]; }};
  }
  const Piece<U> a = value(depth - 1);
  if (below(10) == 0) return {fmt::format("v[{} % 4]", a.text), [=](Variables& v) { return v[a.run(v) % 4]; }};
  const Piece<U> b = value(depth - 1);
  const Operation& operation = kOperations[below(kOperations.size())];
  return {"unsigned(" + fmt::format(fmt::runtime(operation.text), a.text, b.text) + ")",
          [=](Variables& v) { return operation.run(a.run(v), b.run(v)); }};
}

RandomKernel::Piece<RandomKernel::Jump> RandomKernel::loop(int depth) {
  const Piece<U> rounds = value(1);
  const Piece<Jump> body = statements(3, depth - 1, true);
  return {fmt::format("for (unsigned r = {} % 5; r > 0; --r) {{\n{}}}\n", rounds.text, body.text), [=](Variables& v) {
            for (U r = rounds.run(v) % 5; r > 0 && body.run(v) != Jump::out_of_loop;) --r;
            return Jump::none;
          }};
}

RandomKernel::Piece<RandomKernel::Jump> RandomKernel::statement(int depth, bool is_in_loop) {
  const U kind = below(depth > 0 ? 7 : 4);
  if (kind == 6) return loop(depth);
  const Piece<U> x = value(2);
  if (kind == 3 && is_in_loop) {
    const Jump jump = below(2) == 0 ? Jump::out_of_loop : Jump::to_next_round;
    return {fmt::format("if ({} % 3 == 1) {};\n", x.text, jump == Jump::out_of_loop ? "break" : "continue"),
            [=](Variables& v) { return x.run(v) % 3 == 1 ? jump : Jump::none; }};
  }
  if (kind < 4) {
    const U which = below(4);
    return {fmt::format("v[{0}] = 3 * v[{0}] + {1};\n", which, x.text), [=](Variables& v) {
              v[which] = 3 * v[which] + x.run(v);
              return Jump::none;
            }};
  }
  const Piece<Jump> yes = statements(2, depth - 1, is_in_loop);
  const Piece<Jump> no = statements(below(3), depth - 1, is_in_loop);
  return {fmt::format("if ({} & 1) {{\n{}}} else {{\n{}}}\n", x.text, yes.text, no.text),
          [=](Variables& v) { return (x.run(v) % 2 == 1 ? yes : no).run(v); }};
}

RandomKernel::Piece<RandomKernel::Jump> RandomKernel::statements(uint32_t count, int depth, bool is_in_loop) {
  std::string text;
  std::vector<Piece<Jump>> all;
  while (all.size() < count) text += all.emplace_back(statement(depth, is_in_loop)).text;
  return {text, [=](Variables& v) {
            for (const Piece<Jump>& it : all) {
              if (const Jump jump = it.run(v); jump != Jump::none) return jump;
            }
            return Jump::none;
          }};
}

}  // namespace warploom::test
