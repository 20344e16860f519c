// The launch of a bare source: its kernel, its sizes and its inputs, with a mark on each that is still a guess.
#include <algorithm>

#include "app/guess/fillings.h"
#include "app/ui/panels/panels.h"

namespace warploom::ui {
namespace {

using app::Draft;

// Lays out a copy of the draft as rows, which edit it as they are drawn.
class LaunchForm {
 public:
  LaunchForm(const Frame& frame, Draft original) : draft(std::move(original)), frame_(frame), canvas_(frame.canvas) {
    rows.emplace_back([this](Rect row) { kernel_row(row); });
    add_key("form.grid"_id, "grid sizes", "grid", draft.grid);
    add_key("form.block"_id, "block sizes", "block", draft.block);
    add_key("form.shared_bytes"_id, "shared bytes", "shared_bytes", draft.shared_bytes);
    for (Draft::Constant& it : draft.constants)
      add_key(as_is(it.name + " ="), "constant " + it.name, it.name, it.value);
    for (Draft::Argument& it : draft.arguments) add_input(it, frame.session.document().is_wrapped, {});
    for (Draft::Argument& it : draft.variables) add_input(it, false, "form.variable"_id);
    if (!frame.session.document().is_pasted) add_key("form.include"_id, "include folders", "include", draft.include);
  }

  Draft draft;
  std::vector<std::function<void(Rect)>> rows;
  bool is_changed = false;
  bool has_guesses = false;
  std::optional<std::string> other_kernel;

 private:
  // Editing a guess, or clicking its mark, makes it the user's own.
  void field(Rect row, const std::string& id, std::string& text, bool& is_guess) {
    const Rect mark = row.cut_right(em(1.3F));
    bool is_checked = canvas_.field(row, id, text);
    if (is_guess) {
      canvas_.name("guess at " + id, mark);
      canvas_.text(mark, as_is("?"), {Face::bold, frame_.theme.orange, Align::centre});
      if (Canvas::hovered(mark)) canvas_.tooltip("form.guess_means"_id);
      is_checked |= Canvas::clicked(mark);
    }
    is_guess &= !is_checked;
    is_changed |= is_checked;
  }

  void label(Rect& row, const Text& words, bool is_indented) const {
    Rect room = row.cut_left(em(6.4F));
    room.cut_left(is_indented ? em(0.8F) : 0);
    canvas_.text(room, words, {Face::body, frame_.theme.dim});
  }

  void add_key(const Text& words, const std::string& id, const std::string& key, std::string& text) {
    has_guesses |= draft.guessed.contains(key);
    rows.emplace_back([=, this, &text](Rect row) {
      bool is_guess = draft.guessed.contains(key);
      label(row, words, false);
      field(row, id, text, is_guess);
      if (!is_guess) draft.guessed.erase(key);
    });
  }

  void kernel_row(Rect row) {
    label(row, "form.kernel"_id, false);
    row.cut_right(em(1.3F));
    canvas_.drop_down(row.cut_right(em(1.7F), 3), "kernels", {}, [&] {
      for (const std::string& name : draft.kernels) {
        if (canvas_.menu_item(as_is(name), name == draft.kernel.substr(0, draft.kernel.find('<')))) other_kernel = name;
      }
    });
    is_changed |= canvas_.field(row, "kernel", draft.kernel);
  }

  void type_menu(Rect area, Draft::Argument& input) {
    canvas_.drop_down(area, "type of " + input.name, as_is(name_of(input.element)), [&] {
      for (int i = 0; i <= int(Element::f64); ++i) {
        if (!canvas_.menu_item(as_is(name_of(Element(i))), Element(i) == input.element)) continue;
        input.element = Element(i);
        is_changed = true;
      }
    });
  }

  void kind_menu(Rect area, Draft::Argument& input) {
    const auto name_for = [](bool is_buffer) { return is_buffer ? "form.buffer"_id : "form.constant"_id; };
    canvas_.drop_down(area, "kind of " + input.name, name_for(input.is_buffer), [&] {
      for (const bool is_buffer : {true, false}) {
        if (!canvas_.menu_item(name_for(is_buffer), is_buffer == input.is_buffer)) continue;
        input.is_buffer = is_buffer;
        is_changed = true;
      }
    });
  }

  // A kernel of the user's own has already said which of its parameters are pointers.
  void heading(Rect row, Draft::Argument& input, bool chooses_kind, const Text& remark) {
    Canvas::line({row.x, row.y - em(0.12F)}, {row.right(), row.y - em(0.12F)}, frame_.theme.control);
    row.cut_right(em(1.3F));
    if (input.fields.empty()) {
      type_menu(row.cut_right(em(4.2F), 3), input);
    } else {
      canvas_.text(row.cut_right(em(7)), input.is_buffer ? "form.structs"_id : "form.struct"_id,
                   {Face::small, frame_.theme.dim, Align::right});
    }
    if (chooses_kind && input.declaration.empty()) kind_menu(row.cut_right(em(6.2F), 3), input);
    canvas_.text(row.cut_left(std::min(canvas_.width_of(as_is(input.name), Face::mono) + em(0.6F), row.w)),
                 as_is(input.name), {Face::mono, frame_.theme.blue});
    canvas_.text(row, remark, {Face::small, frame_.theme.dim});
  }

  void contents_row(Rect row, Draft::Argument& buffer) {
    if (Canvas::hovered({row.x, row.y, em(6.4F), row.h})) canvas_.tooltip("form.filling_means"_id);
    label(row, "form.filled_with"_id, true);
    canvas_.drop_down(row.cut_left(em(1.7F), 3), "fillings of " + buffer.name, {}, [&] {
      for (const app::Filling& it : fillings_for(buffer, draft)) {
        if (!canvas_.menu_item(it.name, it.init == buffer.init)) continue;
        buffer.init = it.init;
        buffer.size = it.size;
        buffer.guesses_init = false;
        is_changed = true;
      }
    });
    bool is_guess = buffer.guesses_init && !buffer.init.empty();
    const bool was_changed = is_changed;
    field(row, "contents of " + buffer.name, buffer.init, is_guess);
    if (is_changed != was_changed) buffer.guesses_init = false;
  }

  void add_size(const Text& words, Draft::Argument& input) {
    has_guesses |= input.guesses_size;
    rows.emplace_back([=, this, &input](Rect row) {
      label(row, words, true);
      field(row, "size of " + input.name, input.size, input.guesses_size);
    });
  }

  void add_input(Draft::Argument& input, bool chooses_kind, const Text& remark) {
    rows.emplace_back([=, this, &input](Rect row) { heading(row, input, chooses_kind, remark); });
    if (input.is_buffer || input.fields.empty())
      add_size(input.is_buffer ? "form.elements"_id : "form.value"_id, input);
    if (input.is_buffer && input.fields.empty()) {
      has_guesses |= input.guesses_init && !input.init.empty();
      rows.emplace_back([this, &input](Rect row) { contents_row(row, input); });
    }
    if (!input.offset.empty()) {
      rows.emplace_back([this, &input](Rect row) {
        if (Canvas::hovered(row)) canvas_.tooltip("form.offset_means"_id);
        label(row, "form.offset"_id, true);
        field(row, "offset of " + input.name, input.offset, input.guesses_size);
        if (input.offset.empty()) input.offset = "0";
      });
    }
    for (Draft::Argument& member : input.fields) {
      if (member.is_buffer) {
        add_input(member, false, {});
      } else if (!member.is_padding()) {
        add_size(as_is(member.name.substr(input.name.size())), member);
      }
    }
  }

  const Frame& frame_;
  Canvas& canvas_;
};

void as_written_button(const Frame& frame, Rect& buttons) {
  const bool is_as_written = frame.session.is_as_written() || frame.session.draft()->as_written;
  if (frame.canvas.button_at(Align::left, buttons, "form.as_written"_id, is_as_written ? frame.theme.accent : 0)) {
    if (Draft draft = *frame.session.draft(); std::exchange(draft.as_written, false)) frame.session.set_draft(draft);
    frame.session.set_as_written(!is_as_written);
  }
  if (Canvas::hovered(frame.canvas.landmarks[frame.canvas.say("form.as_written"_id)]))
    frame.canvas.tooltip("form.as_written_means"_id);
}

}  // namespace

bool launch_form(const Frame& frame, Rect area) {
  Rect buttons = area.cut_bottom(em(1.9F), gap());
  as_written_button(frame, buttons);
  LaunchForm form(frame, *frame.session.draft());
  if (form.draft.as_written) frame.canvas.caption(area, "form.kept_as_written"_id, {Face::small, frame.theme.dim});
  if (form.has_guesses) frame.canvas.caption(area, "form.has_guesses"_id, {Face::small, frame.theme.orange});
  Canvas::list("form", area, form.rows.size(), std::round(em(1.8F)), std::nullopt,
               [&](size_t index, const Rect& row) { form.rows[index](row.inset(2, em(0.13F))); });
  if (form.other_kernel) frame.session.choose_kernel(*form.other_kernel);
  if (form.is_changed) frame.session.set_draft(std::move(form.draft));
  return frame.canvas.button_at(Align::right, buttons, "form.save"_id);
}

}  // namespace warploom::ui
