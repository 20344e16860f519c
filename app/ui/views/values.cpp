// The numbers in each buffer and shared variable at the selected moment.
#include "app/ui/views/view.h"

namespace warploom::ui {
namespace {

using State = analysis::Contents::State;

constexpr size_t kMostRegions = 6;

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

void draw_value(const View& view, const Rect& cell, const Region& region, const analysis::Contents& contents,
                Element element, uint64_t at) {
  const Theme& theme = view.theme;
  const State state = contents.state_of(at * bytes_of(element));
  const std::byte* bytes = &contents.bytes()[at * bytes_of(element)];
  const bool is_known = state == State::stored || (state == State::as_before && region.space != ptx::Space::shared);
  Canvas::fill(
      cell,
      state == State::as_before ? theme.background : theme.faded(state == State::stored ? theme.blue : theme.pink), 2);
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

void draw_region(const View& view, const Rect& whole, int index) {
  const Theme& theme = view.theme;
  const Region& region = view.simulated().trace.regions[index];
  const bool is_shared = region.space == ptx::Space::shared;
  const Element element = view.explorer.element_of(index);
  const int size = bytes_of(element);
  const uint64_t count = region.bytes / size;
  Rect beside;
  const Rect area = view.card(whole, as_is(region.name), {}, &beside);
  view.canvas.text(
      beside,
      {is_shared ? "values_view.shared"_id : "values_view.buffer"_id, {{"count", count}, {"type", name_of(element)}}},
      {Face::small, theme.dim});
  const analysis::Contents* contents = view.explorer.contents(index);
  if (contents == nullptr) return view.message(area, "values_view.too_large"_id);

  const std::set<uint64_t> chosen = view.explorer.elements_of_access(view.simulated(), index, size);
  const uint64_t columns = std::bit_floor(uint64_t(std::max((area.w - em(4)) / em(3.4F), 1.0F)));
  ImGui::PushID(index);
  Canvas::list("values", area, divide_up(count, columns), em(1.25F),
               chosen.empty() ? std::nullopt : std::optional(*chosen.begin() / columns), [&](size_t number, Rect row) {
                 view.canvas.text(row.cut_left(em(3.2F), em(0.4F)), as_is(fmt::format("[{}]", number * columns)),
                                  {Face::small_mono, theme.dim, Align::right});
                 for (uint64_t at = number * columns; at < std::min((number + 1) * columns, count); ++at) {
                   const Rect cell = row.column(float(at % columns), float(columns), 2).inset(0, 1);
                   draw_value(view, cell, region, *contents, element, at);
                   if (chosen.contains(at)) Canvas::outline(cell, theme.orange, 1.5F);
                   if (!is_shared && Canvas::clicked(cell)) view.explorer.select_element(region.name, at);
                 }
               });
  ImGui::PopID();
}

}  // namespace

void values_view(const View& view, Rect area) {
  const Trace& trace = view.simulated().trace;
  if (view.explorer.warp_in(view.simulated()) == nullptr) return view.explain_no_detail(area, view.simulated());
  Rect inside = view.card(area.cut_top(em(5.6F), gap()), "values_view.title"_id);
  view.canvas.legend(inside, {{view.theme.orange, "views.selected_access"_id},
                              {view.theme.faded(view.theme.blue), "values_view.stored"_id},
                              {view.theme.faded(view.theme.pink), "values_view.changed"_id},
                              {view.theme.background, "values_view.no_store"_id}});
  const bool is_whole =
      trace.details.size() == trace.shape.grid.volume() && std::ranges::all_of(trace.details, &BlockDetail::complete);
  const Message moment("values_view.moment"_id, {{"warp", view.warp_name()}, {"line", view.selection().line}});
  view.canvas.paragraph(inside, sentences({moment, is_whole ? Message() : "values_view.partial"_id}));
  draw_lane_values(view, view.card(area.cut_bottom(em(8), gap()), "views.lane_values"_id));
  std::vector<int> regions = regions_to_show(view);
  if (regions.empty()) return view.message(area, "values_view.no_buffers"_id);
  regions.erase(regions.begin(), regions.end() - std::min(regions.size(), kMostRegions));
  const size_t across = regions.size() > 3 ? 2 : 1;
  for (size_t i = 0; i < regions.size(); ++i) {
    const size_t row = i / across;
    draw_region(view,
                area.row(float(row), float(divide_up(regions.size(), across)), gap())
                    .column(float(i % across), float(across), gap()),
                regions[i]);
  }
}

}  // namespace warploom::ui
