#include "app/guess/dimensions.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "app/guess/blocks.h"
#include "app/guess/constants.h"
#include "app/guess/names.h"
#include "app/guess/size_formula.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr int64_t kLeastHalvedSize = 4;

std::string product_text(std::vector<std::string> factors) {
  std::erase(factors, "1");
  if (factors.size() < 2) return factors.empty() ? "1" : factors[0];
  std::ranges::transform(factors, factors.begin(), as_factor);
  const std::string text = fmt::to_string(fmt::join(factors, " * "));
  const std::optional<int64_t> number = value_in({}, text);
  return number ? std::to_string(*number) : text;
}

std::string axes_text(std::vector<std::string> axes) {
  while (axes.size() > 1 && axes.back() == "1") axes.pop_back();
  return listed(axes);
}

class Dimensioner {
 public:
  Dimensioner(const Clues& clues, const Choices& choices, Draft& draft)
      : clues_(clues), usage_(clues.usage), choices_(choices), draft_(draft), inputs_(draft.inputs()) {}

  std::string settle() {
    if (draft_.guessed.contains("block")) settle_block();
    block_ = parts_of_list(draft_.block);
    block_.resize(3, "1");
    std::vector<Draft::Argument*> pitches;
    for (Draft::Argument* it : inputs_) {
      if (it->is_buffer || is_float(it->element) || it->repeat > 1) continue;
      const std::optional<int64_t> small = small_value_of(*it);
      if (small && it->guesses_size) give_small_value(*it, *small);
      if (!small) (is_only_a_pitch(it->name) ? pitches : sizes_).push_back(it);
    }
    if (sizes_.empty()) sizes_.swap(pitches);
    for (Draft::Argument* it : sizes_) {
      if (it->guesses_size) draft_.guessed.contains("grid") ? give_size(*it) : fit_to_grid(*it);
    }
    for (Draft::Argument* it : pitches) {
      if (it->guesses_size) it->size = longest_row();
    }
    if (draft_.guessed.contains("grid")) draft_.grid = axes_text({blocks_along(0), blocks_along(1), blocks_along(2)});
    return items();
  }

 private:
  // A macro that the form can change is named, and any other number is written out.
  std::string number_text(int64_t number) const {
    for (const Draft::Constant& it : draft_.constants) {
      if (it.is_macro && number > 1 && it.value == std::to_string(number)) return it.name;
    }
    return std::to_string(number);
  }

  void settle_block() {
    const Dim3 block = choices_.block;
    const bool slides = takes_any_block(clues_) && block == likeliest_block(clues_) && block.rank() < 3 &&
                        block.x > kWarpSize / block.y;
    std::vector<std::string> axes(3);
    for (int axis = 0; axis < 3; ++axis) axes[axis] = slides && block[axis] > 1 ? "block" : number_text(block[axis]);
    if (slides) {
      guess_constant(draft_, "block", block.x,
                     block.rank() > 1 ? "choices = [4, 8, 16, 32]" : "choices = [32, 64, 128, 256, 512, 1024]");
    }
    draft_.block = axes_text(axes);
  }

  // Nothing for a size.
  std::optional<int64_t> small_value_of(const Draft::Argument& it) const {
    const Usage::Scalar& use = usage_.scalars.at(it.name);
    const bool meets_data = usage_.arrays.contains(use.meets);
    if (bytes_of(it.element) == 1) return !meets_data ? 1 : it.element == Element::i8 ? 'e' : 128;
    if (use.is_an_end) return std::nullopt;
    if (has_one_of(it.name, "stride step inc incx incy") && (use.scales[0] || !use.is_a_pitch()) && !use.scales[2] &&
        (usage_.rank() == 1 || use.scales[0] == use.scales[1]))
      return use.scales[0] ? 2 : 1;
    if (const std::optional<int64_t> usual = small_value_for(it.name)) return usual;
    if (use.narrows_a_guard && !sounds_like_a_size(it.name)) return 3;
    if (use.is_a_pitch() || sounds_like_a_size(it.name) || bounds_threads(it.name)) return std::nullopt;
    if (meets_data) return has_one_of(it.name, "threshold") && holds_bytes(use.meets) ? 128 : 3;
    return use.is_added || !use.is_compared ? 2 : 8;
  }

  bool holds_bytes(const std::string& buffer) const {
    return std::ranges::any_of(inputs_,
                               [&](const auto* it) { return it->name == buffer && bytes_of(it->element) == 1; });
  }

  bool bounds_threads(const std::string& name) const {
    return std::ranges::any_of(
        usage_.axes, [&](const Usage::Axis& it) { return it.of_threads && it.of_threads->end.term_with(name); });
  }

  bool is_only_a_pitch(const std::string& name) const {
    return !usage_.scalars.at(name).is_an_end && has_one_of(name, "stride pitch ld lda ldb ldc");
  }

  std::string longest_row() const {
    std::string text;
    for (const Draft::Argument* it : sizes_) {
      if (!mentions_name(text, it->size)) text = text.empty() ? it->size : fmt::format("max({}, {})", text, it->size);
    }
    return text;
  }

  void name_value(Draft::Argument& it, int64_t value, const std::string& slider) {
    const std::string name = own_name(it.name);
    it.size = guess_constant(draft_, name == "i" || name == "block" || name == "grid" ? name + "_value" : name, value,
                             slider);
  }

  void give_small_value(Draft::Argument& it, int64_t usual) {
    const int64_t value = choices_.numbers.contains(it.name) ? choices_.numbers.at(it.name) : usual;
    it.size = std::to_string(value);
    const bool slides = bytes_of(it.element) > 1 && usage_.scalars.at(it.name).meets.empty() && value > 0;
    if (slides || has_one_of(it.name, "bin nbin bucket"))
      name_value(it, value, slider_up_to(std::max<int64_t>(4 * value, usage_.scalars.at(it.name).scales[0] ? 32 : 8)));
  }

  // With the scalars and the block's sizes as the draft has them.
  std::pair<std::string, std::string> fraction_of(const Term& term) const {
    std::vector<std::string> over{term.factor >= 1 ? number_text(std::llround(term.factor)) : "1"};
    std::vector<std::string> under{term.factor < 1 ? std::to_string(std::llround(1 / term.factor)) : "1"};
    for (const auto& [name, power] : term.powers) {
      const auto scalar = std::ranges::find(inputs_, name, &Draft::Argument::name);
      const std::string text = scalar != inputs_.end()     ? (*scalar)->size
                               : name.starts_with("%ntid") ? block_[name.back() - 'x']
                                                           : "1";
      std::vector<std::string>& side = power > 0 ? over : under;
      side.insert(side.end(), std::abs(power), text);
    }
    return {product_text(over), product_text(under)};
  }

  std::string text_of(const Term& term) const {
    const auto [over, under] = fraction_of(term);
    return under == "1"
               ? over
               : fmt::format("{} / {}", over, under.find(' ') == std::string::npos ? under : "(" + under + ")");
  }

  Term span_along(int number) const {
    const Usage::Axis& axis = usage_.axes[number];
    const Term block{{{special_register("ntid", number), 1}}};
    return axis.of_blocks ? axis.of_blocks->span : axis.span.value_or(axis.has_threads ? block : Term());
  }

  // Its scalars count as 1.
  int64_t length_of(Term span) const {
    std::erase_if(span.powers, [](const auto& it) { return is_scalar_unknown(it.first); });
    return std::max<int64_t>(value_in(draft_, text_of(span)).value_or(1), 1);
  }

  // How many sizes multiply to give the work.
  int degree() const {
    int most = usage_.rank();
    for (const Usage::Axis& axis : usage_.axes) {
      for (const auto& term : axis.of_blocks ? axis.of_blocks->end.terms() : std::map<Monomial, double>()) {
        most = std::max(
            most, int(std::ranges::count_if(sizes_, [&](const auto* it) { return term.first.contains(it->name); })));
      }
    }
    const auto is_a_pitch = [&](const Draft::Argument* it) { return usage_.scalars.at(it->name).is_a_pitch(); };
    return std::max(most, std::ranges::any_of(sizes_, is_a_pitch) ? 2 : 1);
  }

  int64_t usual_size(const std::string& name) const {
    const Usage::Axis& across = usage_.axes[0];
    const int64_t span = length_of(span_along(0));
    int64_t size = degree() > 2 ? 16 : 64;
    const bool is_the_end = across.of_blocks && across.of_blocks->end.terms().contains({{name, 1}});
    if (usage_.rank() == 1 && span > 8 && degree() == 1) size = std::max<int64_t>(1024, 4 * span);
    if (usage_.rank() == 1 && span > 8 && degree() > 1 && is_the_end) size = std::max<int64_t>(2 * span, size);
    if (usage_.rank() == 1 && span == 1 && !across.has_threads && degree() == 1) size = 256;
    size = std::max(size >> choices_.halvings, kLeastHalvedSize);
    // A kernel may well take for granted that its tiles fit.
    for (int axis = 0; axis < 3 && (usage_.rank() > 1 || !across.of_blocks); ++axis) {
      const int64_t tile = length_of(span_along(axis));
      if (usage_.axes[axis].has_blocks && (!usage_.axes[axis].of_blocks || std::has_single_bit(uint64_t(tile))))
        size = round_up(size, tile);
    }
    return size;
  }

  // A kernel with no guard can take only whole tiles.
  std::string slider_for(int64_t size) const {
    int64_t step = 1;
    for (int axis = 0; axis < 3; ++axis) {
      if (usage_.axes[axis].has_blocks && !usage_.axes[axis].of_blocks)
        step = std::max(step, length_of(span_along(axis)));
    }
    const int64_t most = size * (degree() > 1 ? 8 : 64);
    return step == 1 || size % step != 0 ? slider_up_to(most)
                                         : fmt::format("min = {0}, max = {1}, step = {0}", step, most);
  }

  // For a size that the threads of one block must cover.
  std::optional<Term> size_within_block(const std::string& name) const {
    const bool has_blocks = std::ranges::any_of(usage_.axes, &Usage::Axis::has_blocks);
    if (usage_.scalars.at(name).is_an_end || (has_blocks && usage_.rank() > 1)) return std::nullopt;
    for (int number = 0; number < 3; ++number) {
      const Usage::Axis& axis = usage_.axes[number];
      if (!axis.of_threads || !axis.of_threads->end.terms().contains({{name, 1}})) continue;
      const double turns = axis.strides_by_block ? 4 : 1;
      return Term{{{special_register("ntid", number), 1}},
                  turns * axis.of_threads->span.factor / axis.of_threads->end.terms().at({{name, 1}})};
    }
    return has_blocks || !usage_.axes[0].has_threads ? std::nullopt : std::optional(Term{{{"%ntid.x", 1}}});
  }

  void give_size(Draft::Argument& it) {
    const std::optional<Term> tied = size_within_block(it.name);
    if (choices_.numbers.contains(it.name)) {
      name_value(it, choices_.numbers.at(it.name), slider_up_to(4 * choices_.numbers.at(it.name)));
    } else if (tied && mentions_name(draft_.block, "block")) {
      it.size = text_of(*tied);
    } else if (tied) {
      name_value(it, length_of(*tied), slider_up_to(length_of(*tied) * (usage_.axes[0].strides_by_block ? 8 : 1)));
    } else {
      const int64_t size = usual_size(it.name);
      name_value(it, size, slider_for(size));
    }
  }

  // The source gave the grid, so the size is what that covers.
  void fit_to_grid(Draft::Argument& it) {
    std::vector<std::string> grid = parts_of_list(draft_.grid);
    grid.resize(3, "1");
    if (const std::optional<Term> tied = size_within_block(it.name)) it.size = text_of(*tied);
    for (int axis = 0; axis < 3; ++axis) {
      const std::optional<Usage::Guard>& guard = usage_.axes[axis].of_blocks;
      const std::optional<Term> end = guard ? guard->end.term_with(it.name) : std::nullopt;
      if (!end || guard->span.has(it.name)) continue;
      it.size =
          product_text({grid[axis], text_of(guard->span / Term{{}, end->factor * double(guard->end.terms().size())})});
      const auto covered = double(value_in(draft_, it.size).value_or(1));
      if (end->powers.size() > 1)
        it.size = std::to_string(int64_t(std::pow(covered + 0.5, 1 / double(end->powers.size()))));
    }
    if (const std::optional<int64_t> number = value_in({}, it.size)) it.size = std::to_string(*number);
    if (choices_.numbers.contains(it.name)) it.size = std::to_string(choices_.numbers.at(it.name));
  }

  // The launch may stop short of a size that is compiled in, so that a first look is quick.
  std::string fixed_end(int64_t end) const {
    const bool is_one_short =
        std::ranges::any_of(clues_.constants, [&](const auto& it) { return it.second == end + 1; });
    const int64_t most = std::array{1 << 16, 128, 32}[usage_.rank() - 1] >> choices_.halvings;
    return number_text(std::min(end + int64_t(is_one_short), most));
  }

  std::string end_text(const Polynomial& end) const {
    if (end.is_constant()) return fixed_end(int64_t(end.constant()));
    std::vector<std::string> terms;
    for (const auto& [powers, factor] : end.terms()) terms.push_back(text_of({powers, factor}));
    return fmt::to_string(fmt::join(terms, " + "));
  }

  // With no guard, rows are counted by a size that no address has, and columns by the one that multiplies rows.
  std::string unguarded_end(int number) {
    const Usage::Axis& axis = usage_.axes[number];
    const auto suits = [&](const Draft::Argument* it) {
      const Usage::Scalar& use = usage_.scalars.at(it->name);
      const bool is_its_pitch = !axis.array.empty() && usage_.arrays.at(axis.array).pitches.contains({{it->name, 1}});
      if (use.is_an_end || (usage_.rank() == 1 && bounds_threads(it->name))) return 0;
      return is_its_pitch == axis.counts_rows ? 1 : use.is_a_pitch() ? 2 : 3;
    };
    if (const auto best = std::ranges::max_element(sizes_, {}, suits); best != sizes_.end() && suits(*best) > 0)
      return (*best)->size;
    for (const auto& [name, array] : usage_.arrays) {
      const auto [shorter, longer] = std::minmax(array.steps[0], array.steps[1]);
      if (array.is_written() && shorter > 0 && longer > shorter) return fixed_end(int64_t(longer / shorter));
    }
    const int64_t size = usual_size("");
    return guess_constant(draft_, sizes_.empty() ? "n" : "items", size, slider_for(size));
  }

  std::string blocks_along(int number) {
    const Usage::Axis& axis = usage_.axes[number];
    if (!axis.has_blocks) return "1";
    if (!axis.of_blocks && axis.has_grid_size) return usage_.rank() > 1 ? "2" : "4";
    const auto [over, under] = fraction_of(span_along(number));
    ends_[number] = axis.of_blocks ? end_text(axis.of_blocks->end) : unguarded_end(number);
    return rounded_up_quotient(product_text({ends_[number], under}), over);
  }

  std::string items() const {
    const std::optional<Usage::Guard>& guard = usage_.axes[0].of_blocks;
    if (!ends_[0].empty()) return ends_[0];
    if (guard && !guard->end.is_constant()) return end_text(guard->end);
    return sizes_.empty() ? product_text({parts_of_list(draft_.grid).front(), block_[0]}) : sizes_.front()->size;
  }

  const Clues& clues_;
  const Usage& usage_;
  const Choices& choices_;
  Draft& draft_;
  std::vector<Draft::Argument*> inputs_;
  std::vector<Draft::Argument*> sizes_;
  std::vector<std::string> block_;
  std::array<std::string, 3> ends_;  // that the grid covers
};

}  // namespace

std::string settle_dimensions(const Clues& clues, const Choices& choices, Draft& draft) {
  return Dimensioner(clues, choices, draft).settle();
}

}  // namespace warploom::app
