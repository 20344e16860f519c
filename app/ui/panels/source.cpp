#include "app/run/sentences.h"
#include "app/ui/debugger/debugger.h"
#include "app/ui/panels/panels.h"
#include "app/ui/panels/syntax.h"
#include "sim/core/text.h"

namespace warploom::ui {
namespace {

float line_height() { return std::round(em(1.32F)); }

std::string as_drawn(std::string_view line) {
  std::string text;
  for (const char letter : line.substr(0, 400))
    text.append(letter == '\t' ? 4 - text.size() % 4 : 1, letter == '\t' ? ' ' : letter);
  return text;
}

void draw_code(const View& view, Rect area, std::string_view line, bool is_instruction = false) {
  const Face face = is_instruction ? Face::small_mono : Face::mono;
  const std::string text = as_drawn(line);
  const bool is_cut = view.canvas.width_of(as_is(text), face) > area.w + 1;
  if (is_cut && Canvas::hovered(area) && !is_debugging(view)) view.canvas.tooltip(as_is(trimmed(text)));
  if (is_cut) view.canvas.text(area.cut_right(em(0.6F)), as_is("…"), {face, view.theme.dim});
  const float letter = view.canvas.width_of(as_is("m"), face);
  ImGui::PushClipRect(area.min(), {area.x + std::floor((area.w + 1) / letter) * letter, area.bottom()}, true);
  for (const auto& [part, colour] :
       is_instruction ? coloured_instruction(text, view.theme) : coloured(text, view.theme)) {
    area.w = view.canvas.width_of(as_is(part), face);
    view.canvas.text(area, as_is(part), {face, colour});
    area.x += area.w;
  }
  ImGui::PopClipRect();
}

// Draws a row's highlight and number, and gives the room for its text.
Rect begin_row(const View& view, Rect row, size_t number, bool is_selected) {
  if (is_selected) Canvas::fill(row, view.theme.highlight, 3);
  view.canvas.text(row.cut_left(em(number > 99 ? 2.3F : 1.4F), em(0.45F)), as_is(std::to_string(number)),
                   {Face::small_mono, view.theme.dim, Align::right});
  return row;
}

void draw_cost(const View& view, Rect& row, const app::LineFigures& line) {
  const Totals memory = line.counters.memory();
  const bool wastes =
      double(memory.sectors + memory.wavefronts) > 1.3 * double(memory.ideal_sectors + memory.ideal_wavefronts);
  const std::string share = line.time_share >= 0.005 ? fmt::format("{:.0f}%", 100 * line.time_share) : "";
  const std::string cost = memory.wavefronts > memory.sectors
                               ? app::against_ideal(memory.wavefronts, memory.ideal_wavefronts, memory.shared_requests)
                               : app::against_ideal(memory.sectors, memory.ideal_sectors, memory.global_requests);
  const Text text = as_is(wastes ? cost : share);
  const Rect place = row.cut_right(view.canvas.width_of(text, Face::small) + em(0.3F));
  view.canvas.text(place, text,
                   {Face::small, wastes                   ? view.theme.orange
                                 : line.time_share > 0.25 ? view.theme.text
                                                          : view.theme.dim});
  if (!Canvas::hovered(place)) return;
  const Message time("listing.time"_id, {{"time", 100 * line.time_share}, {"lanes", 100 * line.lane_share()}});
  const Message requests(memory.wavefronts > memory.sectors ? "listing.passes"_id : "listing.sectors"_id,
                         {{"cost", cost}});
  view.canvas.tooltip(cost.empty() ? time : joined("text.lines"_id, std::array{time, requests}));
}

void draw_source(const View& view, const Rect& area, const std::string& path, bool is_tiles) {
  const std::vector<std::string_view> lines = split(view.explorer.run().scenario->files.at(path), '\n');
  const std::string file = os::Path(path).filename();
  const bool has_threads = view.explorer.threads() != nullptr && view.simulated().code->file == file;
  const TileEvent* tile = view.explorer.tile_event();
  const bool debugs = !is_tiles && is_debugging(view);
  const debug::Sight* sight = debugs ? view.session.debugging().sight() : nullptr;
  const int selected = is_tiles      ? (tile != nullptr ? tile->line : 0)
                       : debugs      ? (sight != nullptr ? sight->calls[sight->call].line : 0)
                       : has_threads ? view.selection().line
                                     : 0;
  Canvas::list(is_tiles ? "tiles" : "threads", area, lines.size(), line_height(), std::max(selected, 1) - 1,
               [&](size_t index, const Rect& whole) {
                 const int number = int(index) + 1;
                 Rect row = begin_row(view, whole, number, number == selected);
                 const auto is_here = [&](const auto& it) { return it.line == number && it.file == file; };
                 if (const auto finding = std::ranges::find_if(view.explorer.findings(), is_here);
                     finding != view.explorer.findings().end() && !view.is_veiled) {
                   Canvas::fill({whole.x, whole.y + 2, 3, whole.h - 4}, view.theme.of(finding->severity));
                   if (Canvas::hovered({whole.x, whole.y, em(2), whole.h})) view.canvas.tooltip(finding->message);
                 }
                 if (const auto figures = std::ranges::find_if(view.explorer.lines(), is_here);
                     figures != view.explorer.lines().end() && !view.is_veiled)
                   draw_cost(view, row, *figures);
                 draw_code(view, row, lines[index]);
                 view.canvas.name(fmt::format("{} line {}", file, number), whole);
                 if (sight != nullptr) explain_names(view, row, as_drawn(lines[index]), number, *sight);
                 if (!is_tiles && draw_gutter(view, Rect(whole).cut_left(row.x - whole.x), file, number)) return;
                 if (!Canvas::clicked(whole)) return;
                 is_tiles ? view.explorer.select_tile_line(number)
                 : debugs ? view.session.debugging().go_to_line(file, number)
                          : view.explorer.select_line(number);
               });
}

// Rows of PTX or of machine code, each with the PTX instruction that it stands for.
void draw_listing(const View& view, const Rect& area, const std::vector<int>& origins,
                  const std::function<std::string(size_t)>& text_of) {
  const Kernel& kernel = *view.simulated().kernel();
  const WarpDetail* warp = view.explorer.warp_in(view.simulated());
  const int current = warp != nullptr ? warp->events[view.selection().event].instruction : -1;
  const size_t place = std::ranges::find(origins, current) - origins.begin();
  Canvas::list("listing", area, origins.size(), line_height(),
               place < origins.size() ? std::optional(place) : std::nullopt, [&](size_t index, const Rect& whole) {
                 const int line = origins[index] < 0 ? 0 : kernel.instruction(origins[index]).source.line;
                 draw_code(view, begin_row(view, whole, line, line == view.selection().line), text_of(index), true);
                 if (origins[index] == current) view.canvas.mark_selected(whole.inset(1));
                 if (!Canvas::clicked(whole) || warp == nullptr) return;
                 const auto event = std::ranges::find(warp->events, origins[index], &Event::instruction);
                 event != warp->events.end()
                     ? view.explorer.select_event(view.simulated(), int(event - warp->events.begin()))
                     : view.explorer.select_line(line);
               });
}

void draw_ptx(const View& view, const Rect& area) {
  const Kernel& kernel = *view.simulated().kernel();
  std::vector<int> instructions;
  kernel.flow.for_each_instruction([&](int i) { instructions.push_back(i); });
  draw_listing(view, area, instructions, [&](size_t row) {
    std::string text(kernel.module->statement(instructions[row]));
    std::erase(text, '\t');
    return text;
  });
}

void draw_machine_code(const View& view, const Rect& area) {
  const auto [listing, problem] = view.session.machine_listing();
  const std::vector<int>& origins = view.simulated().kernel()->lowering.origin;
  if (!listing) return view.message(area, problem.empty() ? "listing.disassembling"_id : problem);
  if (listing->size() != origins.size()) return view.message(area, "listing.does_not_fit"_id);
  draw_listing(view, area, origins, [&](size_t row) { return (*listing)[row]; });
}

}  // namespace

void source_panel(const View& view, Rect area) {
  const SourceTab tab = view.choices.source_tab;
  if (tab == SourceTab::ptx || tab == SourceTab::sass) {
    if (view.explorer.threads() == nullptr) return view.message(area, "listing.no_threads"_id);
    return tab == SourceTab::ptx ? draw_ptx(view, area) : draw_machine_code(view, area);
  }
  const app::Run& run = view.explorer.run();
  const std::string& source = run.scenario->main.at(run.settings).source;
  area.h = line_height() * std::floor(area.h / line_height());
  if (is_debugging(view)) return draw_source(view, area, file_in_sight(view).value_or(source), false);
  // The twin gives way when room is short, unless it is what the user is looking at.
  const bool is_on_tiles =
      view.selection().is_from_tile || view.choices.view == ViewKind::tile || view.session.shows_beneath();
  const bool has_room = area.h > line_height() * 15 && view.choices.view == ViewKind::overview;
  if (!run.twin || !(is_on_tiles || has_room)) return draw_source(view, area, source, run.tiles() == &run.main);
  if (area.h > line_height() * 15) {
    const auto lines = float(std::ranges::count(run.scenario->files.at(source), '\n'));
    draw_source(
        view,
        area.cut_top(line_height() *
                         std::floor(std::min(lines, (area.h - em(2)) * (is_on_tiles ? 0.45F : 0.62F) / line_height())),
                     em(0.4F)),
        source, false);
    Canvas::line(area.min(), {area.right(), area.y}, view.theme.control);
  }
  view.canvas.text(area.cut_top(em(1.8F)), as_is("Tile C++"), {Face::bold});
  area.h = line_height() * std::floor(area.h / line_height());
  draw_source(view, area, run.scenario->tile->at(run.settings).source, true);
}

}  // namespace warploom::ui
