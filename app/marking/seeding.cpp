#include "app/marking/seeding.h"

#include <algorithm>
#include <random>

#include "app/marking/mistakes.h"
#include "app/scenario/data/exact.h"

namespace warploom::app {
namespace {

using Values = std::vector<double>;

// The standard fixes this engine's numbers, but not those of its distributions, so marks would differ by machine.
class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  uint64_t below(uint64_t end) { return engine_() % end; }
  double factor() { return 0.55 + 0.4 * double(below(1 << 20)) / (1 << 20); }

 private:
  std::mt19937_64 engine_;
};

Values values_in(Element element, std::span<const std::byte> bytes) {
  Values values;
  for (size_t at = 0; at < bytes.size(); at += bytes_of(element)) values.push_back(load_element(element, &bytes[at]));
  return values;
}

bool is_uniform(const Values& values) {
  return std::ranges::adjacent_find(values, std::not_equal_to()) == values.end();
}

// Each shrinks by a factor of its own, or all by the same if they are in order. Whole numbers become sixteenths,
// which still add up exactly in any order.
void vary_floats(Values& values, Dice& dice) {
  const bool is_in_order = !is_uniform(values) && std::ranges::is_sorted(values);
  const bool are_whole = std::ranges::all_of(values, [](double it) { return it == std::trunc(it); });
  const double common = dice.factor();
  for (double& value : values) {
    value *= is_in_order ? common : dice.factor();
    if (are_whole && value != 0) value = std::copysign(std::floor(std::abs(value) * 8) / 8 + 1.0 / 16, value);
  }
}

// They may be keys, counts or indices. Those in order stay so, and others only change places.
void vary_integers(Values& values, Dice& dice) {
  if (is_uniform(values)) {
    for (double& value : values) value += double(dice.below(4));
  } else if (std::ranges::is_sorted(values)) {
    const Values before = values;
    for (size_t i = 1; i < values.size(); ++i)
      values[i] = values[i - 1] + (before[i] - before[i - 1]) * double(1 + dice.below(3));
  } else {
    for (size_t i = values.size() - 1; i > 0; --i) std::swap(values[i], values[dice.below(i + 1)]);
  }
}

// A sum, a maximum or a histogram does not depend on places. Integers that all differ go on doing so, and others are
// drawn anew from among themselves, without the least and the greatest.
void redraw_integers(Values& values, Dice& dice) {
  const bool is_in_order = std::ranges::is_sorted(values);
  Values pool = values;
  std::ranges::sort(pool);
  if (std::ranges::adjacent_find(pool) == pool.end()) {
    const auto step = double(1 + dice.below(3));
    for (double& value : values) value += step;
    return;
  }
  Values inner(std::ranges::upper_bound(pool, pool.front()), pool.end());
  std::erase(inner, pool.back());
  if (!is_uniform(inner)) pool = inner;
  for (double& value : values) value = pool[dice.below(pool.size())];
  if (is_in_order) std::ranges::sort(values);
}

// Empty if the type cannot hold them.
std::vector<std::byte> bytes_for(Element element, const Values& values) {
  std::vector<std::byte> result(values.size() * bytes_of(element));
  for (size_t i = 0; i < values.size(); ++i) {
    if (!store_exactly(element, values[i], &result[i * bytes_of(element)])) return {};
  }
  return result;
}

const Argument* argument_named(const std::vector<Argument>& arguments, const std::string& name) {
  for (const Argument& argument : arguments) {
    if (argument.name == name) return &argument;
    if (const Argument* field = argument_named(argument.fields, name)) return field;
  }
  return nullptr;
}

size_t not_finite_in(const Trial& trial) {
  size_t count = 0;
  for (size_t i = 0; i < trial.buffers().size(); ++i) {
    const Values values = values_in(trial.buffers()[i].element, trial.bytes_of(i));
    count += std::ranges::count_if(values, [](double it) { return !std::isfinite(it); });
  }
  return count;
}

class Seeder {
 public:
  Seeder(const Plan& plan, const Trial& answer, const Rules& rules, uint64_t seed)
      : plan_(plan), answer_(answer), rules_(rules), dice_(seed), not_finite_(not_finite_in(answer)) {}

  SeededInputs seed() {
    for (size_t i = 0; i < answer_.buffers().size(); ++i) try_buffer(i);
    for (size_t i = 0; i < answer_.job().arguments.size(); ++i) try_scalar(i);
    return inputs_;
  }

 private:
  bool is_kept(const std::string& name) const { return std::ranges::count(rules_.kept, name) > 0; }

  std::optional<Trial> run_well(const SeededInputs& inputs) const {
    Trial trial(inputs.applied_to(answer_.job()), answer_.side().code, answer_.gpu(), answer_.options());
    if (!mistakes_in(trial, rules_).empty() || not_finite_in(trial) > not_finite_) return std::nullopt;
    return trial;
  }

  void try_buffer(size_t index) {
    const Buffer& buffer = answer_.buffers()[index];
    const Argument* argument = argument_named(plan_.arguments, buffer.name);
    if (argument == nullptr) argument = argument_named(plan_.variables, buffer.name);
    if (argument == nullptr || is_kept(buffer.name) || argument->prefix_sum || buffer.count == 0) return;
    if (!argument->init && !(argument->value && is_float(buffer.element))) return;
    std::vector<std::byte> before(buffer.bytes());
    buffer.fill(before);
    // One value throughout, which the answer then changes, is where a result starts from. So are zeros.
    const Values values = values_in(buffer.element, before);
    const bool is_input_only = std::ranges::equal(before, answer_.bytes_of(index));
    if (is_uniform(values) && (!is_input_only || values[0] == 0)) return;
    if (try_values(index, values, is_float(buffer.element) ? vary_floats : vary_integers) &&
        (is_float(buffer.element) || has_effect(index, is_input_only)))
      return;
    if (!is_float(buffer.element)) try_values(index, values, redraw_integers);
  }

  bool try_values(size_t index, Values values, void (*vary)(Values&, Dice&)) {
    vary(values, dice_);
    SeededInputs next = inputs_;
    next.buffers[index] =
        std::make_shared<const std::vector<std::byte>>(bytes_for(answer_.buffers()[index].element, values));
    if (next.buffers[index]->empty() || !run_well(next)) return false;
    inputs_ = std::move(next);
    return true;
  }

  // Whether the new contents of this buffer alone change the answer's results.
  bool has_effect(size_t index, bool is_input_only) const {
    const std::optional<Trial> trial = run_well({.buffers = {{index, inputs_.buffers.at(index)}}});
    return !trial || has_other_results(*trial, is_input_only ? std::optional(index) : std::nullopt);
  }

  // An integer may be a size. It is taken for data only if it changes the results, and nothing that is counted.
  void try_scalar(size_t index) {
    const Passed& passed = answer_.job().arguments[index];
    if (!passed.scalar || is_kept(passed.name)) return;
    const auto* before = reinterpret_cast<const std::byte*>(passed.bytes.data());
    const double value = load_element(*passed.scalar, before);
    const bool is_integer = !is_float(*passed.scalar);
    Values changed{is_integer ? value + double(1 + dice_.below(3)) : value};
    if (!is_integer) vary_floats(changed, dice_);
    SeededInputs next = inputs_;
    std::string& bytes = next.scalars[index] = passed.bytes;
    if (!store_exactly(*passed.scalar, changed[0], reinterpret_cast<std::byte*>(bytes.data()))) return;
    const SeededInputs alone{.scalars = {{index, bytes}}};
    if (is_integer && !is_only_data(run_well(alone))) return;
    if (run_well(next)) inputs_ = std::move(next);
  }

  bool is_only_data(const std::optional<Trial>& trial) const {
    return trial && trial->figures() == answer_.figures() && has_other_results(*trial, std::nullopt);
  }

  bool has_other_results(const Trial& trial, std::optional<size_t> but_for) const {
    for (size_t i = 0; i < trial.buffers().size(); ++i) {
      if (i != but_for && !std::ranges::equal(trial.bytes_of(i), answer_.bytes_of(i))) return true;
    }
    return trial.trace().printed != answer_.trace().printed;
  }

  const Plan& plan_;
  const Trial& answer_;
  const Rules& rules_;
  Dice dice_;
  size_t not_finite_;
  SeededInputs inputs_;
};

}  // namespace

Job SeededInputs::applied_to(Job job) const {
  for (const auto& [index, bytes] : buffers)
    job.buffers[index].fill = [bytes](std::span<std::byte> into) { std::ranges::copy(*bytes, into.begin()); };
  for (const auto& [index, bytes] : scalars) job.arguments[index].bytes = bytes;
  return job;
}

std::vector<std::string> SeededInputs::scalars_in_words(const Job& job) const {
  std::vector<std::string> words;
  for (const auto& [index, bytes] : scalars) {
    const Passed& it = job.arguments[index];
    words.push_back(
        fmt::format("{} = {}", it.name, format_element(*it.scalar, reinterpret_cast<const std::byte*>(bytes.data()))));
  }
  return words;
}

SeededInputs seed_inputs(const Plan& plan, const Trial& answer, const Rules& rules, uint64_t seed) {
  return Seeder(plan, answer, rules, seed).seed();
}

}  // namespace warploom::app
