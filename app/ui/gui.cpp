// The layout, and the keys.
#include "app/ui/gui.h"

namespace warploom::ui {
namespace {

// The layout is drawn for this size. A smaller window gets smaller type, down to a floor.
constexpr ImVec2 kDesignSize{1600, 900};
constexpr float kSmallestScale = 0.8F;
constexpr float kPresentingScale = 1.3F;

}  // namespace

Gui::Gui(Window& window, app::Session::Setup setup)
    : session(std::move(setup), Window::wake), window_(window), remote_(session.setup().worker.remote) {}

void Gui::frame() {
  session.poll();
  if (window_.is_asked_to_close()) leave_file([this] { is_closed_ = true; });
  if (const auto path = window_.take_dropped_file()) leave_file([this, path] { session.open(*path); });
  window_.set_title(session.path().filename().string() + (session.edits().empty() ? "" : " (changed)") + " - Warploom");

  const ImVec2 size = ImGui::GetIO().DisplaySize;
  const float fitting =
      std::max(std::min(size.x / kDesignSize.x, size.y / kDesignSize.y), kSmallestScale * window_.scale());
  canvas.theme = is_light ? Theme::light() : Theme::dark();
  canvas.theme.apply(fitting * zoom_ * (is_presenting_ ? kPresentingScale : 1));
  window_.draw([&] {
    const Rect whole{0, 0, ImGui::GetIO().DisplaySize.x, ImGui::GetIO().DisplaySize.y};
    canvas.begin_frame();
    ImGui::SetNextWindowPos(whole.min());
    ImGui::SetNextWindowSize(whole.max());
    ImGui::Begin("Warploom", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse |
                     ImGuiWindowFlags_NoNav);
    ImGui::PushClipRect(whole.min(), whole.max(), false);
    Canvas::fill(whole, canvas.theme.background);
    lay_out(whole);
    draw_progress(whole.inset(em(0.9F), em(0.7F)).cut_bottom(em(1.7F)).cut_right(em(14)));
    files_.draw(canvas);
    draw_question();
    draw_help();
    ImGui::PopClipRect();
    ImGui::End();
    canvas.end_frame();
  });
  try {
    if (after_drawing_) std::exchange(after_drawing_, nullptr)();
  } catch (const InputError& error) {
    notice_ = error.what();
  }
}

void Gui::lay_out(Rect area) {
  std::optional<View> view;
  if (session.explorer() != nullptr) view.emplace(canvas, canvas.theme, session, *session.explorer(), choices);
  toolbar(area.cut_top(em(3)), view ? &*view : nullptr);
  area = area.inset(gap() * 1.2F);
  if (!session.problem().empty())
    draw_problem(area, (view ? "What you see is stale. " : "") + session.problem(), canvas.theme.red);
  if (!session.gpu_problem().empty()) draw_problem(area, "Not measured: " + session.gpu_problem(), canvas.theme.orange);
  if (!notice_.empty()) draw_problem(area, notice_, canvas.theme.orange);
  if (view) {
    handle_keys(*view);
    draw_workspace(*view, area);
  } else if (!session.problem().empty()) {
    editor_panel(canvas, session, area);
  }
}

void Gui::draw_problem(Rect& area, const std::string& text, Colour colour) {
  const Face face = text.find('\n') != std::string::npos ? Face::small_mono : Face::body;
  Rect banner = area.cut_top(std::min(canvas.height_of(text, area.w - em(7), face), em(8)) + em(0.9F), gap());
  Canvas::fill(banner, mix(canvas.theme.panel, colour, 0.22F), em(0.4F));
  canvas.name("problem", banner);
  banner = banner.inset(em(0.7F), em(0.2F));
  if (colour != canvas.theme.red && canvas.button(banner.cut_right(em(4.5F), em(0.5F)).cut_top(em(1.7F)), "Close")) {
    notice_.clear();
    session.dismiss_gpu_problem();
  }
  canvas.paragraph(banner.inset(0, em(0.2F)), text, {face});
}

void Gui::drag_splitter(const Rect& handle, float window_width) {
  ImGui::SetCursorScreenPos(handle.min());
  ImGui::InvisibleButton("splitter", {handle.w, std::max(handle.h, 1.0F)});
  if (ImGui::IsItemHovered() || ImGui::IsItemActive()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  if (ImGui::IsItemActive()) source_share_ = std::clamp(ImGui::GetMousePos().x / window_width, 0.15F, 0.6F);
}

void Gui::draw_workspace(const View& view, Rect area) {
  const float width = area.w;
  playback_panel(view, area.cut_bottom(em(7.2F), gap()), playback_);
  Rect left = area.cut_left(std::round(width * source_share_));
  drag_splitter(area.cut_left(gap() * 1.2F), width);
  Canvas::fill(left, canvas.theme.panel, em(0.4F));
  left = left.inset(em(0.5F), em(0.3F));
  if (choices.source_tab != 3) notes_panel(view, left, left.h * 0.18F);
  source_panel(view, left);

  size_t chosen = std::ranges::find(kViews, choices.view, &NamedView::name) - kViews.begin();
  if (chosen >= kViews.size()) chosen = 0;
  if (chosen != 0) {
    std::vector<std::string> titles;
    std::ranges::transform(kViews, std::back_inserter(titles), &NamedView::title);
    Rect tabs = area.cut_top(em(1.6F), em(0.3F)).inset(em(0.3F), 0);
    if (canvas.icon_button(tabs.cut_right(em(2)), "Back to the overview (Esc)", Icon::shrink))
      choices.view = "overview";
    if (canvas.tabs(tabs, titles, chosen)) choices.view = kViews[chosen].name;
  }
  view_area_ = area;
  if (kViews[chosen].needs_threads && view.explorer.threads() == nullptr) {
    return view.message(area,
                        "The threads beneath this tile kernel cannot be shown: " + view.explorer.run().beneath_problem);
  }
  kViews[chosen].draw(view, area);
}

void Gui::handle_keys(const View& view) {
  const ImGuiIO& io = ImGui::GetIO();
  const auto pressed = [](ImGuiKey key) { return ImGui::IsKeyPressed(key); };
  if (ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopupId | ImGuiPopupFlags_AnyPopupLevel)) return;
  if (io.KeyCtrl && pressed(ImGuiKey_S)) session.save();
  if (io.KeyCtrl)
    zoom_ = std::clamp(zoom_ + 0.1F * float(pressed(ImGuiKey_Equal) - pressed(ImGuiKey_Minus)), 0.6F, 2.5F);
  if (io.WantTextInput || io.KeyCtrl) return;

  app::Explorer& explorer = view.explorer;
  if (const int way = pressed(ImGuiKey_RightArrow) - pressed(ImGuiKey_LeftArrow); way != 0) {
    io.KeyAlt     ? explorer.select_cycle(view.selection().cycle + way)
    : io.KeyShift ? explorer.step_instructions(way)
                  : explorer.step_lines(way);
  }
  if (const int way = pressed(ImGuiKey_End) - pressed(ImGuiKey_Home); way != 0) explorer.step_lines(way * (1 << 28));
  if (const int way = pressed(ImGuiKey_DownArrow) - pressed(ImGuiKey_UpArrow);
      way != 0 && explorer.threads() != nullptr) {
    const LaunchShape& shape = view.simulated().trace.shape;
    const int64_t warps = shape.warps_per_block();
    const int64_t warp = std::clamp<int64_t>(int64_t(view.selection().block) * warps + view.selection().warp + way, 0,
                                             int64_t(shape.grid.volume()) * warps - 1);
    explorer.select_warp(warp / warps, int(warp % warps));
  }
  if (pressed(ImGuiKey_Space)) toggle_playing(view, playback_);
  if (pressed(ImGuiKey_Escape)) choices.view = "overview";
  if (pressed(ImGuiKey_F5)) is_presenting_ = !is_presenting_;
  if (pressed(ImGuiKey_F1)) ImGui::OpenPopup("help");
  for (size_t i = 0; i < kViews.size(); ++i)
    choices.view = pressed(ImGuiKey(ImGuiKey_1 + i)) ? kViews[i].name : choices.view;
}

}  // namespace warploom::ui
