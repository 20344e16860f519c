// Buffers and shared arrays in their own shape, lit by what a block, a warp or a thread reads and writes.
#include <algorithm>
#include <cmath>

#include "app/ui/views/array_shape.h"
#include "app/ui/views/folding.h"
#include "app/ui/views/following.h"

namespace warploom::ui {
namespace {

using analysis::Touches;
using Age = Touches::Age;

constexpr float kSmallestPitch = 3;  // in pixels, below which a close-up is added
constexpr int64_t kLongestCloseUp = 2048;

Colour colour_of(const Theme& theme, Age age, bool is_written) {
  if (age == Age::later) return mix(theme.empty, theme.neutral, 0.6F);
  return mix(theme.panel, is_written ? theme.pink : theme.orange, age == Age::latest ? 1 : 0.5F);
}

// What a buffer holds after the launch, as greys from its least value to its greatest, or as an image's colours.
class Shading {
 public:
  Shading(const app::BufferResult& buffer, std::span<const double> samples) : buffer_(buffer) {
    if (buffer.element == Element::u8) return;
    least_ = INFINITY;
    most_ = -INFINITY;
    for (const double value : samples) {
      if (std::isfinite(value)) least_ = std::min(least_, value), most_ = std::max(most_, value);
    }
  }

  Colour at(int64_t element, int64_t channels) const {
    const bool is_coloured = channels >= 3 && uint64_t(element) + 2 < buffer_.count();
    const int red = level(element);
    return IM_COL32(red, is_coloured ? level(element + 1) : red, is_coloured ? level(element + 2) : red, 255);
  }

 private:
  int level(int64_t element) const {
    const double share =
        (load_element(buffer_.element, &buffer_.got[element * bytes_of(buffer_.element)]) - least_) / (most_ - least_);
    return std::isnan(share) ? 0 : int(255 * std::clamp(share, 0.0, 1.0));
  }

  const app::BufferResult& buffer_;
  double least_ = 0;
  double most_ = 255;
};

struct LitArray {
  const View& view;
  int index;
  const Region& region;
  app::ArrayShape shape;
  const Touches& touches;
  const std::vector<Touches::Run>& runs;
  std::optional<Shading> shading;

  void draw_map(const Folding& folding, const CellWindow& window) const {
    const Colour ground = touches.knows_all_of(index) ? view.theme.empty : view.theme.untraced();
    CellMap map(view.canvas, window, [&](int64_t x, int64_t y) -> Colour {
      const std::optional<int64_t> element = folding.index_at({x, y});
      return !element ? 0 : shading ? shading->at(*element, folding.channels()) : ground;
    });
    for (const Touches::Run& run : runs) {
      if (!shading) folding.paint(map, run.first, run.count, colour_of(view.theme, run.age, run.is_written));
      if (shading && run.age != Age::later)
        folding.paint(map, run.first, run.count, colour_of(view.theme, Age::latest, run.is_written),
                      run.age == Age::latest ? 0.7F : 0.35F);
    }
    const std::optional<Cell> cell = window.hovered();
    if (const std::optional<int64_t> element = cell ? folding.index_at(*cell) : std::nullopt)
      point_at(*element, window.area);
  }

  void point_at(int64_t element, const Rect& area) const {
    const Touches::Use* use = touches.use_of(index, element);
    const Message name = name_element(region, shape, element);
    const bool is_known = touches.knows_all_of(index);
    view.canvas.tooltip(
        use == nullptr
            ? Message(is_known ? "arrays_view.untouched_element"_id : "arrays_view.untraced_element"_id,
                      {{"element", name}, {"who", name_followed(view)}})
            : Message(
                  is_known ? "arrays_view.used_element"_id : "arrays_view.partly_traced_element"_id,
                  {{"element", name}, {"who", name_followed(view)}, {"reads", use->reads}, {"writes", use->writes}}));
    if (!Canvas::clicked(area)) return;
    if (use == nullptr && region.space != ptx::Space::shared) view.explorer.select_element(region.name, element);
    if (use == nullptr) return;
    const analysis::Dated& when = use->writes > 0 ? use->first_write : use->first_read;
    view.choices.lane = use->thread % kWarpSize;
    view.explorer.select_event({when.warp, when.event});
  }

  // Runs are ordered by age, so the last is among the latest if any is.
  int64_t centre_of_action() const {
    return runs.back().age == Age::later ? runs.front().first : runs.back().first + runs.back().count / 2;
  }

  // All that is touched, if it fits. Otherwise a page of the list, so that it does not move with every step.
  Folding stretch_of_list(const Rect& room) const {
    int64_t first = INT64_MAX;
    int64_t end = 0;
    for (const Touches::Run& run : runs) first = std::min(first, run.first), end = std::max(end, run.first + run.count);
    if (end - first > kLongestCloseUp) {
      first = centre_of_action() / kLongestCloseUp * kLongestCloseUp;
      end = first + kLongestCloseUp;
    } else {
      first = std::max<int64_t>(first / kWarpSize - 1, 0) * kWarpSize;
      end = round_up<int64_t>(end, kWarpSize) + kWarpSize;
    }
    return {first, std::min(end, count_of(region)) - first, room};
  }

  // The same for a matrix, axis by axis.
  CellWindow part_of_matrix(const Folding& folding, const Rect& room) const {
    Cell low{INT64_MAX, INT64_MAX};
    Cell high{0, 0};
    for (const Touches::Run& run : runs) {
      const Cell from = folding.cell_of(run.first);
      const Cell to = folding.cell_of(run.first + run.count - 1);
      const bool wraps = from.row != to.row;
      low = {std::min(low.column, wraps ? 0 : from.column), std::min({low.row, from.row, to.row})};
      high = {std::max(high.column, wraps ? folding.columns() - 1 : to.column), std::max({high.row, from.row, to.row})};
    }
    const auto span_on = [](int64_t least, int64_t most, int64_t centre, int64_t all, float pixels) {
      constexpr int64_t kMargin = 4;
      const auto page = int64_t(std::bit_floor(uint64_t(std::max(pixels / (kSmallestPitch + 1), 8.0F))));
      const bool fits = float(most - least + 2 * kMargin) * kSmallestPitch < pixels;
      const int64_t first = fits ? std::max<int64_t>(least - kMargin, 0) : centre / page * page;
      return std::pair(first, std::min(fits ? most + 1 + kMargin : first + page, all) - first);
    };
    const Cell centre = folding.cell_of(centre_of_action());
    const auto [column, across] = span_on(low.column, high.column, centre.column, folding.columns(), room.w);
    const auto [row, down] = span_on(low.row, high.row, centre.row, folding.rows(), room.h);
    CellWindow window = fit_cells(room, across, down);
    window.first = {column, row};
    return window;
  }

  // The whole is drawn small, with a frame round the part that is drawn large.
  void draw_close_up(Rect area) const {
    const bool is_wide = area.w > area.h;
    const Rect small = is_wide ? area.cut_left(area.w * 0.3F, em(0.4F)) : area.cut_top(area.h * 0.35F, em(0.4F));
    const Folding whole(count_of(region), shape.extents, small);
    const CellWindow all = fit_cells(small.inset(2), whole.columns(), whole.rows(), whole.fit());
    draw_map(whole, all);
    const Folding near = whole.is_list() ? stretch_of_list(area) : whole;
    const bool has_rulers = near.make_room_for_rulers(view.canvas, area);
    const CellWindow part =
        whole.is_list() ? fit_cells(area, near.columns(), near.rows(), near.fit()) : part_of_matrix(whole, area);
    draw_map(near, part);
    if (has_rulers) near.draw_rulers(view.canvas, part);
    view.canvas.name("close-up of " + region.name, part.area);
    if (all.columns == 0 || part.columns == 0) return;
    const int64_t row = whole.cell_of(near.index_at({0, 0}).value_or(0)).row;
    const Rect frame = whole.is_list()
                           ? all.place_of({0, row}, all.columns, divide_up(near.columns() * near.rows(), all.columns))
                           : all.place_of(part.first, part.columns, part.rows);
    Canvas::outline(frame.inset(-3), view.theme.text);
    Canvas::outline(part.area.inset(-1), view.theme.text);
  }

  void draw(Rect area) const {
    const Folding folding(count_of(region), shape.extents, area);
    const CellWindow plain = fit_cells(area, folding.columns(), folding.rows(), folding.fit());
    if (plain.columns == 0) return;
    if (plain.pitch() < kSmallestPitch && !runs.empty() && !shading) return draw_close_up(area);
    const bool has_rulers = folding.make_room_for_rulers(view.canvas, area);
    const CellWindow window = zoom_cells(region.name.c_str(), area, folding.columns(), folding.rows(), folding.fit());
    view.canvas.name("array " + region.name, window.area);
    draw_map(folding, window);
    if (has_rulers) folding.draw_rulers(view.canvas, window);
  }
};

std::optional<size_t> buffer_for(const app::Sides& sides, const Region& region) {
  const auto array = std::ranges::find(sides.arrays, region.name, &app::Sides::Array::name);
  const bool is_one = array != sides.arrays.end() && region.space != ptx::Space::shared &&
                      bytes_of(array->element) == region.element_bytes && array->count == uint64_t(count_of(region));
  return is_one ? std::optional<size_t>(array - sides.arrays.begin()) : std::nullopt;
}

// The launch's buffers, and then all else that the block may use.
std::vector<int> arrays_to_draw(const View& view, const Touches& touches) {
  const std::vector<Region>& regions = view.simulated().trace.regions;
  std::vector<int> shown;
  for (int i = 0; i < std::ssize(regions); ++i) {
    const Region& it = regions[i];
    const bool is_users = it.space == ptx::Space::shared
                              ? it.name != kDriversSharedName
                              : buffer_for(*view.explorer.threads(), it) || touches.touches(i);
    if (is_users && count_of(it) > 0 && it.name != kParametersName && it.name != kGridBarrierName) shown.push_back(i);
  }
  std::ranges::stable_partition(shown, [&](int i) { return regions[i].space != ptx::Space::shared; });
  return shown;
}

bool has_an_image(const View& view) {
  return std::ranges::any_of(view.explorer.threads()->arrays, [&](const app::Sides::Array& it) {
    return it.element == Element::u8 && !shape_on_show(view, region_for(view.simulated(), it)).extents.empty();
  });
}

void explain_arrays(const View& view, Rect& area, const Touches& touches, std::span<const int> shown, bool is_shaded) {
  const Theme& theme = view.theme;
  const auto is_known = [&](int region) { return touches.knows_all_of(region); };
  const bool is_cut = !view.simulated().trace.detail_of(view.selection().block)->complete;
  view.canvas.caption(
      area,
      sentences({is_cut ? "arrays_view.cut"_id : Message(), is_shaded ? "arrays_view.shaded"_id : Message(),
                 view.is_presenting ? Message() : "arrays_view.how"_id}),
      {Face::small, theme.dim});
  std::vector<Canvas::Key> keys{{colour_of(theme, Age::latest, false), "arrays_view.just_read"_id},
                                {colour_of(theme, Age::earlier, false), "arrays_view.read"_id},
                                {colour_of(theme, Age::latest, true), "arrays_view.just_written"_id},
                                {colour_of(theme, Age::earlier, true), "arrays_view.written"_id}};
  if (!is_shaded) keys.emplace_back(colour_of(theme, Age::later, false), "arrays_view.later"_id);
  if (!is_shaded && std::ranges::any_of(shown, is_known)) keys.emplace_back(theme.empty, "arrays_view.never"_id);
  if (!is_shaded && !std::ranges::all_of(shown, is_known)) keys.emplace_back(theme.untraced(), "views.untraced"_id);
  view.canvas.legend(area, keys);
}

}  // namespace

void arrays_view(const View& view, Rect area) {
  const Side& side = view.simulated();
  const app::Sides& sides = *view.explorer.threads();
  Rect beside;
  area = view.card(area, {"arrays_view.title"_id, {{"who", name_followed(view)}}}, {}, &beside);
  const bool is_shaded = sides.outputs && view.choices.shades_arrays.value_or(has_an_image(view));
  if (sides.outputs &&
      view.canvas.button_at(Align::right, beside, "arrays_view.contents"_id, is_shaded ? view.theme.accent : 0))
    view.choices.shades_arrays = !is_shaded;
  choose_followed(view, beside);
  if (side.trace.detail_of(view.selection().block) == nullptr) return view.explain_no_detail(area, side);

  // A click may change the selection while the arrays are drawn.
  const analysis::Moment now = moment_on_show(view);
  const analysis::Threads threads = followed_threads(view);
  app::Pictures& pictures = view.explorer.pictures();
  const Touches& touches = pictures.touches(now.block, threads);
  const std::vector<int> shown = arrays_to_draw(view, touches);
  if (shown.empty()) return view.message(area, "values_view.no_buffers"_id);
  explain_arrays(view, area, touches, shown, is_shaded);
  for (size_t i = 0; i < shown.size(); ++i) {
    const Region& region = side.trace.regions[shown[i]];
    const std::optional<size_t> buffer = buffer_for(sides, region);
    LitArray array{
        view, shown[i], region, shape_on_show(view, region), touches, pictures.runs_at(now, threads, shown[i])};
    if (is_shaded && buffer)
      array.shading.emplace(sides.outputs->buffers[*buffer], side.trace.buffers[*buffer].samples);
    Rect place = share_of(area.inset(0, em(0.2F)), i, shown.size());
    Canvas::outline(place.inset(-em(0.3F), -em(0.15F)), view.theme.faded(view.theme.neutral));
    ImGui::PushID(shown[i]);
    draw_array_heading(view, place.cut_top(em(1.3F), 2), region,
                       region.space == ptx::Space::shared     ? "__shared__"
                       : region.space == ptx::Space::constant ? "__constant__"
                       : buffer                               ? name_of(sides.arrays[*buffer].element)
                                                              : "");
    array.draw(place);
    ImGui::PopID();
  }
}

}  // namespace warploom::ui
