#include "sim/analysis/shapes.h"

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "sim/analysis/strides.h"
#include "sim/core/text.h"

namespace warploom::analysis {
namespace {

constexpr int64_t kWidestPixel = 4;    // a stride up to this is that of channels or of a vector, and not of a row
constexpr int64_t kShortestRow = 16;   // to be believed on weak evidence
constexpr int64_t kWidestStencil = 4;  // by which the step to the next row may miss its length

bool names_a_width(const std::string& name) {
  const std::string lower = lower_case(name);
  return lower == "w" || lower == "nx" || lower.find("width") != std::string::npos ||
         lower.find("col") != std::string::npos;
}

// Each source of evidence gives a length, or nothing. They are asked from the strongest to the weakest.
class ShapeFinder {
 public:
  ShapeFinder(const Trace& trace, int region, std::span<const ScalarArgument> scalars)
      : launch_(trace.shape),
        strides_(strides_in(trace, region)),
        scalars_(scalars),
        is_bytes_(trace.regions[region].element_bytes == 1),
        count_(int64_t(trace.regions[region].bytes) / trace.regions[region].element_bytes),
        unit_(strides_.thread[0] <= kWidestPixel ? std::max<int64_t>(strides_.thread[0], 1) : 1) {}

  std::vector<int64_t> shape() const {
    if (const Length row = row_of_first_evidence()) return shape_with(finer_than(*row).value_or(*row));
    return {};
  }

 private:
  using Length = std::optional<int64_t>;

  Length row_of_first_evidence() const {
    for (const auto evidence : {&ShapeFinder::between_threads, &ShapeFinder::between_steps,
                                &ShapeFinder::between_blocks, &ShapeFinder::among_arguments}) {
      if (const Length row = (this->*evidence)()) return row;
    }
    return std::nullopt;
  }

  bool is_argument(int64_t length) const {
    return std::ranges::any_of(scalars_,
                               [&](const auto& it) { return it.value == length || it.value * unit_ == length; });
  }
  // With another argument, or with itself, it gives the array's size.
  bool is_a_side(int64_t length) const { return fits(length) && is_argument(length) && is_argument(count_ / length); }
  bool fits(int64_t length) const { return length > unit_ && length * 2 <= count_ && count_ % length == 0; }
  bool is_flat_launch() const { return launch_.block.rank() == 1 && launch_.grid.rank() == 1; }
  // A step this long cannot stay within a row that the launch covers once.
  bool spans_launch(int64_t step, int axis) const {
    return !is_flat_launch() && step > launch_.block[axis] && step >= int64_t{launch_.grid[axis]} * launch_.block[axis];
  }

  Length between_threads() const {
    const auto [x, y, z] = strides_.thread;
    const bool walks_its_row = !strides_.steps.empty() && *strides_.steps.begin() <= kWidestPixel;
    const bool x_picks_rows = x > kWidestPixel && (!is_flat_launch() || is_a_side(x) ||
                                                   (walks_its_row && (is_argument(x) || x >= kShortestRow)));
    // Threads that are merely numbered through their block say nothing of the array.
    const auto is_numbering = [&](int64_t stride, int64_t threads) {
      return stride == threads * x && launch_.grid.x > 1 && !is_argument(stride);
    };
    Length row;
    for (const int64_t stride : {x_picks_rows ? x : 0, is_numbering(y, launch_.block.x) ? 0 : y,
                                 is_numbering(z, int64_t{launch_.block.x} * launch_.block.y) ? 0 : z,
                                 fits(strides_.fold) && strides_.fold > kWidestPixel ? strides_.fold : 0}) {
      if (stride > unit_ && stride * 2 <= count_ && stride < row.value_or(count_)) row = stride;
    }
    return row;
  }

  Length between_steps() const {
    for (const int64_t step : strides_.steps) {
      for (const ScalarArgument& it : scalars_) {
        const int64_t row = it.value * unit_;
        const int64_t slack = row >= kShortestRow ? kWidestStencil * unit_ : 0;
        if (row > kWidestPixel && fits(row) && std::abs(step - row) <= slack) return row;
      }
    }
    const auto step = std::ranges::find_if(strides_.steps, [&](int64_t it) { return fits(it) && spans_launch(it, 0); });
    return step != strides_.steps.end() ? Length(*step) : std::nullopt;
  }

  Length between_blocks() const {
    const auto [x, y, z] = strides_.block;
    if (y % launch_.block.y == 0 && fits(y / launch_.block.y) && y / launch_.block.y >= x) return y / launch_.block.y;
    return fits(x) && is_argument(x) && x > kWidestPixel ? Length(x) : std::nullopt;
  }

  // Two arguments whose product is its size could be either way round, unless they are equal or one is named.
  Length among_arguments() const {
    for (const ScalarArgument& it : scalars_) {
      const int64_t row = it.value * unit_;
      if (is_a_side(row) && (it.value * row == count_ || names_a_width(it.name))) return row;
    }
    return std::nullopt;
  }

  // A thread that has several rows is several rows from the next.
  Length finer_than(int64_t row) const {
    if (is_a_side(row)) return std::nullopt;
    for (const int64_t step : strides_.steps) {
      if (step > kWidestPixel && step < row && row % step == 0 && (is_a_side(step) || spans_launch(step / unit_, 0)))
        return step;
    }
    const int64_t covered = strides_.block[0] < row ? strides_.block[0] * (launch_.grid.x - 1) : 0;
    Length longest;
    for (const ScalarArgument& it : scalars_) {
      if (is_a_side(it.value) && row % it.value == 0 && it.value > covered)
        longest = std::max(longest.value_or(0), it.value);
    }
    return is_argument(row) ? std::nullopt : longest;
  }

  Length layer_of(int64_t row) const {
    std::vector<int64_t> lengths;
    if (launch_.block.z > 1) lengths.push_back(std::ranges::max(strides_.thread));
    if (strides_.block[2] % launch_.block.z == 0) lengths.push_back(strides_.block[2] / launch_.block.z);
    for (const int64_t step : strides_.steps) {
      const int64_t rows = step / row;
      if ((is_argument(rows) && rows > kWidestPixel && count_ % step == 0 && is_argument(count_ / step)) ||
          (launch_.grid.z == 1 && spans_launch(rows, 1)))
        lengths.push_back(step);
    }
    const auto found = std::ranges::find_if(lengths, [&](int64_t it) { return it > row && it % row == 0 && fits(it); });
    return found != lengths.end() ? Length(*found) : std::nullopt;
  }

  std::vector<int64_t> shape_with(int64_t row) const {
    if (const Length layer = layer_of(row)) return {count_ / *layer, *layer / row, row};
    const bool has_channels = (unit_ == 3 || (unit_ == 4 && is_bytes_)) && row % unit_ == 0;
    if (has_channels) return {divide_up(count_, row), row / unit_, unit_};
    return {divide_up(count_, row), row};
  }

  const LaunchShape& launch_;
  Strides strides_;
  std::span<const ScalarArgument> scalars_;
  bool is_bytes_;
  int64_t count_;
  int64_t unit_;  // the elements that one thread has side by side
};

}  // namespace

std::vector<int64_t> infer_shape(const Trace& trace, int region, std::span<const ScalarArgument> scalars) {
  return ShapeFinder(trace, region, scalars).shape();
}

}  // namespace warploom::analysis
