// The copies, accesses and matrix instructions that the selected tile operation became. A click leads to them.
#include "app/ui/views/view.h"
#include "sim/ptx/matrices.h"

namespace warploom::ui {
namespace {

void go_beneath(const View& view, const analysis::LoweredPart& part) {
  using Kind = analysis::LoweredPart::Kind;
  const Side& threads = *view.explorer.run().beneath->simulated;
  app::Selection where = view.selection();
  const uint64_t block = where.tile_block * threads.trace.shape.cluster_size();
  const Event& event = threads.trace.detail_of(block, part.warp)->events[part.event];
  const ptx::Instruction& instruction = threads.kernel()->instruction(event.instruction);
  view.choices.view = part.kind == Kind::copy            ? ViewKind::copies
                      : part.kind == Kind::access        ? ViewKind::memory
                      : ptx::matrix_form_of(instruction) ? ViewKind::matrices
                                                         : ViewKind::values;
  if (view.explorer.threads() == &*view.explorer.run().beneath) {
    view.explorer.select_warp(block, part.warp);
    return view.explorer.select_event({part.warp, part.event});
  }
  view.session.show_beneath(true, app::Selection{block, part.warp, part.event, instruction.source.line, 0,
                                                 where.tile_block, where.tile_event});
}

}  // namespace

void draw_lowered_parts(const View& view, Rect area) {
  const std::vector<analysis::LoweredPart> parts = view.explorer.lowered_parts();
  if (parts.empty()) return view.canvas.paragraph(area, "lowered_view.none"_id, {Face::small, view.theme.dim});
  view.canvas.caption(area, "lowered_view.click"_id, {Face::small, view.theme.dim});
  Canvas::list("parts", area, parts.size(), em(1.7F), std::nullopt, [&](size_t index, const Rect& row) {
    const analysis::LoweredPart& part = parts[index];
    // Its first words say what it is. The whole of it can be wider than the window.
    const size_t room = std::max<size_t>(size_t((row.w - em(5)) / em(0.5F)), 8);
    const std::string name =
        part.spelling.substr(0, part.spelling.size() > room ? part.spelling.rfind('.', room) : room);
    view.canvas.name("became " + part.spelling.substr(0, part.spelling.find('.')), row);
    if (view.canvas.button(row.inset(0, 1), as_is(fmt::format("{} × {}", part.count, name)), view.theme.accent))
      go_beneath(view, part);
    if (Canvas::hovered(row)) view.canvas.tooltip(as_is(part.spelling));
  });
}

}  // namespace warploom::ui
