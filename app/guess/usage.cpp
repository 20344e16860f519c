#include "app/guess/usage.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/guess/names.h"

namespace warploom::app {
namespace {

using Use = ptx::MemoryUse::Kind;

constexpr double kLeastFixedEnd = 8;  // a smaller number marks a border

Monomial scalars_in(Monomial powers) {
  std::erase_if(powers, [](const auto& it) { return !is_scalar_unknown(it.first); });
  return powers;
}

// The distance that one step of `index` makes, if nothing but scalars and the block's size decide it.
std::optional<Term> span_of(const Polynomial& value, const std::string& index) {
  const std::optional<Term> term = value.term_with(index);
  if (!term) return std::nullopt;
  const Term span = *term / Term{{{index, 1}}};
  const bool is_plain = std::ranges::all_of(
      span.powers, [](const auto& it) { return is_scalar_unknown(it.first) || it.first.starts_with("%ntid"); });
  return is_plain ? std::optional(span) : std::nullopt;
}

class UsageFinder {
 public:
  UsageFinder(const Kernel& kernel, Draft draft) : formulas_(formulas_of(kernel, draft)) {
    for (const Draft::Argument* it : draft.inputs()) {
      it->is_buffer ? void(usage.arrays[it->name]) : void(usage.scalars[it->name]);
      if (it->is_buffer) element_bytes_[it->name] = bytes_of(it->element);
    }
    for (int axis = 0; axis < 3; ++axis) {
      usage.axes[axis].has_threads = kernel.reads_special_register(special_register("tid", axis)) ||
                                     kernel.reads_special_register(special_register("ntid", axis));
      usage.axes[axis].has_blocks = kernel.reads_special_register(special_register("ctaid", axis));
      usage.axes[axis].has_grid_size = kernel.reads_special_register(special_register("nctaid", axis));
    }
    for (const int index : kernel.flow.variables) {
      const ptx::Variable& it = kernel.module->variables[index];
      usage.has_dynamic_shared |= it.space == ptx::Space::shared && it.bytes == 0;
    }
    for (const Formulas::Access& it : formulas_.accesses) note_use(it);
    for (const Formulas::Access& it : formulas_.accesses) note_address(it);
    for (const Formulas::Comparison& it : formulas_.comparisons) note_comparison(it);
    for (int axis = 0; axis < 3; ++axis) find_guards(axis);
  }

  Usage usage;

 private:
  void note_use(const Formulas::Access& access) {
    Usage::Array& array = usage.arrays[access.array];
    (access.kind == Use::load ? array.is_read : access.kind == Use::store ? array.is_stored : array.is_atomic) = true;
    loads_[access.result] = &access;
  }

  void note_address(const Formulas::Access& access) {
    Usage::Array& array = usage.arrays[access.array];
    const Polynomial& offset = access.offset.value;
    for (const std::string& source : access.offset.sources) {
      if (!source.starts_with('*')) continue;
      array.is_steered = true;
      Usage::Array& index = usage.arrays[source.substr(1)];
      index.indexes.insert(access.array);
      index.scatters |= access.kind == Use::store && !array.is_read;
      index.tallies |= access.kind == Use::atomic || (access.kind == Use::store && array.is_read);
    }
    if (access.is_shared) return;
    for (const auto& [powers, factor] : offset.terms()) note_term(powers, array);
    for (int axis = 0; axis < 3; ++axis) {
      const std::optional<Term> thread = span_of(offset, special_register("tid", axis));
      const std::optional<Term> block = span_of(offset, special_register("ctaid", axis));
      if (thread && axis < 2 && thread->powers.empty()) array.steps[axis] = std::abs(thread->factor);
      if (block) note_span(axis, *block, thread, access);
    }
  }

  void note_span(int number, const Term& block, const std::optional<Term>& thread, const Formulas::Access& access) {
    Usage::Axis& axis = usage.axes[number];
    const std::string size = special_register("ntid", number);
    const Monomial scalars = scalars_in(block.powers);
    const bool goes_by_threads = thread && (block.has(size) || (number > 0 && scalars.empty()));
    Term span = block / (goes_by_threads ? *thread : Term{scalars, double(std::max(element_bytes_[access.array], 1))});
    span.factor = std::abs(span.factor);
    const auto length_of = [&](const Term& it) { return it.factor * (it.has(size) ? kWarpSize : 1); };
    if (scalars_in(span.powers).empty() && (!axis.span || length_of(span) > length_of(*axis.span))) axis.span = span;
    if (!axis.array.empty()) return;
    axis.array = access.array;
    axis.counts_rows = !scalars.empty();
  }

  void note_term(const Monomial& powers, Usage::Array& array) {
    const Monomial scalars = scalars_in(powers);
    if (!scalars.empty()) array.pitches.insert(scalars);
    for (const auto& [name, power] : scalars) {
      Usage::Scalar& scalar = usage.scalars[name];
      scalar.is_added |= scalars == powers;
      for (int axis = 0; axis < 3; ++axis) {
        scalar.scales[axis] |= power > 0 && (powers.contains(special_register("tid", axis)) ||
                                             powers.contains(special_register("ctaid", axis)));
      }
    }
  }

  void note_comparison(const Formulas::Comparison& it) {
    const Polynomial difference = it.left.value - it.right.value;
    std::vector<const Formulas::Access*> loads;
    for (const auto& [powers, factor] : difference.terms()) {
      if (powers.size() == 1 && loads_.contains(powers.begin()->first)) loads.push_back(loads_[powers.begin()->first]);
    }
    for (const auto& [one, other] : {std::pair(&it.left, &it.right), {&it.right, &it.left}}) {
      for (const std::string& source : one->sources) {
        if (!is_scalar_unknown(source)) continue;
        usage.scalars[source].is_compared = true;
        if (loads.size() == 1 && other->value.term_with(loads[0]->result))
          usage.scalars[source].meets = loads[0]->array;
      }
    }
    if (loads.size() == 1 && difference.terms().size() == 1 + size_t(difference.constant() != 0)) {
      const double factor = difference.term_with(loads[0]->result)->factor;
      usage.arrays[loads[0]->array].meets.insert(int64_t(std::clamp(-difference.constant() / factor, -1e18, 1e18)));
    }
    if (loads.size() == 2 && loads[0]->array == loads[1]->array) {
      const Polynomial gap = loads[0]->offset.value - loads[1]->offset.value;
      usage.arrays[loads[0]->array].holds_offsets |=
          gap.is_constant() && std::abs(gap.constant()) == element_bytes_[loads[0]->array];
    }
  }

  // `i >= radius` has the same form as `i < n`, so each is weighed.
  int weight_of(const Monomial& end) {
    int weight = 4;
    for (const auto& entry : end) {
      const Usage::Scalar& scalar = usage.scalars[entry.first];
      if (scalar.is_added && !scalar.is_a_pitch()) weight = std::min(weight, sounds_like_a_size(entry.first) ? 3 : 1);
    }
    const bool is_small =
        std::ranges::all_of(end, [](const auto& it) { return small_value_for(it.first).has_value(); });
    return is_small ? 0 : weight;
  }

  // Its weight is 0 if it is no guard.
  std::pair<int, Usage::Guard> as_guard(const Polynomial& difference, const Term& span) {
    Usage::Guard guard{{}, {span.powers, std::abs(span.factor)}};
    int weight = 0;
    for (const auto& [powers, factor] : difference.terms()) {
      if (powers.empty() || scalars_in(powers) != powers || factor * span.factor > 0 || weight_of(powers) == 0)
        continue;
      guard.end.add({powers, std::abs(factor)});
      weight = std::max(weight, weight_of(powers));
    }
    const double fixed_end = -difference.constant() * std::copysign(1, span.factor);
    if (weight > 0 || fixed_end < kLeastFixedEnd || fixed_end > INT32_MAX / 2) return {weight, guard};
    return {2, {Polynomial::number(fixed_end), guard.span}};
  }

  void find_guards(int number) {
    Usage::Axis& axis = usage.axes[number];
    std::array<int, 2> best{};
    for (const Formulas::Comparison& it : formulas_.comparisons) {
      const Polynomial difference = it.left.value - it.right.value;
      const bool is_of_blocks = difference.term_with(special_register("ctaid", number)).has_value();
      const std::optional<Term> span = span_of(difference, special_register(is_of_blocks ? "ctaid" : "tid", number));
      if (!span) continue;
      axis.strides_by_block |= !is_of_blocks && difference.terms().contains({{special_register("ntid", number), 1}});
      const auto [weight, guard] = as_guard(difference, *span);
      std::optional<Usage::Guard>& kept = is_of_blocks ? axis.of_blocks : axis.of_threads;
      const bool is_further = weight == 2 && best[is_of_blocks] == 2 && guard.end.constant() > kept->end.constant();
      if (weight <= best[is_of_blocks] && !is_further) continue;
      best[is_of_blocks] = weight;
      kept = guard;
      for (const auto& [powers, factor] : difference.terms()) {
        if (powers.size() == 1 && is_scalar_unknown(powers.begin()->first) && factor * span->factor > 0)
          usage.scalars[powers.begin()->first].narrows_a_guard |= weight > 2;
      }
    }
    if (!axis.of_blocks) return;
    for (const auto& [powers, factor] : axis.of_blocks->end.terms()) {
      for (const auto& entry : powers) usage.scalars[entry.first].is_an_end = true;
    }
    for (const auto& [name, power] : scalars_in(axis.of_blocks->span.powers))
      usage.scalars[name].is_an_end |= power < 0;
  }

  Formulas formulas_;
  std::map<std::string, const Formulas::Access*> loads_;  // by result
  std::map<std::string, int> element_bytes_;
};

}  // namespace

int Usage::rank() const {
  const auto is_used = [&](int axis) { return axes[axis].has_threads || axes[axis].has_blocks; };
  return is_used(2) ? 3 : is_used(1) ? 2 : 1;
}

Usage usage_of(const Kernel& kernel, Draft draft) { return UsageFinder(kernel, std::move(draft)).usage; }

}  // namespace warploom::app
