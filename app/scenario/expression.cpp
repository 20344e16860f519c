// Evaluates an expression for a batch of indices at a time, so that filling a large buffer costs
// little more than the arithmetic.
#include "app/scenario/expression.h"

#include <algorithm>
#include <numeric>

#include "app/scenario/generators/generators.h"
#include "app/scenario/generators/random.h"
#include "app/text/suggestion.h"
#include "sim/core/bytes.h"
#include "sim/core/error.h"
#include "sim/core/give_way.h"

namespace warploom::app {
namespace {

constexpr size_t kBatch = 2048;
constexpr int64_t kLongestPeriod = 1 << 16;

// One of the two is in use.
struct Column {
  std::vector<int64_t> integers;
  std::vector<double> reals;

  bool is_real() const { return !reals.empty(); }
  const std::vector<double>& as_reals() {
    if (!is_real()) reals.assign(integers.begin(), integers.end());
    return reals;
  }
  bool is_true(size_t at) const { return is_real() ? reals[at] != 0 : integers[at] != 0; }
};

template <typename T, typename Function>
Column zip(const std::vector<T>& a, const std::vector<T>& b, Function function) {
  Column result;
  if constexpr (std::is_same_v<decltype(function(T{}, T{})), double>) {
    result.reals.resize(a.size());
    std::ranges::transform(a, b, result.reals.begin(), function);
  } else {
    result.integers.resize(a.size());
    std::ranges::transform(a, b, result.integers.begin(), function);
  }
  return result;
}

const std::map<std::string, double (*)(double)> kFunctions{
    {"sqrt", std::sqrt},   {"sin", std::sin},
    {"cos", std::cos},     {"exp", std::exp},
    {"log", std::log},     {"log2", std::log2},
    {"floor", std::floor}, {"ceil", std::ceil},
    {"round", std::round}, {"double", [](double x) { return x; }}};

class Evaluator {
 public:
  // As in C, the side of a condition that is not taken cannot fail. `Live` says where a value counts.
  using Live = std::vector<bool>;

  Evaluator(const Expression& expression, const Scope& scope, Generated& generated, std::optional<int64_t> first,
            size_t count)
      : expression_(expression), scope_(scope), generated_(generated), first_(first), count_(count) {}

  Column evaluate(const Node& node, const Live& live) {
    if (node.kind == Node::Kind::number) return uniform(node.number);
    if (node.kind == Node::Kind::name) return look_up(node.text);
    if (const Generator* generator = generator_named(node.text);
        generator != nullptr && node.kind == Node::Kind::operation)
      return generate(*generator, node, live);
    Column a = evaluate(node.operands[0], live);
    if (node.kind == Node::Kind::element) return read_array(node.text, a, live);
    if (node.text == "?" || node.text == "&&" || node.text == "||") return choose(node, a, live);
    if (node.operands.size() == 1) return apply(node.text, std::move(a));
    if (node.operands.size() > 2)
      fail({"expression.value_count"_id, {{"name", node.text}, {"count", node.operands.size()}}});
    Column b = evaluate(node.operands[1], live);
    if (node.text == "pow") return zip(a.as_reals(), b.as_reals(), [](double x, double y) { return std::pow(x, y); });
    if (a.is_real() || b.is_real()) return combine(node.text, a.as_reals(), b.as_reals(), live);
    return combine(node.text, a.integers, b.integers, live);
  }

 private:
  [[noreturn]] void fail(const Message& problem, std::optional<size_t> at = std::nullopt) const {
    const std::string& text = expression_.text();
    if (at && first_)
      expression_.place().refuse(
          {"expression.fails_at"_id, {{"text", text}, {"index", *first_ + *at}, {"problem", problem}}});
    expression_.place().refuse({"expression.fails"_id, {{"text", text}, {"problem", problem}}});
  }

  Column uniform(const Number& number) const {
    return number.is_real ? Column{.reals = std::vector(count_, number.real)}
                          : Column{std::vector(count_, number.integer)};
  }

  Column look_up(const std::string& name) const {
    if (name == "i" && first_) {
      Column indices{std::vector<int64_t>(count_)};
      std::iota(indices.integers.begin(), indices.integers.end(), *first_);
      return indices;
    }
    if (const auto value = scope_.names.find(name); value != scope_.names.end()) return uniform(value->second);
    std::vector<std::string> known;
    for (const auto& entry : scope_.names) known.push_back(entry.first);
    fail(sentences({{"expression.no_parameter"_id, {{"name", name}}},
                    name == "i" ? "expression.stray_index"_id : did_you_mean(name, known)}));
  }

  Column read_array(const std::string& name, const Column& indices, const Live& live) const {
    if (!scope_.arrays.contains(name)) fail({"expression.no_buffer"_id, {{"name", name}}});
    if (indices.is_real()) fail("expression.real_index"_id);
    const Scope::Array& array = scope_.arrays.at(name)();
    const size_t size = bytes_of(array.element);
    Column values = uniform(is_float(array.element) ? Number::of_real(0) : Number());
    for (size_t at = 0; at < count_; ++at) {
      if (!live[at]) continue;
      if (uint64_t(indices.integers[at]) >= array.bytes.size() / size)
        fail({"expression.outside"_id, {{"name", name}, {"index", indices.integers[at]}}}, at);
      const std::byte* element = &array.bytes[indices.integers[at] * size];
      if (values.is_real()) values.reals[at] = load_element(array.element, element);
      if (!values.is_real())
        values.integers[at] = size == 8 ? read_as<int64_t>(element) : int64_t(load_element(array.element, element));
    }
    return values;
  }

  Column generate(const Generator& generator, const Node& node, const Live& live) {
    if (node.operands.size() < generator.fewest_values || node.operands.size() > generator.most_values)
      fail({"expression.value_count"_id, {{"name", node.text}, {"count", node.operands.size()}}});
    std::vector<Column> operands;
    for (const Node& operand : node.operands) {
      if (operands.emplace_back(evaluate(operand, live)).is_real())
        fail({"generator.not_whole"_id, {{"name", node.text}}});
    }
    Column result = uniform(Number());
    std::vector<int64_t> values(operands.size());
    for (size_t at = 0; at < count_; ++at) {
      std::ranges::transform(operands, values.begin(), [&](const Column& it) { return it.integers[at]; });
      try {
        if (live[at]) result.integers[at] = generator.make(values, generated_);
      } catch (const InputError& error) {
        fail({"generator.fails"_id, {{"name", node.text}, {"problem", error.message}}}, at);
      }
    }
    return result;
  }

  Column choose(const Node& node, const Column& test, const Live& live) {
    const auto where = [&](bool wanted) {
      Live chosen = live;
      for (size_t at = 0; at < count_; ++at) chosen[at] = live[at] && test.is_true(at) == wanted;
      return chosen;
    };
    Column yes = node.text == "||" ? uniform(Number::of(1)) : evaluate(node.operands[1], where(true));
    Column no = node.text == "&&" ? uniform(Number()) : evaluate(node.operands.back(), where(false));
    const bool is_real = node.text == "?" && (yes.is_real() || no.is_real());
    Column result = uniform(is_real ? Number::of_real(0) : Number());
    for (size_t at = 0; at < count_; ++at) {
      Column& side = test.is_true(at) ? yes : no;
      if (is_real) result.reals[at] = side.as_reals()[at];
      if (!is_real) result.integers[at] = node.text == "?" ? side.integers[at] : side.is_true(at);
    }
    return result;
  }

  Column apply(const std::string& name, Column a) const {
    if (name == "random" && !a.is_real())
      return zip(a.integers, a.integers, [](int64_t x, int64_t) { return random_at(x, 0); });
    if (name == "abs" && !a.is_real())
      return zip(a.integers, a.integers, [](int64_t x, int64_t) { return x < 0 ? -x : x; });
    if (name == "abs") return zip(a.reals, a.reals, [](double x, double) { return std::abs(x); });
    if (name == "int" && !a.is_real()) return a;
    if (name == "int")
      return zip(a.reals, a.reals, [](double x, double) { return std::abs(x) < 0x1p63 ? int64_t(x) : 0; });
    if (!kFunctions.contains(name)) fail({"expression.no_function"_id, {{"name", name}}});
    return zip(a.as_reals(), a.as_reals(), [function = kFunctions.at(name)](double x, double) { return function(x); });
  }

  template <typename T>
  Column combine(std::string_view name, const std::vector<T>& a, const std::vector<T>& b, const Live& live) const {
    if (name == "+") return zip(a, b, std::plus());
    if (name == "-") return zip(a, b, std::minus());
    if (name == "*") return zip(a, b, std::multiplies());
    if (name == "==") return zip(a, b, std::equal_to());
    if (name == "!=") return zip(a, b, std::not_equal_to());
    if (name == "<") return zip(a, b, std::less());
    if (name == "<=") return zip(a, b, std::less_equal());
    if (name == ">") return zip(a, b, std::greater());
    if (name == ">=") return zip(a, b, std::greater_equal());
    if (name == "min") return zip(a, b, [](T x, T y) { return std::min(x, y); });
    if (name == "max") return zip(a, b, [](T x, T y) { return std::max(x, y); });
    return combine_own_kind(name, a, b, live);
  }

  Column combine_own_kind(std::string_view name, const std::vector<double>& a, const std::vector<double>& b,
                          const Live& /*live*/) const {
    if (name == "/") return zip(a, b, std::divides());
    fail({"expression.not_for_decimals"_id, {{"name", name}}});
  }

  Column combine_own_kind(std::string_view name, const std::vector<int64_t>& a, const std::vector<int64_t>& b,
                          const Live& live) const {
    using T = int64_t;
    for (size_t at = 0; (name == "/" || name == "%") && at < count_; ++at) {
      if (b[at] == 0 && live[at]) fail("expression.by_zero"_id, at);
    }
    if (name == "/") return zip(a, b, [](T x, T y) { return y == 0 || y == -1 ? x * y : x / y; });
    if (name == "%") return zip(a, b, [](T x, T y) { return y == 0 || y == -1 ? 0 : x % y; });
    if (name == "&") return zip(a, b, std::bit_and());
    if (name == "|") return zip(a, b, std::bit_or());
    if (name == "^") return zip(a, b, std::bit_xor());
    if (name == "<<") return zip(a, b, [](T x, T y) { return uint64_t(y) < 64 ? x << y : 0; });
    if (name == ">>") return zip(a, b, [](T x, T y) { return x >> std::min<uint64_t>(y, 63); });
    if (name == "random") return zip(a, b, random_at);
    fail({"expression.not_for_integers"_id, {{"name", name}}});
  }

  const Expression& expression_;
  const Scope& scope_;
  Generated& generated_;
  std::optional<int64_t> first_;
  size_t count_;
};

// Most test data is made of `i % k`, and so repeats. Gives 0 if the values are not known to.
int64_t period_of(const Node& node) {
  const auto is_index = [](const Node& it) { return it.kind == Node::Kind::name && it.text == "i"; };
  if (is_index(node)) return 0;
  if (node.text == "%" && is_index(node.operands[0]) && node.operands[1].kind == Node::Kind::number) {
    return std::max<int64_t>(node.operands[1].number.integer, 0);
  }
  int64_t period = 1;
  for (const Node& operand : node.operands) {
    const int64_t part = period_of(operand);
    period = part > kLongestPeriod || period > kLongestPeriod ? 0 : std::lcm(period, part);
  }
  return period;
}

}  // namespace

Number Expression::evaluate(const Scope& scope) const {
  Generated generated;
  const Column value = Evaluator(*this, scope, generated, std::nullopt, 1).evaluate(*root_, {true});
  return value.is_real() ? Number::of_real(value.reals[0]) : Number::of(value.integers[0]);
}

int64_t Expression::evaluate_within(const Scope& scope, const Message& what, int64_t least, int64_t most) const {
  const Number value = evaluate(scope);
  if (!value.whole() || *value.whole() < least || *value.whole() > most) {
    place_.refuse({"expression.out_of_range"_id,
                   {{"what", what}, {"value", value.to_string()}, {"least", least}, {"most", most}}});
  }
  return *value.whole();
}

void Expression::fill(const Scope& scope, Element element, std::span<std::byte> bytes) const {
  const size_t size = bytes_of(element);
  const size_t period = period_of(*root_);
  const size_t worked_out = std::min(bytes.size() / size, period == 0 ? SIZE_MAX : period * (kBatch / period + 1));
  const Evaluator::Live live(kBatch, true);
  Generated generated;
  for (size_t first = 0; first < worked_out; first += kBatch) {
    give_way();
    const Column values =
        Evaluator(*this, scope, generated, int64_t(first), std::min(kBatch, worked_out - first)).evaluate(*root_, live);
    values.is_real() ? store_elements(element, values.reals, &bytes[first * size])
                     : store_elements(element, values.integers, &bytes[first * size]);
  }
  for (size_t at = worked_out * size; at < bytes.size(); at += worked_out * size) {
    std::memcpy(&bytes[at], bytes.data(), std::min(worked_out * size, bytes.size() - at));
  }
}

}  // namespace warploom::app
