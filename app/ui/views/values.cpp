// The numbers in each buffer and shared variable at the selected moment.
#include "app/ui/views/array_shape.h"
#include "app/ui/views/matrix_table.h"

namespace warploom::ui {
namespace {

using State = analysis::Contents::State;

// The buffers, and the shared variables that the selected block touches.
std::vector<int> regions_to_show(const View& view) {
  const Trace& trace = view.simulated().trace;
  std::vector<int> regions;
  for (const app::Sides::Array& array : view.explorer.threads()->arrays)
    regions.push_back(analysis::region_named(trace, array.name));
  std::erase(regions, Place::kUnknown);
  for (int region = 0; region < int(trace.regions.size()); ++region) {
    if (trace.regions[region].space == ptx::Space::shared && trace.regions[region].bytes > 0) regions.push_back(region);
  }
  return regions;
}

Colour colour_of(const Theme& theme, State state) {
  return state == State::as_before ? theme.background
                                   : theme.faded(state == State::stored ? theme.pink : theme.neutral);
}

void draw_value(const View& view, const Rect& cell, const Region& region, const analysis::Contents& contents,
                Element element, uint64_t at) {
  const Theme& theme = view.theme;
  const State state = contents.state_of(at * bytes_of(element));
  const std::byte* bytes = &contents.bytes()[at * bytes_of(element)];
  const bool is_known = state == State::stored || (state == State::as_before && region.space != ptx::Space::shared);
  Canvas::fill(cell, colour_of(theme, state), 2);
  const std::string value = is_known ? format_element(element, bytes) : "?";
  const Style style{Face::small_mono, is_known ? 0 : theme.dim, Align::right};
  if (is_known && is_float(element)) {
    view.canvas.number(cell.inset(3, 0), load_element(element, bytes), style);
  } else {
    view.canvas.text(cell.inset(3, 0), as_is(value), style);
  }
  const std::string name = region.shape.empty() ? fmt::format("{}[{}]", region.name, at)
                                                : view.canvas.say(region.element_at(int64_t(at) * bytes_of(element)));
  const std::string equation = fmt::format("{} = {}", name, value);
  view.canvas.name(equation, cell);
  if (is_known && Canvas::hovered(cell)) view.canvas.tooltip(as_is(equation));
}

void draw_region(const View& view, const Rect& area, Rect beside, int index) {
  const Theme& theme = view.theme;
  const Region& region = view.simulated().trace.regions[index];
  const bool is_shared = region.space == ptx::Space::shared;
  const Element element = view.explorer.element_of(index);
  const int size = bytes_of(element);
  const uint64_t count = region.bytes / size;
  // An array of vectors or structs is listed number by number.
  const app::ArrayShape shape = size == region.element_bytes ? shape_on_show(view, region) : app::ArrayShape();
  if (size == region.element_bytes) offer_shapes(view, beside, region);
  view.canvas.text(beside,
                   {is_shared ? "values_view.shared"_id : "values_view.buffer"_id,
                    {{"size", size_in_words(shape, int64_t(count))}, {"type", name_of(element)}}},
                   {Face::small, theme.dim});
  const analysis::Contents* contents = view.explorer.contents(index);
  if (contents == nullptr) return view.message(area, "values_view.too_large"_id);

  const std::set<uint64_t> chosen = view.explorer.elements_of_access(view.simulated(), index, size);
  const std::optional<uint64_t> focus = chosen.empty() ? std::nullopt : std::optional(*chosen.begin());
  const auto draw_cell = [&](uint64_t at, const Rect& cell) {
    draw_value(view, cell, region, *contents, element, at);
    if (chosen.contains(at)) Canvas::outline(cell, theme.orange, 1.5F);
    if (!is_shared && Canvas::clicked(cell)) view.explorer.select_element(region.name, at);
  };
  if (!shape.extents.empty()) {
    const auto colour_on_map = [&](int64_t at) {
      const State state = contents->state_of(at * size);
      return chosen.contains(at) ? theme.orange : state == State::as_before ? theme.empty : colour_of(theme, state);
    };
    return draw_matrix_table(view, area, {int64_t(count), shape.extents, focus, colour_on_map, draw_cell});
  }
  const uint64_t columns = std::bit_floor(uint64_t(std::max((area.w - em(4)) / em(3.1F), 1.0F)));
  Canvas::list("values", area, divide_up(count, columns), em(1.25F), focus ? std::optional(*focus / columns) : focus,
               [&](size_t number, Rect row) {
                 view.canvas.text(row.cut_left(em(3.2F), em(0.4F)), as_is(fmt::format("[{}]", number * columns)),
                                  {Face::small_mono, theme.dim, Align::right});
                 for (uint64_t at = number * columns; at < std::min((number + 1) * columns, count); ++at)
                   draw_cell(at, row.column(float(at % columns), float(columns), 2).inset(0, 1));
               });
}

// Takes the room that it needs from the bottom of `area`.
void explain_values(const View& view, Rect& area) {
  const Trace& trace = view.simulated().trace;
  const bool is_whole =
      trace.details.size() == trace.shape.grid.volume() && std::ranges::all_of(trace.details, &BlockDetail::complete);
  const Message moment("values_view.moment"_id, {{"warp", view.warp_name()}, {"line", view.selection().line}});
  view.canvas.legend(area,
                     {{view.theme.orange, "views.selected_access"_id},
                      {colour_of(view.theme, State::stored), "values_view.stored"_id},
                      {colour_of(view.theme, State::in_flux), "values_view.changed"_id},
                      {view.theme.background, is_whole ? "values_view.no_store"_id : "values_view.none_traced"_id}});
  view.canvas.caption(area, sentences({moment, is_whole ? Message() : "values_view.partial"_id}));
}

}  // namespace

void values_view(const View& view, Rect area) {
  if (view.explorer.warp_in(view.simulated()) == nullptr) return view.explain_no_detail(area, view.simulated());
  const Rect whole = area;
  if (!view.is_presenting) {
    Rect inside = view.card(area.cut_top(em(5.6F), gap()), "values_view.title"_id);
    explain_values(view, inside);
  }
  const Rect bottom = area.cut_bottom(em(8), gap());
  const std::vector<int> regions = regions_to_show(view);
  if (regions.empty() && !view.is_presenting) view.message(area, "values_view.no_buffers"_id);
  const size_t across = regions.size() > 8 ? 3 : regions.size() > 3 ? 2 : 1;
  std::vector<Picture> pictures;
  for (size_t i = 0; i < regions.size(); ++i) {
    const size_t row = i / across;
    const Region& region = view.simulated().trace.regions[regions[i]];
    const bool is_in_use =
        !view.explorer.elements_of_access(view.simulated(), regions[i], region.element_bytes).empty();
    pictures.insert(is_in_use ? pictures.begin() : pictures.end(),
                    {region.name, region.title(),
                     area.row(float(row), float(divide_up(regions.size(), across)), gap())
                         .column(float(i % across), float(across), gap()),
                     [&, i](Rect inside, Rect beside) {
                       if (view.is_presenting) explain_values(view, inside);
                       draw_region(view, inside, beside, regions[i]);
                     }});
  }
  pictures.push_back(
      {"lanes", "views.lane_values"_id, bottom, [&](Rect inside, Rect) { draw_lane_values(view, inside); }});
  view.show(whole, pictures);
}

}  // namespace warploom::ui
