// The same job as Tile C++: arrays cut into tiles, and one block's operations on whole tiles.
#include <fmt/ranges.h>

#include <cmath>

#include "app/run/figures.h"
#include "app/run/sentences.h"
#include "app/ui/views/array_shape.h"
#include "sim/core/text.h"
#include "sim/costs/coalescing.h"
#include "sim/trace/reporter.h"

namespace warploom::ui {
namespace {

using TileKind = TileEvent::Kind;

bool is_masked(const TileEvent& event, size_t cell) {
  return !event.places.empty() && event.places[cell].region == Place::kUnknown;
}
size_t masked_cells(const TileEvent& event) {
  return std::ranges::count(event.places, Place::kUnknown, [](const Place& it) { return int(it.region); });
}

const app::Sides::Array* array_of(const View& view, const TileEvent& event) {
  const auto live = std::ranges::find_if(event.places, [](const Place& it) { return it.region != Place::kUnknown; });
  const std::vector<app::Sides::Array>& arrays = view.explorer.run().tiles()->arrays;
  const auto found = live == event.places.end()
                         ? arrays.end()
                         : std::ranges::find(arrays, view.explorer.tiles()->trace.regions[live->region].name,
                                             &app::Sides::Array::name);
  return found == arrays.end() ? nullptr : &*found;
}

Message label_of(const View& view, const TileEvent& event) {
  static const std::map<std::string, MessageId> plain{
      {"addf", "tile_view.add"_id},      {"addi", "tile_view.add"_id},      {"subf", "tile_view.subtract"_id},
      {"subi", "tile_view.subtract"_id}, {"mulf", "tile_view.multiply"_id}, {"muli", "tile_view.multiply"_id},
      {"divf", "tile_view.divide"_id},   {"divi", "tile_view.divide"_id},   {"cmpi", "tile_view.compare"_id},
      {"cmpf", "tile_view.compare"_id},  {"mmaf", "tile_view.mma"_id},      {"mmai", "tile_view.mma"_id},
      {"ftof", "tile_view.convert"_id},  {"itof", "tile_view.convert"_id},  {"ftoi", "tile_view.convert"_id}};
  if (event.kind == TileKind::compute)
    return plain.contains(event.operation) ? plain.at(event.operation) : Message::as_is(event.operation);
  const app::Sides::Array* array = array_of(view, event);
  return {event.kind == TileKind::load    ? "tile_view.load"_id
          : event.kind == TileKind::store ? "tile_view.store"_id
                                          : "tile_view.update"_id,
          {{"buffer", array != nullptr ? array->name : ""}}};
}

int last_store(const BlockDetail& block) {
  int index = int(block.tile_events.size()) - 1;
  while (index >= 0 && block.tile_events[index].kind < TileKind::store) --index;
  return index;
}

void draw_strip(const View& view, const Rect& area, const TileEvent& event, Colour colour) {
  // Where cells are finer than pixels, only the share that is masked can be shown.
  if (float(event.values.size()) > area.w / 2) {
    Canvas::fill(area, view.theme.empty);
    return Canvas::fill(Rect(area).cut_left(area.w * (1 - float(masked_cells(event)) / float(event.values.size()))),
                        colour);
  }
  const auto cell = view.canvas.cells(area, int64_t(event.values.size()), 1, [&](int64_t x, int64_t) {
    return is_masked(event, x) ? view.theme.empty : colour;
  });
  if (cell)
    view.canvas.tooltip(
        is_masked(event, cell->column)
            ? "tile_view.masked_cell"_id
            : Text("tile_view.cell_value"_id, {{"cell", cell->column}, {"value", event.values[cell->column]}}));
}

Message who_chooses_threads(const app::Run& run) {
  const auto choice = std::ranges::find(run.choices, run.gpu.architecture, &app::TileChoice::architecture);
  if (choice == run.choices.end() || !choice->problem.empty()) return "tile_view.compiler_chooses"_id;
  return {"tile_view.chosen_threads"_id, {{"threads", choice->threads}}};
}

void draw_compiler(const View& view, Rect area) {
  const app::Run& run = view.explorer.run();
  if (run.twin && run.beneath &&
      view.canvas.button(area.cut_bottom(em(1.8F), em(0.2F)),
                         view.session.shows_beneath() ? "tile_view.show_own"_id : "tile_view.show_beneath"_id)) {
    view.session.show_beneath(!view.session.shows_beneath());
    view.choices.view = ViewKind::overview;
  }
  if (!run.beneath_problem.empty())
    view.canvas.caption(area, {"tile_view.no_threads"_id, {{"why", run.beneath_problem}}},
                        {Face::small, view.theme.orange});
  if (run.choices.empty()) return view.message(area, "tile_view.asking"_id);
  const bool is_roomy = area.h > em(14);
  const auto row = [&](const Text& title, const std::function<Text(const app::TileChoice&)>& cell, Face face) {
    Rect line = area.cut_top(em(is_roomy ? 2.4F : 1.15F));
    view.canvas.text(line.cut_left(em(is_roomy ? 8 : 6.2F)), title,
                     {is_roomy ? Face::large : Face::small, view.theme.dim});
    for (size_t i = 0; i < run.choices.size(); ++i) {
      const Rect place = line.column(float(i), float(run.choices.size()));
      view.canvas.text(
          place, run.choices[i].problem.empty() || face == Face::bold ? cell(run.choices[i]) : run.choices[i].problem,
          {!is_roomy            ? face
           : face == Face::bold ? Face::heading
                                : Face::large,
           0, Align::right});
    }
  };
  row(
      {},
      [](const auto& it) {
        return as_is(it.architecture == 80    ? "Ampere"
                     : it.architecture == 90  ? "Hopper"
                     : it.architecture == 100 ? "Blackwell"
                                              : fmt::format("sm_{}", it.architecture));
      },
      Face::bold);
  row("tile_view.threads"_id, [](const auto& it) { return as_is(std::to_string(it.threads)); }, Face::small);
  row("tile_view.registers"_id, [](const auto& it) { return as_is(std::to_string(it.registers)); }, Face::small);
  row("tile_view.shared_bytes"_id, [](const auto& it) { return as_is(with_commas(it.shared_bytes)); }, Face::small);
  row(as_is("TMA"), [](const auto& it) { return it.uses_tma ? "tile_view.yes"_id : "tile_view.no"_id; }, Face::small);
  row(
      "tile_view.tensor_cores"_id,
      [](const auto& it) { return it.uses_tensor_cores ? "tile_view.yes"_id : "tile_view.no"_id; }, Face::small);
}

Message compare_traffic(const app::Run& run) {
  const TileTraffic traffic = run.tiles()->simulated->trace.tile_traffic.value_or(TileTraffic());
  Message moved("tile_view.traffic"_id, {{"loaded", traffic.loads.sectors}, {"stored", traffic.stores.sectors}});
  const Side& threads = *run.main.simulated;
  const auto counters =
      run.twin && threads.kernel() != nullptr ? analysis::counters_of(*threads.kernel(), threads.trace) : std::nullopt;
  if (!counters) return {"tile_view.traffic_alone"_id, {{"tiles", moved}}};
  return sentences({app::describe_agreement(run),
                    {"tile_view.traffic_of_both"_id,
                     {{"tiles", moved},
                      {"loaded", counters->loads.sectors},
                      {"stored", counters->stores.sectors + counters->atomics.sectors}}}});
}

Message compare_measured_times(const app::Run& run) {
  const app::Sides& tiles = *run.tiles();
  if (!tiles.measured) return {};
  const Side* threads = run.twin ? run.main.measured.get() : nullptr;
  return {threads == nullptr ? "tile_view.time"_id : "tile_view.time_of_both"_id,
          {{"gpu", app::provenance(*tiles.measured)},
           {"time", app::describe_time(tiles, *tiles.measured)},
           {"threads", threads != nullptr ? threads->trace.microseconds.value_or(0) : 0}}};
}

void draw_tiled_arrays(const View& view, Rect area) {
  const app::Run& run = view.explorer.run();
  const Side& side = *view.explorer.tiles();
  view.canvas.caption(area, sentences({compare_traffic(run), compare_measured_times(run)}), {Face::small});
  view.canvas.legend(area, {{view.theme.orange, "tile_view.selected"_id},
                            {view.colour_of_block(side, view.selection().tile_block), "tile_view.colours"_id},
                            key_of_unowned(view, side)});
  const std::vector<app::Sides::Array>& arrays = run.tiles()->arrays;
  for (size_t i = 0; i < arrays.size(); ++i) draw_buffer(view, share_of(area, i, arrays.size()), side, arrays[i], 0);
}

}  // namespace

// With its numbers, where there is room for them.
void draw_tile_values(const View& view, Rect area, const TileEvent& tile) {
  const auto count = int64_t(tile.values.size());
  const int64_t columns = tile.shape.size() > 1 && tile.shape.back() < count
                              ? tile.shape.back()
                              : std::min<int64_t>(count, count > 128 ? 32 : 8);
  const int64_t rows = divide_up(count, columns);
  double low = INFINITY;
  double high = -INFINITY;
  for (const double value : tile.values)
    low = std::isfinite(value) ? std::min(low, value) : low, high = std::isfinite(value) ? std::max(high, value) : high;
  view.canvas.caption(area,
                      {count == 1 ? "tile_view.one_value"_id : "tile_view.range"_id,
                       {{"operation", label_of(view, tile)},
                        {"line", tile.line},
                        {"shape", fmt::to_string(fmt::join(tile.shape, " × "))},
                        {"least", low},
                        {"most", high}}},
                      {Face::small, view.theme.dim});
  const bool has_numbers = area.w / float(columns) > em(2.2F) && area.h / float(rows) > em(1);
  const auto cell = view.canvas.cells(area, columns, rows, [&](int64_t x, int64_t y) -> Colour {
    const int64_t at = y * columns + x;
    if (at >= count || is_masked(tile, at)) return at < count ? view.theme.empty : 0;
    const double share = high > low && std::isfinite(tile.values[at]) ? (tile.values[at] - low) / (high - low) : 0.5;
    return mix(view.theme.panel, view.theme.blue, float(0.15 + share * (has_numbers ? 0.35 : 0.85)));
  });
  for (int64_t at = 0; has_numbers && at < count; ++at) {
    const int64_t row = at / columns;
    if (!is_masked(tile, at))
      view.canvas.number(area.row(float(row), float(rows)).column(float(at % columns), float(columns)).inset(2, 0),
                         tile.values[at], {Face::small, 0, Align::centre});
  }
  if (cell && cell->row * columns + cell->column < count)
    view.canvas.tooltip(as_is(fmt::format("{:g}", tile.values[cell->row * columns + cell->column])));
}

void draw_tiles(const View& view, Rect area) {
  const Trace& trace = view.explorer.tiles()->trace;
  view.canvas.caption(area, who_chooses_threads(view.explorer.run()), {Face::small, view.theme.dim});
  const int store = trace.details.empty() ? -1 : last_store(trace.details.front());
  if (store < 0) return view.message(area, "tile_view.no_store"_id);
  const TileEvent& sample = trace.details.front().tile_events[store];
  const auto blocks = float(trace.shape.grid.volume());
  if (sample.shape.size() > 1 || area.h / blocks < em(1.1F)) {
    if (const app::Sides::Array* array = array_of(view, sample))
      draw_buffer(view, area, *view.explorer.tiles(), *array, 0);
    return;
  }
  area.h = std::min(area.h, blocks * em(5));
  for (const BlockDetail& block : trace.details) {
    Rect row = area.row(float(block.block), blocks, em(0.3F));
    view.canvas.text(row.cut_left(em(3.8F)), block_name(*view.explorer.tiles(), block.block), {Face::small});
    const int own = last_store(block);
    view.canvas.name(fmt::format("tile {}", block.block), row);
    if (own >= 0)
      draw_strip(view, row.inset(3), block.tile_events[own], view.colour_of_block(*view.explorer.tiles(), block.block));
    block.block == view.selection().tile_block ? view.canvas.mark_selected(row)
                                               : Canvas::outline(row, view.theme.empty);
    if (Canvas::clicked(row)) view.explorer.select_tile(block.block, own);
  }
}

void draw_tile_operations(const View& view, Rect area) {
  const BlockDetail* block = view.explorer.tile_block();
  if (block == nullptr || block->tile_events.empty())
    return view.message(area, block == nullptr ? "tile_view.detail_coming"_id : "tile_view.no_tile"_id);
  size_t masked = 0;
  for (const TileEvent& event : block->tile_events) masked = std::max(masked, masked_cells(event));
  const Message path(masked == 0 ? "tile_view.one_path"_id : "tile_view.one_masked_path"_id, {{"cells", masked}});
  view.canvas.caption(area, sentences({block->complete ? Message() : "tile_view.cut"_id, path}),
                      {Face::small, view.theme.dim});
  view.canvas.legend(area, {{view.theme.blue, "tile_view.cell"_id}, {view.theme.empty, "views.masked"_id}});
  view.canvas.text(area.cut_top(em(1), 1), block_name(*view.explorer.tiles(), block->block),
                   {Face::small, view.theme.selection});
  const float height = std::floor(std::clamp(area.h / float(block->tile_events.size()), em(0.95F), em(2)));
  area.h = height * std::floor(area.h / height);
  Canvas::list("operations", area, block->tile_events.size(), height, view.selection().tile_event,
               [&](size_t index, const Rect& whole) {
                 const TileEvent& event = block->tile_events[index];
                 Rect row = whole.inset(3, height > em(1.3F) ? 3 : 1.5F);
                 view.canvas.text(row.cut_left(em(1.6F)), as_is(std::to_string(event.line)),
                                  {Face::small_mono, view.theme.dim});
                 view.canvas.text(row.cut_left(em(5)), label_of(view, event), {Face::small_mono});
                 if (row.w > em(17) || event.shape.size() > 1)
                   view.canvas.text(row.cut_left(em(3.6F)), as_is(fmt::to_string(fmt::join(event.shape, "×"))),
                                    {Face::small_mono, view.theme.dim});
                 draw_strip(view, {row.x, row.y, row.w, row.h + 1}, event, view.theme.blue);
                 if (int(index) == view.selection().tile_event) view.canvas.mark_selected(whole.inset(1, 0.5F));
                 if (Canvas::clicked(whole)) view.explorer.select_tile(block->block, int(index));
               });
}

void draw_tile_footprint(const View& view, Rect area) {
  const TileEvent* event = view.explorer.tile_event();
  const app::Sides::Array* array = event != nullptr ? array_of(view, *event) : nullptr;
  if (array == nullptr) return view.message(area, "tile_view.select"_id);
  std::set<int64_t> sectors;
  for (const uint64_t element : view.explorer.elements_of_tile(array->name))
    sectors.insert(int64_t(element) * bytes_of(array->element) / costs::kSectorBytes);
  const bool is_linked = view.explorer.threads() != nullptr &&
                         view.explorer.lanes_on_tile(view.selection().block, view.selection().warp) != 0;
  view.canvas.caption(area,
                      is_linked ? Text("tile_view.linked"_id, {{"warp", view.warp_name()}}) : "tile_view.unlinked"_id,
                      {Face::small, view.theme.dim});
  view.canvas.caption(
      area,
      {"tile_view.footprint"_id,
       {{"cells", event->places.size() - masked_cells(*event)}, {"buffer", array->name}, {"sectors", sectors.size()}}},
      {Face::bold});
  ImGui::PushID("footprint");
  draw_buffer(view, area, *view.explorer.tiles(), *array, 0);
  ImGui::PopID();
}

void tile_view(const View& view, Rect area) {
  if (view.explorer.tiles() == nullptr)
    return draw_derived_footprints(view, view.card(area, "buffer_map.footprints"_id, ViewKind::arrays));
  view.session.look_beneath();
  const app::Run& run = view.explorer.run();
  const Rect whole = area;
  const Rect top = area.cut_top(area.h * 0.5F, gap());
  Rect last = area.column(2, 3, gap());
  const Rect lowered = run.beneath ? last.cut_bottom(last.h - em(run.twin ? 11.8F : 9.9F), gap()) : Rect();
  std::vector<Picture> pictures{
      {"arrays", "tile_view.arrays"_id, top, [&](Rect inside, Rect) { draw_tiled_arrays(view, inside); }},
      {"operations", "tile_view.operations"_id, area.column(0, 3, gap()),
       [&](Rect inside, Rect) { draw_tile_operations(view, inside); }},
      {"values", "view.values"_id, area.column(1, 3, gap()),
       [&](Rect inside, Rect) {
         if (const TileEvent* tile = view.explorer.tile_event()) draw_tile_values(view, inside, *tile);
       }},
      {"compiler", "tile_view.choices"_id, last, [&](Rect inside, Rect) { draw_compiler(view, inside); }}};
  if (run.beneath)
    pictures.push_back({"instructions", "lowered_view.title"_id, lowered,
                        [&](Rect inside, Rect) { draw_lowered_parts(view, inside); }});
  view.show(whole, pictures);
}

}  // namespace warploom::ui
