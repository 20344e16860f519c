#include "app/ui/views/array_shape.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "sim/core/text.h"

namespace warploom::ui {
namespace {

using Basis = app::ArrayShape::Basis;

constexpr size_t kRowLengthsOffered = 9;

// "64" is a row's length. In "16 x 64" or "4 x 16 x 64", the first number follows from the array's size.
std::optional<std::vector<int64_t>> inner_extents_in(std::string_view text, int64_t count) {
  std::vector<int64_t> numbers;
  for (size_t at = 0; (at = text.find_first_of("0123456789", at)) != std::string_view::npos;) {
    const auto [end, problem] = std::from_chars(&text[at], text.data() + text.size(), numbers.emplace_back());
    at = end - text.data();
  }
  if (numbers.empty() || numbers.size() > 3) return std::nullopt;
  if (numbers.size() > 1) numbers.erase(numbers.begin());
  int64_t left = count;
  for (const int64_t extent : numbers) left = extent > 0 ? left / extent : 0;
  return left > 0 ? std::optional(numbers) : std::nullopt;
}

// Those that divide the array evenly, and come nearest to a square.
std::vector<int64_t> row_lengths_of(int64_t count) {
  std::vector<int64_t> lengths;
  for (auto length = int64_t(std::sqrt(double(count))); length > 1 && lengths.size() < kRowLengthsOffered; --length) {
    if (count % length != 0) continue;
    lengths.push_back(length);
    if (length * length != count) lengths.push_back(count / length);
  }
  std::ranges::sort(lengths);
  return lengths;
}

void shape_menu(const View& view, const Region& region, const app::ArrayShape& shape) {
  auto& chosen = view.choices.shapes;
  const int64_t count = count_of(region);
  const bool is_chosen = shape.basis == Basis::chosen;
  if (view.canvas.menu_item("array_shape.own"_id, !is_chosen)) chosen.erase(region.name);
  if (view.canvas.menu_item("array_shape.list"_id, is_chosen && shape.extents.empty())) chosen[region.name] = {};
  for (const int64_t length : row_lengths_of(count)) {
    if (view.canvas.menu_item(as_is(fmt::format("{} × {}", count / length, length)),
                              is_chosen && chosen[region.name] == std::vector{length}))
      chosen[region.name] = {length};
  }
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  if (!view.canvas.entry({corner.x, corner.y, em(14), em(1.7F)}, "shape", "array_shape.hint"_id,
                         view.choices.typed_shape))
    return;
  if (const auto extents = inner_extents_in(view.choices.typed_shape, count)) {
    chosen[region.name] = *extents;
    view.choices.typed_shape.clear();
    ImGui::CloseCurrentPopup();
  }
}

}  // namespace

Region region_for(const Side& side, const app::Sides::Array& array) {
  const int known = analysis::region_named(side.trace, array.name);
  const bool is_alike = known != Place::kUnknown && side.trace.regions[known].element_bytes == bytes_of(array.element);
  return is_alike
             ? side.trace.regions[known]
             : Region{array.name, ptx::Space::global, array.count * bytes_of(array.element), bytes_of(array.element)};
}

app::ArrayShape shape_on_show(const View& view, const Region& region) {
  const auto chosen = view.choices.shapes.find(region.name);
  if (chosen == view.choices.shapes.end()) return view.explorer.pictures().shape_of(region);
  app::ArrayShape shape{chosen->second, Basis::chosen};
  int64_t first = count_of(region);
  for (const int64_t extent : shape.extents) first = divide_up(first, extent);
  if (!shape.extents.empty()) shape.extents.insert(shape.extents.begin(), std::max<int64_t>(first, 1));
  return shape;
}

std::string size_in_words(const app::ArrayShape& shape, int64_t count) {
  return shape.extents.empty() ? with_commas(count) : fmt::to_string(fmt::join(shape.extents, " × "));
}

void offer_shapes(const View& view, Rect& area, const Region& region) {
  const app::ArrayShape shape = shape_on_show(view, region);
  view.canvas.drop_down(area.cut_right(em(1.3F), em(0.3F)).inset(0, std::max(area.h - em(1.1F), 0.0F) / 2),
                        "shape of " + region.name, {}, [&] { shape_menu(view, region, shape); });
  if (shape.basis == Basis::declared || (shape.basis == Basis::inferred && shape.extents.empty())) return;
  const Text word = shape.basis == Basis::inferred ? "array_shape.inferred"_id : "array_shape.chosen"_id;
  const Rect place = area.cut_right(view.canvas.width_of(word, Face::small), em(0.4F));
  view.canvas.text(place, word, {Face::small, view.theme.dim});
  if (shape.basis == Basis::inferred) view.canvas.name("inferred shape of " + region.name, place);
  if (shape.basis == Basis::inferred && Canvas::hovered(place)) view.canvas.tooltip("array_shape.inferred_means"_id);
}

void draw_array_heading(const View& view, Rect area, const Region& region, std::string_view type) {
  const app::ArrayShape shape = shape_on_show(view, region);
  const std::string heading(
      trimmed(fmt::format("{}: {} {}", view.canvas.say(region.title()), size_in_words(shape, count_of(region)), type)));
  const bool has_word = shape.basis == Basis::chosen || (shape.basis == Basis::inferred && !shape.extents.empty());
  area.w = std::min(area.w, view.canvas.width_of(as_is(heading), Face::small_mono) + em(has_word ? 5.6F : 1.9F));
  offer_shapes(view, area, region);
  view.canvas.text(area, as_is(heading), {Face::small_mono});
  view.canvas.name(heading, area);
}

Message name_element(const Region& region, const app::ArrayShape& shape, int64_t element) {
  Message name = region.element_at(element * region.element_bytes);
  if (shape.extents.empty() || shape.extents == region.shape) return name;
  std::string place;
  for (size_t axis = shape.extents.size(); axis-- > 0; element /= shape.extents[axis])
    place.insert(0, fmt::format("[{}]", element % shape.extents[axis]));
  return {"array_shape.element"_id, {{"element", name}, {"place", place}}};
}

Rect share_of(const Rect& area, size_t index, size_t count) {
  const auto side_with = [&](size_t across) {
    return std::min(area.w / float(across), area.h / float(divide_up(count, across)));
  };
  size_t across = 1;
  for (size_t more = 2; more <= count; ++more) across = side_with(more) > 1.1F * side_with(across) ? more : across;
  const size_t row = index / across;
  return area.row(float(row), float(divide_up(count, across)), em(0.5F))
      .column(float(index % across), float(across), em());
}

}  // namespace warploom::ui
