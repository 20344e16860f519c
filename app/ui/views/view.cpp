#include "app/ui/views/view.h"

#include <cmath>

namespace warploom::ui {

std::string in_bytes(double bytes) {
  constexpr std::array kUnits{"B", "KiB", "MiB", "GiB", "TiB"};
  size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  return fmt::format("{:g} {}", bytes < 100 ? std::round(bytes * 10) / 10 : std::round(bytes), kUnits[unit]);
}

Message block_name(const Side& side, uint64_t block) {
  return {"views.block"_id, {{"block", side.trace.shape.grid.name_of(block)}}};
}

const Side& View::chosen_side(Rect& tabs) const {
  if (measured() == nullptr) return simulated();
  canvas.tabs(tabs, {"views.simulated_title"_id, "views.measured_title"_id}, choices.side);
  return choices.side == 1 ? *measured() : simulated();
}

Rect Frame::card(const Rect& area, const Text& title, std::optional<ViewKind> enlarges_to, Rect* beside_title) const {
  Canvas::fill(area, theme.panel, em(0.4F));
  Rect inside = area.inset(em(0.7F), em(0.4F));
  Rect top = inside.cut_top(em(1.5F), em(0.2F));
  if (enlarges_to &&
      canvas.icon_button(top.cut_right(em(1.4F), em(0.2F)),
                         {"views.enlarge"_id, {{"view", traits_of(*enlarges_to).title}}}, Icon::enlarge, theme.panel)) {
    choices.view = *enlarges_to;
  }
  canvas.text(top.cut_left(canvas.width_of(title, Face::bold), em()), title, {Face::bold});
  if (beside_title != nullptr) *beside_title = top;
  return inside;
}

void Frame::show(const Rect& whole, const std::vector<Picture>& pictures) const {
  const auto draw = [](const Picture& picture, const Rect& inside, const Rect& beside) {
    ImGui::PushID(picture.name.c_str());
    picture.draw(inside, beside);
    ImGui::PopID();
  };
  Rect beside;
  if (!is_presenting || pictures.size() == 1) {
    for (const Picture& it : pictures) {
      const Rect inside = card(is_presenting ? whole : it.place, it.title, it.enlarges_to, &beside);
      canvas.name("picture " + it.name, inside);
      draw(it, inside, beside);
    }
    return;
  }
  const auto named = std::ranges::find(pictures, choices.picture, &Picture::name);
  const Picture& chosen = named != pictures.end() ? *named : pictures.front();
  Canvas::fill(whole, theme.panel, em(0.4F));
  Rect inside = whole.inset(em(0.7F), em(0.4F));
  beside = inside.cut_top(em(1.7F), em(0.4F));
  canvas.drop_down(beside.cut_left(canvas.width_of(chosen.title) + em(2.4F), em()), "pictures", chosen.title, [&] {
    for (const Picture& it : pictures) {
      if (canvas.menu_item(it.title, &it == &chosen)) choices.picture = it.name;
    }
  });
  if (ImGui::IsKeyPressed(ImGuiKey_P, false) && !ImGui::GetIO().WantTextInput)
    choices.picture = pictures[(&chosen - pictures.data() + 1) % pictures.size()].name;
  canvas.name("picture " + chosen.name, inside);
  draw(chosen, inside, beside);
}

std::vector<Picture> View::both_sides(const Rect& area, const Text& simulated_title,
                                      void (*draw)(const View&, Rect, const Side&)) const {
  std::vector<Picture> pictures;
  for (const Side* side : {&simulated(), measured()}) {
    if (side == nullptr) continue;
    pictures.push_back({name_of(*side), is_measured(*side) ? title_of(*side) : simulated_title,
                        area.column(float(pictures.size()), measured() != nullptr ? 2 : 1, gap()),
                        [this, side, draw](Rect inside, Rect) { draw(*this, inside, *side); }});
  }
  if (choices.side == 1) std::ranges::reverse(pictures);
  return pictures;
}

void Frame::message(const Rect& area, const Text& text) const {
  const Rect room = area.inset(std::max((area.w - em(26)) / 2, 0.0F), 0);
  canvas.paragraph(room.inset(0, std::max((area.h - canvas.height_of(text, room.w)) / 2 - 1, 0.0F)), text,
                   {Face::body, theme.dim, Align::centre});
}

void View::explain_no_detail(const Rect& area, const Side& side) const {
  message(area, is_measured(side)               ? "views.not_followed"_id
                : session.progress() != nullptr ? "views.detail_coming"_id
                                                : "views.did_not_run"_id);
}

void View::explain_no_threads(const Rect& area) const {
  message(area, {"views.no_threads"_id, {{"why", explorer.run().beneath_problem}}});
}

Text View::lesson_text(const app::Words& words) const {
  return as_is(app::fill_in(words.in(language), explorer.run(), *session.outcome().quoted));
}

Colour View::colour_of_block(const Side& side, uint64_t block) const {
  const Dim3 place = side.trace.shape.grid.position_of(block);
  return theme.series(place.x + 2 * place.y + place.z);
}

Message View::warp_name() const {
  return {"views.warp"_id,
          {{"block", simulated().trace.shape.grid.name_of(selection().block)}, {"warp", selection().warp}}};
}

std::string View::source_text(const Side& side, int instruction) const {
  const std::string& file = side.kernel()->module->file_of(instruction);
  const int line = side.kernel()->instruction(instruction).source.line;
  const std::vector<app::LineFigures>& lines = explorer.lines();
  const auto found =
      std::ranges::find_if(lines, [&](const app::LineFigures& it) { return it.line == line && it.file == file; });
  return found == lines.end() || found->text.empty() ? side.kernel()->module->spelling(instruction) : found->text;
}

void draw_view(ViewKind kind, const View& view, const Rect& area) {
  if (traits_of(kind).need == app::ViewTraits::Need::threads && view.explorer.threads() == nullptr)
    return view.explain_no_threads(area);
  switch (kind) {
    case ViewKind::overview: return overview(view, area);
    case ViewKind::mapping: return mapping_view(view, area);
    case ViewKind::chip: return chip_view(view, area);
    case ViewKind::divergence: return divergence_view(view, area);
    case ViewKind::memory: return memory_view(view, area);
    case ViewKind::timeline: return timeline_view(view, area);
    case ViewKind::occupancy: return occupancy_view(view, area);
    case ViewKind::tile: return tile_view(view, area);
    case ViewKind::values: return values_view(view, area);
    case ViewKind::hierarchy: return hierarchy_view(view, area);
    case ViewKind::arrays: return arrays_view(view, area);
    case ViewKind::flow: return flow_view(view, area);
    case ViewKind::output: return output_view(view, area);
    case ViewKind::debug: return debug_view(view, area);
    case ViewKind::compare: return compare_view(view, area);
    case ViewKind::roofline: return roofline_view(view, area);
    case ViewKind::copies: return copies_view(view, area);
    case ViewKind::matrices: return matrices_view(view, area);
    case ViewKind::chart: return chart_view(view, area);
    case ViewKind::host: return host_view(view, area);
  }
}

}  // namespace warploom::ui
