#include "app/guess/sizes.h"

#include <algorithm>

#include "app/guess/constants.h"
#include "app/guess/contents.h"
#include "app/guess/names.h"
#include "app/guess/size_formula.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr int64_t kLargestSmallValue = 8;
constexpr size_t kMostConstantsVaried = 10;

struct Measurement {
  Draft draft;
  Tried tried;
};

// A small number, such as a mask's width, stays odd or even.
std::vector<int64_t> variations_of(const Draft& draft, const std::string& name, int64_t value) {
  if (mentions_name(draft.block, name)) return {value / 2};
  return value <= kLargestSmallValue ? std::vector{value + 2} : std::vector{2 * value, value / 2};
}

std::vector<Measurement> measure_variations(const Proposal& proposal, const Tried& tried, Tryout& tryout) {
  std::vector<Measurement> all{{proposal.draft, tried}};
  for (const Draft::Constant& constant : proposal.draft.constants) {
    const std::optional<int64_t> value = value_in(proposal.draft, constant.name);
    if (constant.is_macro || constant.slider.empty() || !value || all.size() > kMostConstantsVaried) continue;
    for (const int64_t other : variations_of(proposal.draft, constant.name, *value)) {
      Proposal varied = proposal;
      constant_named(varied.draft, constant.name)->value = std::to_string(other);
      const Tried result = tryout.run(varied);
      if (result.reaches.empty()) continue;
      all.push_back({varied.draft, result});
      break;
    }
  }
  return all;
}

// Bytes that serve as indices may have any value, whichever the made-up input happens to have.
void allow_for_any_bytes(Proposal proposal, const Usage& usage, Tryout& tryout, std::vector<Measurement>& all) {
  bool has_any = false;
  for (Draft::Argument* it : proposal.draft.inputs()) {
    if (!it->is_buffer || !it->guesses_init || unit_of(*it) != 1 || usage.arrays.at(it->name).indexes.empty()) continue;
    it->init = it->element == Element::u8 ? "255 - i % 256" : "127 - i % 128";
    has_any = true;
  }
  const Tried tried = has_any ? tryout.run(proposal) : Tried();
  if (tried.errors > all.front().tried.errors) return;
  for (const auto& [name, reach] : tried.reaches) {
    for (Measurement& it : all) {
      if (usage.arrays.at(name).is_steered)
        it.tried.reaches[name].end = std::max(it.tried.reaches[name].end, reach.end);
    }
  }
}

class Sizer {
 public:
  Sizer(const std::vector<Measurement>& all, const Usage& usage) : all_(all), usage_(usage), draft_(all.front().draft) {
    std::vector<std::string> names;
    std::ranges::transform(draft_.constants, std::back_inserter(names), &Draft::Constant::name);
    for (const Draft::Argument* it : draft_.inputs()) {
      if (it->is_buffer || is_float(it->element)) continue;
      scalars_.emplace(it->size, it->name);
      if (std::ranges::count(names, it->size) == 0 &&
          (it->size.find(' ') == std::string::npos || it->size.starts_with("max(")))
        names.push_back(it->size);
    }
    for (const std::string& name : names) add_factors_of(name, names);
    for (const std::string& size : parts_of_list(draft_.grid)) add_factor(size, 1.6);
    for (const std::string& size : parts_of_list(draft_.block)) add_factor(size, 1.2);
  }

  Draft sized(const std::set<std::string>& open) {
    for (Draft::Argument* it : draft_.inputs()) {
      if (!it->is_buffer) continue;
      const Usage::Array& use = usage_.arrays.at(it->name);
      if (all_.front().tried.reaches.contains(it->name) && open.contains(it->name)) size(*it, use);
      paint_if_pixels(*it, use);
    }
    if (draft_.guessed.contains("shared_bytes")) {
      const auto bytes = measured([](const Tried& it) { return round_up(it.dynamic_shared_bytes, 4); });
      draft_.shared_bytes = bytes.front() == 0 ? "" : formula_for_size(bytes, factors_, false).text();
    }
    return draft_;
  }

 private:
  void add_factor(const std::string& text, double cost) {
    SizeFactor factor{text, {}, cost};
    for (const Measurement& it : all_) factor.values.push_back(value_in(it.draft, text).value_or(0));
    const bool varies = std::ranges::count(factor.values, factor.values.front()) < std::ssize(all_);
    if (!varies && all_.size() > 1) factor.cost += 0.5;
    if (std::ranges::count(factors_, text, &SizeFactor::text) == 0) factors_.push_back(std::move(factor));
  }

  bool is_small(const std::string& name) const { return value_in(draft_, name).value_or(0) <= kLargestSmallValue; }

  // A size alone, with a border, with room for a mask or without it, and added to another.
  void add_factors_of(const std::string& name, const std::vector<std::string>& names) {
    add_factor(name, mentions_name(draft_.block, name) ? 1.2 : 1);
    if (value_in({}, name)) return;
    if (is_small(name)) return add_factor(fmt::format("2 * {} + 1", name), 1.5);
    for (const char* border : {" + 1", " + 2", " - 1", " - 2", " / 2"}) add_factor(name + border, 2);
    for (const std::string& other : names) {
      if (other == name || value_in({}, other)) continue;
      if (is_small(other)) {
        for (const char* form : {"{} + 2 * {}", "{} - 2 * {}", "{} + {} - 1", "{} - {} + 1", "{} + {}", "{} / {}"})
          add_factor(fmt::format(fmt::runtime(form), name, other), 2.2);
      } else if (name < other) {
        add_factor(fmt::format("{} + {}", name, other), 2);
      }
    }
  }

  template <typename Measure>
  std::vector<int64_t> measured(Measure measure) const {
    std::vector<int64_t> values;
    std::ranges::transform(all_, std::back_inserter(values), measure, &Measurement::tried);
    return values;
  }

  // The size that varies fastest multiplies the most indices.
  int64_t pace_of(const std::string& factor, const Usage::Array& use) const {
    int64_t pace = 0;
    for (const auto& [text, scalar] : scalars_) {
      if (!mentions_name(factor, text)) continue;
      pace = std::max<int64_t>(
          pace, std::ranges::count_if(use.pitches, [&](const Monomial& it) { return it.contains(scalar); }));
    }
    return 2 * pace + int64_t(has_one_of(factor, "width col column nx w"));
  }

  // Empty if it is not clear.
  std::vector<std::string> shape_of(const SizeFormula& formula, const Usage::Array& use, int64_t unit) const {
    std::vector<std::string> shape = formula.factors;
    if (formula.plus > 0 || formula.over > 1) return {};
    if (shape.empty() && use.steps[0] > 0 && use.steps[1] > 0) {
      const int64_t columns = std::llround(std::max(use.steps[0], use.steps[1])) / unit;
      if (columns > 1 && formula.times > columns)
        return {std::to_string(divide_up(formula.times, columns)), std::to_string(columns)};
    }
    const auto is_of_the_launch = [&](const std::string& it) {
      return mentions_name(it, "block") || it.find('/') != std::string::npos;
    };
    if (use.is_steered || std::ranges::any_of(shape, is_of_the_launch)) return {};
    std::ranges::stable_sort(shape, {}, [&](const std::string& it) { return pace_of(it, use); });
    for (size_t i = 1; i < shape.size(); ++i) {
      if (shape[i] != shape[i - 1] && pace_of(shape[i], use) == pace_of(shape[i - 1], use)) return {};
    }
    if (formula.times > 1 && shape.size() == 2 && std::llround(use.steps[0]) == formula.times * unit) {
      shape.push_back(std::to_string(formula.times));
    } else if (formula.times > 1) {
      return {};
    }
    return shape.size() == 2 || shape.size() == 3 ? shape : std::vector<std::string>();
  }

  void size(Draft::Argument& buffer, const Usage::Array& use) const {
    const int64_t unit = unit_of(buffer);
    const auto reach_in = [&](const Tried& it) {
      return it.reaches.contains(buffer.name) ? it.reaches.at(buffer.name) : Tried::Reach();
    };
    // The pointer keeps the alignment that vectors need.
    const int64_t before =
        round_up(std::ranges::max(measured([&](const Tried& it) { return -reach_in(it).first; })), 16);
    const std::vector<int64_t> counts =
        measured([&](const Tried& it) { return std::max<int64_t>(divide_up(before + reach_in(it).end, unit), 1); });
    const SizeFormula formula = formula_for_size(counts, factors_, use.is_steered);
    const std::vector<std::string> shape = before > 0 ? std::vector<std::string>() : shape_of(formula, use, unit);
    buffer.size = shape.empty() ? formula.text() : listed(shape);
    // A store to `out[n]` is far more often a slip than a buffer of n + 1, so it is left to be reported.
    const std::string but_one = buffer.size.ends_with(" + 1") ? buffer.size.substr(0, buffer.size.size() - 4) : "";
    if (use.is_stored && scalars_.contains(but_one) && !has_one_of(buffer.name, "offset ptr start prefix scan"))
      buffer.size = but_one;
    if (const auto number = shape.empty() ? value_in({}, buffer.size) : std::nullopt)
      buffer.size = std::to_string(*number);
    buffer.offset = before > 0 ? std::to_string(before) : "";
  }

  const std::vector<Measurement>& all_;
  const Usage& usage_;
  Draft draft_;
  std::multimap<std::string, std::string> scalars_;  // by their values' text
  std::vector<SizeFactor> factors_;
};

}  // namespace

Draft with_measured_sizes(const Proposal& proposal, const Tried& tried, const Usage& usage, Tryout& tryout) {
  const bool has_any = !proposal.open_sizes.empty() || proposal.draft.guessed.contains("shared_bytes");
  std::vector<Measurement> all =
      has_any ? measure_variations(proposal, tried, tryout) : std::vector<Measurement>{{proposal.draft, tried}};
  if (has_any) allow_for_any_bytes(proposal, usage, tryout, all);
  return Sizer(all, usage).sized(proposal.open_sizes);
}

}  // namespace warploom::app
