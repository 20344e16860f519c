// The same job as Tile C++: arrays cut into tiles, and one block's operations on whole tiles.
#include <fmt/ranges.h>

#include <cmath>

#include "app/run/figures.h"
#include "app/run/sentences.h"
#include "app/ui/views/view.h"
#include "sim/core/text.h"
#include "sim/costs/coalescing.h"
#include "sim/trace/reporter.h"

namespace warploom::ui {
namespace {

using Kind = TileEvent::Kind;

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

std::string label_of(const View& view, const TileEvent& event) {
  static const std::map<std::string, const char*> plain{
      {"addf", "add"},      {"addi", "add"},    {"subf", "subtract"}, {"subi", "subtract"}, {"mulf", "multiply"},
      {"muli", "multiply"}, {"divf", "divide"}, {"divi", "divide"},   {"cmpi", "compare"},  {"cmpf", "compare"},
      {"mmaf", "mma"},      {"mmai", "mma"},    {"ftof", "convert"},  {"itof", "convert"},  {"ftoi", "convert"}};
  if (event.kind == Kind::compute) return plain.contains(event.operation) ? plain.at(event.operation) : event.operation;
  const app::Sides::Array* array = array_of(view, event);
  return fmt::format("{} {}",
                     event.kind == Kind::load    ? "load"
                     : event.kind == Kind::store ? "store"
                                                 : "update",
                     array != nullptr ? array->name : "");
}

int last_store(const BlockDetail& block) {
  int index = int(block.tile_events.size()) - 1;
  while (index >= 0 && block.tile_events[index].kind < Kind::store) --index;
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
    view.canvas.tooltip(is_masked(event, cell->column)
                            ? "A masked cell"
                            : fmt::format("Cell {}: {:g}", cell->column, event.values[cell->column]));
}

std::string who_chooses_threads(const app::Run& run) {
  const auto choice = std::ranges::find(run.choices, run.gpu.architecture, &app::TileChoice::architecture);
  if (choice == run.choices.end() || !choice->problem.empty())
    return "One thread is launched for each block; the compiler chooses how many run.";
  return fmt::format("Launched with 1 thread a block; the compiler chose {}.", choice->threads);
}

// The selected operation's tile, with its numbers where there is room for them.
void draw_values(const View& view, Rect area) {
  const TileEvent* event = view.explorer.tile_event();
  if (event == nullptr) return;
  const auto count = int64_t(event->values.size());
  const int64_t columns = event->shape.size() > 1 && event->shape.back() < count
                              ? event->shape.back()
                              : std::min<int64_t>(count, count > 128 ? 32 : 8);
  const int64_t rows = divide_up(count, columns);
  double low = INFINITY;
  double high = -INFINITY;
  for (const double value : event->values)
    low = std::isfinite(value) ? std::min(low, value) : low, high = std::isfinite(value) ? std::max(high, value) : high;
  view.canvas.caption(area,
                      count == 1 ? fmt::format("{} on line {}: one value", label_of(view, *event), event->line)
                                 : fmt::format("{} on line {}: {} cells, from {:g} to {:g}", label_of(view, *event),
                                               event->line, fmt::join(event->shape, " × "), low, high),
                      {Face::small, view.theme.dim});
  const bool has_numbers = area.w / float(columns) > em(2.2F) && area.h / float(rows) > em(1);
  const auto cell = view.canvas.cells(area, columns, rows, [&](int64_t x, int64_t y) -> Colour {
    const int64_t at = y * columns + x;
    if (at >= count || is_masked(*event, at)) return at < count ? view.theme.empty : 0;
    const double share =
        high > low && std::isfinite(event->values[at]) ? (event->values[at] - low) / (high - low) : 0.5;
    return mix(view.theme.panel, view.theme.blue, float(0.15 + share * (has_numbers ? 0.35 : 0.85)));
  });
  for (int64_t at = 0; has_numbers && at < count; ++at) {
    const int64_t row = at / columns;
    if (!is_masked(*event, at))
      view.canvas.number(area.row(float(row), float(rows)).column(float(at % columns), float(columns)).inset(2, 0),
                         event->values[at], {Face::small, 0, Align::centre});
  }
  if (cell && cell->row * columns + cell->column < count)
    view.canvas.tooltip(fmt::format("{:g}", event->values[cell->row * columns + cell->column]));
}

void draw_compiler(const View& view, Rect area) {
  const app::Run& run = view.explorer.run();
  if (run.twin && run.beneath &&
      view.canvas.button(area.cut_bottom(em(1.8F), em(0.2F)), view.session.shows_beneath()
                                                                  ? "Show the SIMT kernel's threads again"
                                                                  : "Show the compiler's threads in the other views")) {
    view.session.show_beneath(!view.session.shows_beneath());
    view.choices.view = "overview";
  }
  view.canvas.caption(
      area, run.beneath_problem.empty() ? "" : "Its threads cannot be shown: " + run.beneath_problem.english(),
      {Face::small, view.theme.orange});
  if (run.choices.empty()) return view.message(area, "Asking the tile compiler…");
  const auto row = [&](const char* title, const std::function<std::string(const app::TileChoice&)>& cell, Face face) {
    Rect line = area.cut_top(em(1.15F));
    view.canvas.text(line.cut_left(em(6.2F)), title, {Face::small, view.theme.dim});
    for (size_t i = 0; i < run.choices.size(); ++i) {
      const Rect place = line.column(float(i), float(run.choices.size()));
      view.canvas.text(place,
                       run.choices[i].problem.empty() || face == Face::bold ? cell(run.choices[i])
                                                                            : run.choices[i].problem.english(),
                       {face, 0, Align::right});
    }
  };
  row(
      "",
      [](const auto& it) {
        return it.architecture == 80    ? "Ampere"
               : it.architecture == 90  ? "Hopper"
               : it.architecture == 100 ? "Blackwell"
                                        : fmt::format("sm_{}", it.architecture);
      },
      Face::bold);
  row("threads", [](const auto& it) { return std::to_string(it.threads); }, Face::small);
  row("registers", [](const auto& it) { return std::to_string(it.registers); }, Face::small);
  row("shared bytes", [](const auto& it) { return with_commas(it.shared_bytes); }, Face::small);
  row("TMA", [](const auto& it) { return it.uses_tma ? "yes" : "no"; }, Face::small);
  row("tensor cores", [](const auto& it) { return it.uses_tensor_cores ? "yes" : "no"; }, Face::small);
}

std::string compare_with_threads(const app::Run& run) {
  const app::Sides& tiles = *run.tiles();
  const TileTraffic traffic = tiles.simulated->trace.tile_traffic.value_or(TileTraffic());
  std::string text = fmt::format("The tiles move {} in {}", counted(traffic.loads.bytes + traffic.stores.bytes, "byte"),
                                 counted(traffic.loads.sectors + traffic.stores.sectors, "sector"));
  if (run.twin) {
    const Side& threads = *run.main.simulated;
    const uint64_t sectors =
        threads.kernel() != nullptr ? analysis::counters_of(*threads.kernel(), threads.trace)->memory().sectors : 0;
    text =
        fmt::format("{} {}; the threads, {}", app::describe_agreement(run).english(), text, counted(sectors, "sector"));
  }
  if (tiles.measured)
    text += fmt::format(". On the {}, the tiles took {}", app::provenance(*tiles.measured).english(),
                        app::describe_time(tiles, *tiles.measured).english());
  if (tiles.measured && run.twin && run.main.measured)
    text += fmt::format(", and the threads {:.2f} µs", run.main.measured->trace.microseconds.value_or(0));
  return text + ".";
}

}  // namespace

void draw_tiles(const View& view, Rect area) {
  const Trace& trace = view.explorer.tiles()->trace;
  view.canvas.caption(area, who_chooses_threads(view.explorer.run()), {Face::small, view.theme.dim});
  const int store = trace.details.empty() ? -1 : last_store(trace.details.front());
  if (store < 0) return view.message(area, "No store is on record for the first block.");
  const TileEvent& sample = trace.details.front().tile_events[store];
  const auto blocks = float(trace.shape.grid.volume());
  if (sample.shape.size() > 1 || area.h / blocks < em(1.1F)) {
    if (const app::Sides::Array* array = array_of(view, sample))
      draw_buffer(view, area, *view.explorer.tiles(), *array, 0);
    return;
  }
  area.h = std::min(area.h, blocks * em(3));
  for (const BlockDetail& block : trace.details) {
    Rect row = area.row(float(block.block), blocks, em(0.3F));
    view.canvas.text(row.cut_left(em(3.8F)), "block " + trace.shape.grid.name_of(block.block), {Face::small});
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
    return view.message(area, block == nullptr ? "Interpreting this block in detail…" : "This block works on no tile.");
  size_t masked = 0;
  for (const TileEvent& event : block->tile_events) masked = std::max(masked, masked_cells(event));
  view.canvas.caption(
      area,
      fmt::format(
          "{}One path for the whole block{}.", block->complete ? "" : "Only the start is kept. ",
          masked == 0 ? ", and no cell masked" : fmt::format(": {} masked, and no branch", counted(masked, "cell"))),
      {Face::small, view.theme.dim});
  view.canvas.legend(area, {{view.theme.blue, "cell"}, {view.theme.empty, "masked"}});
  view.canvas.text(area.cut_top(em(1), 1), "block " + view.explorer.tiles()->trace.shape.grid.name_of(block->block),
                   {Face::small, view.theme.selection});
  const float height = std::floor(std::clamp(area.h / float(block->tile_events.size()), em(0.95F), em(2)));
  area.h = height * std::floor(area.h / height);
  Canvas::list("operations", area, block->tile_events.size(), height, view.selection().tile_event,
               [&](size_t index, const Rect& whole) {
                 const TileEvent& event = block->tile_events[index];
                 Rect row = whole.inset(3, height > em(1.3F) ? 3 : 1.5F);
                 view.canvas.text(row.cut_left(em(1.6F)), std::to_string(event.line),
                                  {Face::small_mono, view.theme.dim});
                 view.canvas.text(row.cut_left(em(5)), label_of(view, event), {Face::small_mono});
                 if (row.w > em(17) || event.shape.size() > 1)
                   view.canvas.text(row.cut_left(em(3.6F)), fmt::format("{}", fmt::join(event.shape, "×")),
                                    {Face::small_mono, view.theme.dim});
                 draw_strip(view, {row.x, row.y, row.w, row.h + 1}, event, view.theme.blue);
                 if (int(index) == view.selection().tile_event) view.canvas.mark_selected(whole.inset(1, 0.5F));
                 if (Canvas::clicked(whole)) view.explorer.select_tile(block->block, int(index));
               });
}

void draw_tile_footprint(const View& view, Rect area) {
  const TileEvent* event = view.explorer.tile_event();
  const app::Sides::Array* array = event != nullptr ? array_of(view, *event) : nullptr;
  if (array == nullptr) return view.message(area, "Select a load or a store to see where its tile lies.");
  std::set<int64_t> sectors;
  for (const uint64_t element : view.explorer.elements_of_tile(array->name))
    sectors.insert(int64_t(element) * bytes_of(array->element) / costs::kSectorBytes);
  const bool is_linked = view.explorer.threads() != nullptr &&
                         view.explorer.lanes_on_tile(view.selection().block, view.selection().warp) != 0;
  view.canvas.caption(area,
                      is_linked ? fmt::format("in orange; {} works on them too", view.warp_name())
                                : "in orange; other colours are other blocks",
                      {Face::small, view.theme.dim});
  view.canvas.caption(area,
                      fmt::format("{} of {}, in {}", counted(event->places.size() - masked_cells(*event), "cell"),
                                  array->name, counted(sectors.size(), "sector")),
                      {Face::bold});
  ImGui::PushID("footprint");
  draw_buffer(view, area, *view.explorer.tiles(), *array, 0);
  ImGui::PopID();
}

void tile_view(const View& view, Rect area) {
  if (view.explorer.tiles() == nullptr) return draw_derived_footprints(view, area);
  view.session.look_beneath();
  const app::Run& run = view.explorer.run();
  Rect inside = view.card(area.cut_top(area.h * 0.5F, gap()), "Each array, cut into tiles");
  view.canvas.caption(inside, compare_with_threads(run), {Face::small});
  view.canvas.legend(inside, {{view.theme.orange, "the selected tile"},
                              {view.theme.blue, "colour = the first block to touch it"},
                              {view.theme.empty, "touched by no traced block"}});
  const std::vector<app::Sides::Array>& arrays = run.tiles()->arrays;
  for (size_t i = 0; i < arrays.size(); ++i)
    draw_buffer(view, inside.column(float(i), float(arrays.size()), em()), *view.explorer.tiles(), arrays[i], 0);
  draw_tile_operations(view, view.card(area.column(0, 3, gap()), "Operations"));
  draw_values(view, view.card(area.column(1, 3, gap()), "Values"));
  draw_compiler(view, view.card(area.column(2, 3, gap()), "What the compiler chose"));
}

}  // namespace warploom::ui
