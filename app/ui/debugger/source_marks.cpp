// What the debugger adds to the source: breakpoints in its gutter, and values under the mouse.
#include "app/ui/debugger/debugger.h"
#include "sim/core/source_text.h"

namespace warploom::ui {

std::optional<std::string> file_in_sight(const View& view) {
  const debug::Sight* sight = view.session.debugging().sight();
  for (const auto& [path, text] : view.explorer.run().scenario->files) {
    if (sight != nullptr && debug::is_same_file(path, sight->calls[sight->call].file)) return path;
  }
  return std::nullopt;
}

// The first breakpoint that is set from another view opens the debugger, and goes to its line.
bool draw_gutter(const View& view, const Rect& area, const std::string& file, int line) {
  app::Debugging& debugging = view.session.debugging();
  const auto is_here = [&](const debug::Breakpoint& it) {
    return it.line == line && debug::is_same_file(it.file, file);
  };
  const bool is_set = std::ranges::any_of(debugging.traps.breakpoints, is_here);
  const Rect inside{area.x + 4, area.y + 2, area.w - 4 - em(0.2F), area.h - 4};
  const bool is_hovered = Canvas::hovered(inside) && !view.is_veiled;
  view.canvas.name(fmt::format("gutter {}", line), inside);
  if (is_set || is_hovered) {
    Canvas::fill(inside, is_set ? mix(view.theme.panel, view.theme.red, 0.75F) : view.theme.faded(view.theme.red),
                 inside.h / 2);
    view.canvas.text(inside, as_is(std::to_string(line)), {Face::small_mono, 0, Align::centre});
  }
  if (is_hovered && std::ranges::count(view.explorer.findings(), line, &Finding::line) == 0)
    view.canvas.tooltip("debug.set_breakpoint"_id);
  if (!is_hovered || !Canvas::clicked(inside)) return is_hovered;
  debugging.toggle_breakpoint(file, line);
  if (!is_set && std::exchange(view.choices.view, ViewKind::debug) != ViewKind::debug) debugging.go_to_line(file, line);
  return true;
}

void explain_names(const View& view, const Rect& area, const std::string& text, int line, const debug::Sight& sight) {
  const std::string code = only_code(text);
  const auto width_to = [&](size_t end) { return view.canvas.width_of(as_is(text.substr(0, end)), Face::mono); };
  for (size_t first = 0, end = 0, start = 0; first < code.size(); first = std::max(end, first + 1)) {
    for (end = first; end < code.size() && is_name_letter(code[end]);) ++end;
    if (end == first) continue;
    if (first == 0 || code[first - 1] != '.') start = first;  // a member goes with what it is a member of
    const std::string name = code.substr(start, end - start);
    const Rect place{area.x + width_to(first), area.y, width_to(end) - width_to(first), area.h};
    view.canvas.name(fmt::format("{} on line {}", name, line), place);
    if (place.x < area.right() && Canvas::hovered(place)) draw_lanes_of(view, sight, name);
  }
}

}  // namespace warploom::ui
