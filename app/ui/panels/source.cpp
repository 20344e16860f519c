#include "app/run/sentences.h"
#include "app/session/pictures.h"
#include "app/ui/debugger/debugger.h"
#include "app/ui/panels/panels.h"
#include "app/ui/panels/syntax.h"
#include "sim/core/source_text.h"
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

void draw_instruction(const View& view, Rect area, std::string_view line) {
  const Face face = Face::small_mono;
  const std::string text = as_drawn(line);
  const bool is_cut = view.canvas.width_of(as_is(text), face) > area.w + 1;
  if (is_cut && Canvas::hovered(area)) view.canvas.tooltip(as_is(trimmed(text)));
  if (is_cut) view.canvas.text(area.cut_right(em(0.6F)), as_is("…"), {face, view.theme.dim});
  const float letter = view.canvas.width_of(as_is("m"), face);
  ImGui::PushClipRect(area.min(), {area.x + std::floor((area.w + 1) / letter) * letter, area.bottom()}, true);
  for (const auto& [part, colour] : coloured_instruction(text, view.theme)) {
    area.w = view.canvas.width_of(as_is(part), face);
    view.canvas.text(area, as_is(part), {face, colour});
    area.x += area.w;
  }
  ImGui::PopClipRect();
}

// As much of a line as one row of the panel holds.
struct SourceRow {
  int line;
  size_t first = 0;  // in the line as it is drawn
  size_t end = std::string::npos;
  float indent = 0;
};

// A line that is too long goes on in the next row, a little further in.
void add_rows(const Canvas& canvas, int number, std::string_view line, float width, std::vector<SourceRow>& rows) {
  const float letter = canvas.width_of(as_is("m"), Face::mono);
  if (float(line.size() + 3 * std::ranges::count(line, '\t')) * letter <= width) return rows.push_back({number});
  const std::string text = as_drawn(line);
  const size_t spaces = std::min(text.find_first_not_of(' '), text.size());
  const float indent = std::min(float(spaces) * letter, width / 2);
  const std::string_view code = std::string_view(text).substr(spaces);
  if (code.empty()) return rows.push_back({number});
  const size_t head = canvas.lines_of(code, width - indent, Face::mono).front().size();
  rows.push_back({number, spaces, spaces + head, indent});
  for (const std::string_view part :
       canvas.lines_of(trimmed(code.substr(head)), width - indent - 2 * letter, Face::mono)) {
    const size_t first = part.data() - text.data();
    rows.push_back({number, first, first + part.size(), indent + 2 * letter});
  }
}

// The whole line is coloured, so that a comment stays one in its second row.
void draw_code(const View& view, Rect area, const std::string& text, const SourceRow& row, bool is_left_out) {
  const size_t first = std::min(std::max(row.first, text.find_first_not_of(' ')), text.size());
  area.x += view.canvas.width_of(as_is(text.substr(row.first, first - row.first)), Face::mono);
  const float start = area.x;
  size_t at = 0;
  for (const auto& [part, colour] : coloured(text, view.theme)) {
    const size_t from = std::max(at, first);
    const size_t to = std::min(at += part.size(), row.end);
    if (from >= to) continue;
    const Text piece = as_is(text.substr(from, to - from));
    area.w = view.canvas.width_of(piece, Face::mono);
    view.canvas.text(area, piece, {Face::mono, is_left_out ? view.theme.neutral : colour});
    area.x += area.w;
  }
  if (is_left_out) Canvas::line({start, area.centre().y}, {area.x, area.centre().y}, view.theme.dim);
}

float width_of_number(size_t number) { return em(number > 99 ? 2.3F : 1.4F); }

// Draws a row's highlight and number, and gives the room for its text.
Rect begin_row(const View& view, Rect row, size_t number, bool is_selected, bool goes_on = false) {
  if (is_selected) Canvas::fill(row, view.theme.highlight, 3);
  view.canvas.text(row.cut_left(width_of_number(number), em(0.45F)), as_is(goes_on ? "" : std::to_string(number)),
                   {Face::small_mono, view.theme.dim, Align::right});
  return row;
}

// What stands beside a line: its share of the time, or else what it wastes.
struct LineCost {
  explicit LineCost(const app::LineFigures& figures)
      : line(figures),
        memory(line.counters.memory()),
        wastes(double(memory.sectors + memory.wavefronts) >
               1.3 * double(memory.ideal_sectors + memory.ideal_wavefronts)) {}

  bool is_shared() const { return memory.wavefronts > memory.sectors; }
  std::string requests() const {
    return is_shared() ? app::against_ideal(memory.wavefronts, memory.ideal_wavefronts, memory.shared_requests)
                       : app::against_ideal(memory.sectors, memory.ideal_sectors, memory.global_requests);
  }
  Text text() const {
    return as_is(wastes ? requests() : line.time_share >= 0.005 ? fmt::format("{:.0f}%", 100 * line.time_share) : "");
  }
  float width(const Canvas& canvas) const {
    return text().empty() ? 0 : canvas.width_of(text(), Face::small) + em(0.5F);
  }

  const app::LineFigures& line;
  Totals memory;
  bool wastes;
};

void draw_cost(const View& view, Rect row, const LineCost& cost) {
  const Rect place = row.cut_right(cost.width(view.canvas));
  view.canvas.text(place.inset(em(0.25F), 0), cost.text(),
                   {Face::small, cost.wastes                   ? view.theme.orange
                                 : cost.line.time_share > 0.25 ? view.theme.text
                                                               : view.theme.dim});
  if (!Canvas::hovered(place)) return;
  const Message time("listing.time"_id,
                     {{"time", 100 * cost.line.time_share}, {"lanes", 100 * cost.line.lane_share()}});
  const Message requests(cost.is_shared() ? "listing.passes"_id : "listing.sectors"_id, {{"cost", cost.requests()}});
  view.canvas.tooltip(cost.requests().empty() ? time : joined("text.lines"_id, std::array{time, requests}));
}

std::vector<SourceRow> rows_of(const View& view, const std::vector<std::string_view>& lines,
                               const std::map<int, LineCost>& costs, float width) {
  std::vector<SourceRow> rows;
  for (int number = 1; number <= std::ssize(lines); ++number) {
    const float beside = costs.contains(number) ? costs.at(number).width(view.canvas) : 0;
    add_rows(view.canvas, number, lines[number - 1], width - width_of_number(number) - em(0.45F) - beside, rows);
  }
  return rows;
}

void mark_finding(const View& view, const Rect& row, const std::string& file, int line) {
  const auto finding = std::ranges::find_if(view.explorer.findings(),
                                            [&](const Finding& it) { return it.line == line && it.file == file; });
  if (finding == view.explorer.findings().end() || view.is_veiled) return;
  Canvas::fill({row.x, row.y + 2, 3, row.h - 4}, view.theme.of(finding->severity));
  if (Canvas::hovered({row.x, row.y, em(2), row.h})) view.canvas.tooltip(finding->message);
}

int selected_line(const View& view, const std::string& file, bool is_tiles) {
  if (is_tiles) return view.explorer.tile_event() != nullptr ? view.explorer.tile_event()->line : 0;
  if (!is_debugging(view))
    return view.explorer.threads() != nullptr && view.simulated().code->file == file ? view.selection().line : 0;
  const debug::Sight* sight = view.session.debugging().sight();
  return sight != nullptr ? sight->calls[sight->call].line : 0;
}

void draw_source(const View& view, const Rect& area, const std::string& path, bool is_tiles) {
  const std::string& source = view.explorer.run().scenario->files.at(path);
  const std::vector<std::string_view> lines = split(source, '\n');
  const std::string file = os::Path(path).filename().string();
  const bool debugs = !is_tiles && is_debugging(view);
  const debug::Sight* sight = debugs ? view.session.debugging().sight() : nullptr;
  const int selected = selected_line(view, file, is_tiles);
  std::map<int, LineCost> costs;
  for (const app::LineFigures& it : view.explorer.lines()) {
    if (it.file == file && !view.is_veiled) costs.emplace(it.line, it);
  }
  std::vector<SourceRow> rows = rows_of(view, lines, costs, area.w);
  if (float(rows.size()) * line_height() > area.h)
    rows = rows_of(view, lines, costs, area.w - ImGui::GetStyle().ScrollbarSize);
  const std::vector<bool>& left_out = lines_left_out(view, path, source);

  const auto draw_row = [&](size_t index, const Rect& whole) {
    const int number = rows[index].line;
    const bool goes_on = index > 0 && rows[index - 1].line == number;
    const bool is_left_out = size_t(number) <= left_out.size() && left_out[number - 1];
    const std::string text = as_drawn(lines[number - 1]);
    Rect row = begin_row(view, whole, number, number == selected, goes_on);
    const Rect gutter = Rect(whole).cut_left(row.x - whole.x);
    mark_finding(view, whole, file, number);
    if (costs.contains(number) && !goes_on) draw_cost(view, row, costs.at(number));
    row.cut_left(rows[index].indent);
    draw_code(view, row, text, rows[index], is_left_out);
    view.canvas.name(fmt::format("{} line {}{}", file, number, goes_on ? ", continued" : ""), whole);
    if (is_left_out) view.canvas.name(fmt::format("line {} left out", number), whole);
    if (is_left_out && Canvas::hovered(row)) view.canvas.tooltip("listing.left_out"_id);
    if (sight != nullptr)
      explain_names(view, row, only_code(text).substr(rows[index].first, rows[index].end - rows[index].first), number,
                    *sight);
    if ((!is_tiles && !goes_on && draw_gutter(view, gutter, file, number)) || !Canvas::clicked(whole)) return;
    is_tiles ? view.explorer.select_tile_line(number)
    : debugs ? view.session.debugging().go_to_line(file, number)
             : view.explorer.select_line(number);
  };
  Canvas::list(is_tiles ? "tiles" : "threads", area, rows.size(), line_height(),
               std::ranges::lower_bound(rows, selected, {}, &SourceRow::line) - rows.begin(), draw_row);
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
                 draw_instruction(view, begin_row(view, whole, line, line == view.selection().line), text_of(index));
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

float width_of_source(const View& view) {
  const app::Run& run = view.explorer.run();
  const float letter = view.canvas.width_of(as_is("m"), Face::mono);
  float widest = 0;
  for (const std::string_view line : split(run.scenario->files.at(run.scenario->main.at(run.settings).source), '\n')) {
    const float for_its_cost = trimmed(line).starts_with("//") ? 0 : em(2.4F);
    widest = std::max(widest, float(line.size()) * letter + for_its_cost);
  }
  return widest + em(3.6F);
}

void draw_launch(const View& view, Rect& area, const app::Sides& sides) {
  if (!sides.simulated) return;
  const auto written = [](const Dim3& size) {
    return size.rank() == 1   ? std::to_string(size.x)
           : size.rank() == 2 ? fmt::format("dim3({}, {})", size.x, size.y)
                              : fmt::format("dim3({}, {}, {})", size.x, size.y, size.z);
  };
  const LaunchShape& shape = sides.simulated->trace.shape;
  const std::string launch =
      fmt::format("{}<<<{}, {}{}>>>", sides.simulated->code->name, written(shape.grid), written(shape.block),
                  shape.dynamic_shared_bytes > 0 ? fmt::format(", {}", shape.dynamic_shared_bytes) : "");
  const Face face = view.canvas.width_of(as_is(launch), Face::mono) > area.w - em() ? Face::small_mono : Face::mono;
  const float height = std::min(view.canvas.height_of(as_is(launch), area.w - em(), face), em(3.4F));
  const Rect box = area.cut_top(height + em(0.4F), em(0.3F));
  Canvas::fill(box, view.theme.control, em(0.3F));
  view.canvas.paragraph(box.inset(em(0.5F), em(0.15F)), as_is(launch), {face});
  view.canvas.name(launch, box);
}

const std::vector<bool>& lines_left_out(const Frame& frame, const std::string& path, const std::string& text) {
  static const std::vector<bool> none;
  app::Explorer* explorer = frame.session.explorer();
  if (explorer == nullptr) return none;
  const bool is_of_program = frame.session.outcome().loaded->launch != 0;
  return explorer->pictures().inactive_lines(path, text, is_of_program ? frame.session.program() : nullptr);
}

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
  Rect heading = area.cut_top(em(1.9F)).inset(0, em(0.15F));
  view.canvas.text(heading.cut_left(em(4.6F)), as_is("Tile C++"), {Face::bold});
  draw_launch(view, heading, *run.twin);
  area.h = line_height() * std::floor(area.h / line_height());
  draw_source(view, area, run.scenario->tile->at(run.settings).source, true);
}

}  // namespace warploom::ui
