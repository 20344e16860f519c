// The launch of a bare source: its kernel, its sizes and its arguments.
#include "app/ui/panels/panels.h"

namespace warploom::ui {
namespace {

using app::Draft;

float row_height() { return em(2); }

bool labelled_field(const Frame& frame, Rect row, const Text& label, const std::string& id, std::string& text) {
  frame.canvas.text(row.cut_left(em(6)), label, {Face::body, frame.theme.dim});
  return frame.canvas.field(row.inset(0, em(0.15F)), id, text);
}

bool edit_argument(const Frame& frame, Rect& area, Draft::Argument& argument) {
  Canvas& canvas = frame.canvas;
  bool is_changed = false;
  area.cut_top(em(0.4F));
  Rect top = area.cut_top(row_height()).inset(0, em(0.15F));
  canvas.drop_down(top.cut_right(em(4.6F), gap()), "type of " + argument.name, as_is(name_of(argument.element)), [&] {
    for (int i = 0; i <= int(Element::f64); ++i) {
      if (!canvas.menu_item(as_is(name_of(Element(i))), Element(i) == argument.element)) continue;
      argument.element = Element(i);
      is_changed = true;
    }
  });
  // A kernel of the user's own has already said which are pointers.
  if (frame.session.document().is_wrapped) {
    canvas.drop_down(
        top.cut_right(em(6.5F), gap()), "kind of " + argument.name,
        argument.is_buffer ? "form.buffer"_id : "form.constant"_id, [&] {
          for (const bool is_buffer : {true, false}) {
            if (!canvas.menu_item(is_buffer ? "form.buffer"_id : "form.constant"_id, is_buffer == argument.is_buffer))
              continue;
            argument.is_buffer = is_buffer;
            is_changed = true;
          }
        });
  }
  canvas.text(top, as_is(argument.name), {Face::mono, frame.theme.blue});
  is_changed |=
      labelled_field(frame, area.cut_top(row_height()), argument.is_buffer ? "form.elements"_id : "form.value"_id,
                     "size of " + argument.name, argument.size);
  if (!argument.is_buffer) return is_changed;
  const Rect row = area.cut_top(row_height());
  if (Canvas::hovered(row)) canvas.tooltip("form.filling_means"_id);
  return labelled_field(frame, row, "form.filled_with"_id, "contents of " + argument.name, argument.init) || is_changed;
}

void edit(const Frame& frame, Rect area, Draft draft) {
  Rect row = area.cut_top(row_height());
  std::optional<std::string> kernel;
  frame.canvas.drop_down(row.cut_right(em(1.7F), 3).inset(0, em(0.15F)), "kernels", {}, [&] {
    for (const std::string& name : draft.kernels)
      kernel =
          frame.canvas.menu_item(as_is(name), name == draft.kernel.substr(0, draft.kernel.find('<'))) ? name : kernel;
  });
  bool is_changed = labelled_field(frame, row, "form.kernel"_id, "kernel", draft.kernel);
  is_changed |= labelled_field(frame, area.cut_top(row_height()), "form.grid"_id, "grid sizes", draft.grid);
  is_changed |= labelled_field(frame, area.cut_top(row_height()), "form.block"_id, "block sizes", draft.block);
  is_changed |=
      labelled_field(frame, area.cut_top(row_height()), "form.shared_bytes"_id, "shared bytes", draft.shared_bytes);
  for (Draft::Constant& constant : draft.constants)
    is_changed |= labelled_field(frame, area.cut_top(row_height()), as_is(constant.name + " ="),
                                 "constant " + constant.name, constant.value);
  for (Draft::Argument& argument : draft.arguments) is_changed |= edit_argument(frame, area, argument);
  if (kernel) frame.session.choose_kernel(*kernel);
  if (is_changed) frame.session.set_draft(std::move(draft));
}

}  // namespace

bool launch_form(const Frame& frame, Rect area) {
  const Draft& draft = *frame.session.draft();
  Rect buttons = area.cut_bottom(em(1.9F), gap());
  const bool is_as_written = frame.session.is_as_written();
  if (frame.canvas.button_at(Align::left, buttons, "form.as_written"_id, is_as_written ? frame.theme.accent : 0))
    frame.session.set_as_written(!is_as_written);
  if (Canvas::hovered(frame.canvas.landmarks[frame.canvas.say("form.as_written"_id)]))
    frame.canvas.tooltip("form.as_written_means"_id);
  float height = row_height() * float(4 + draft.constants.size());
  for (const Draft::Argument& argument : draft.arguments)
    height += row_height() * (argument.is_buffer ? 3 : 2) + em(0.4F);
  Canvas::list("form", area, 1, height + 1, std::nullopt,
               [&](size_t, const Rect& all) { edit(frame, all.inset(2, 0), draft); });
  return frame.canvas.button_at(Align::right, buttons, "form.save"_id);
}

}  // namespace warploom::ui
