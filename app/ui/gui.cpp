// The layout.
#include "app/ui/gui.h"

#include "app/program/program_trace.h"
#include "app/scenario/python_source.h"

namespace warploom::ui {
namespace {

// The layout is drawn for this size. A smaller window gets smaller type, down to a floor.
constexpr ImVec2 kDesignSize{1600, 900};
constexpr ImVec2 kViewDesignSize{1100, 600};
constexpr float kSmallestScale = 0.8F;
constexpr float kEditorShare = 0.4F;  // of the width, at least
constexpr float kDebuggerShare = 0.32F;
constexpr float kWidestSourceShare = 0.42F;
constexpr float kPresentingScale = 1.3F;

}  // namespace

Gui::Gui(Window& window, const app::Session::Setup& setup, app::Preferences remembered)
    : session(setup, Window::wake),
      guide(session,
            [this](const os::Path& lesson, size_t step) { leave_file([=, this] { session.open({lesson}, step); }); }),
      preferences(std::move(remembered)),
      window_(window) {
  if (!setup.worker.remote.empty()) preferences.remote = setup.worker.remote;
}

void Gui::open(const os::Path& path, const os::Path& submission, size_t step) {
  choices = {};
  notice = {};
  if (app::is_playlist(path)) {
    guide.follow(app::load_playlist(path));
    is_presenting = true;
  } else {
    guide.leave_playlist();
    session.open({.path = path, .submission = submission}, step);
    if (session.document().is_source()) choices.source_tab = SourceTab::launch;
    if (app::is_program_trace(path)) choices.view = ViewKind::host;
  }
  if (!guide.is_in_course()) preferences.note_opened(path);
}

void Gui::open_exercise(const app::Exercise& exercise) {
  open(app::copy_to_work_on(exercise, exercises_folder));
  choices.source_tab = SourceTab::edit;
}

void Gui::set_style() {
  const app::Language wanted = app::choose_language(preferences.language);
  canvas.language = wanted != app::Language::chinese || canvas.has_chinese() ? wanted : app::Language::english;
  if (canvas.language != wanted) {
    notice = "window.no_font"_id;
    preferences.language = "en";
  }
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  const ImVec2 design = shows_view_alone ? kViewDesignSize : kDesignSize;
  const float fitting = std::max(std::min(size.x / design.x, size.y / design.y), kSmallestScale * window_.scale());
  canvas.theme = preferences.is_light ? Theme::light() : Theme::dark();
  canvas.theme.apply(fitting * float(preferences.zoom) * (is_presenting ? kPresentingScale : 1));
}

void Gui::frame() try {
  session.poll();
  if (const app::TourStep* step = guide.poll())
    choices = {.view = step->view,
               .colour_by = step->colour_by,
               .side = step->shows_measured ? 1U : 0U,
               .follows = Crew(step->follows),
               .lane = step->lane,
               .picture = step->picture};
  guide.note_progress(preferences.studied);
  if (window_.is_asked_to_close()) leave_file([this] { is_closed_ = true; });
  if (const auto path = window_.take_dropped_file()) leave_file([this, path] { open(*path); });
  window_.set_title(session.document().path.filename().string() + (session.document().has_changes() ? " *" : "") +
                    " - Warploom");
  set_style();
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
    draw_progress(whole.inset(em(0.9F), em(0.7F)).cut_bottom(em(1.7F)).cut_right(em(16)));
    draw_dialogs();
    ImGui::PopClipRect();
    ImGui::End();
    canvas.end_frame();
  });
  if (after_drawing_) std::exchange(after_drawing_, nullptr)();
} catch (const InputError& error) {
  notice = error.message;
}

void Gui::lay_out(Rect area) {
  const Frame frame{canvas, canvas.theme, session, choices, canvas.language, preferences.remote, is_presenting};
  std::optional<View> view;
  if (session.explorer() != nullptr)
    view.emplace(frame, *session.explorer(), guide.is_asking() || choices.hides_figures);
  if (shows_view_alone && view) return draw_view_on_show(*view, area.inset(gap()));
  handle_shortcuts();
  toolbar(area, view ? &*view : nullptr);
  area = area.inset(gap() * 1.2F);
  if (view) {
    handle_keys(*view);
    return draw_workspace(*view, area);
  }
  const bool is_loading = session.progress() != nullptr && session.problem().empty();
  if (!is_loading) draw_left(frame, nullptr, area);
  draw_banners(area, false);
  if (!is_loading && session.program() != nullptr) host_view(frame, area);
}

void Gui::draw_banners(Rect& area, bool has_run) {
  const Theme& theme = canvas.theme;
  if (!session.problem().empty())
    draw_banner(area, sentences({has_run ? "window.stale"_id : Message(), session.problem()}), theme.red, {});
  if (!session.gpu_problem().empty() &&
      draw_banner(area, {"window.not_measured"_id, {{"problem", session.gpu_problem()}}}, theme.orange,
                  "window.close"_id))
    session.dismiss_gpu_problem();
  if (!notice.empty() && draw_banner(area, notice, theme.orange, "window.close"_id)) notice = {};
  if (has_run) {
    for (const Message& warning : session.outcome().run->warnings) draw_banner(area, warning, theme.orange, {});
  }
  const app::Document& document = session.document();
  if (!kIsInBrowser && session.can_run_program() && (!document.program || document.is_program_stale) &&
      draw_banner(area, "window.has_main"_id, theme.blue, "window.run_program"_id))
    run_program();
}

bool Gui::draw_banner(Rect& area, const Text& text, Colour colour, const Text& action) {
  const Face face = canvas.say(text).find('\n') != std::string::npos ? Face::small_mono : Face::body;
  const float width = area.w - em(1.4F) - (!action.empty() ? canvas.width_of(action) + em(1.8F) : 0);
  Rect banner = area.cut_top(std::min(canvas.height_of(text, width, face), em(6.6F)) + em(0.9F), gap());
  Canvas::fill(banner, mix(canvas.theme.panel, colour, 0.22F), em(0.4F));
  canvas.name(action.empty() ? "problem" : "notice", banner);
  banner = banner.inset(em(0.7F), em(0.2F));
  canvas.paragraph({banner.x, banner.y + em(0.25F), width, banner.h - em(0.4F)}, text, {face});
  banner.h = em(1.7F);
  return !action.empty() && canvas.button_at(Align::right, banner, action);
}

void Gui::draw_workspace(const View& view, Rect area) {
  const ViewKind shown = view_on_show();
  const bool shows_playback =
      !view.is_veiled && traits_of(shown).time == app::ViewTraits::Time::one_moment &&
      (!is_presenting || shown == ViewKind::chip || shown == ViewKind::arrays || shown == ViewKind::flow);
  if (is_presenting) lesson_banner(view, guide, area);
  if (shows_playback) playback_panel(view, area.cut_bottom(em(is_presenting ? 2.6F : 6.9F), gap()), playback_);
  playback_.is_playing &= shows_playback;
  draw_left(view, &view, area);
  draw_banners(area, true);  // beside the editor and not above it, so that it stays still under a typist
  if (view.is_veiled) return veil(view, guide, area);
  answered_question(view, guide, area);
  if (!is_presenting) draw_view_tabs(area);
  draw_view_on_show(view, area);
}

// They take a second row if they would touch in one.
void Gui::draw_view_tabs(Rect& area) {
  const std::vector<ViewKind> views = views_on_offer();
  std::vector<Text> titles;
  std::ranges::transform(views, std::back_inserter(titles), [](ViewKind it) { return traits_of(it).title; });
  const bool fits = canvas.width_of_tabs(titles) - float(titles.size()) * em(0.55F) < area.w - em(0.6F);
  const size_t in_a_row = fits ? titles.size() : divide_up(titles.size(), 2);
  const size_t shown = std::ranges::find(views, view_on_show()) - views.begin();
  for (size_t first = 0; first < titles.size(); first += in_a_row) {
    const auto row = std::span(titles).subspan(first, std::min(in_a_row, titles.size() - first));
    Rect tabs = area.cut_top(em(1.6F), em(0.3F)).inset(em(0.3F), 0);
    size_t chosen = shown - first;
    if (canvas.tabs(tabs, {row.begin(), row.end()}, chosen)) choices.view = views[first + chosen];
  }
}

void Gui::draw_left(const Frame& frame, const View* view, Rect& area) {
  const float width = area.w;
  const float share = choices.source_tab == SourceTab::edit ? kEditorShare
                      : choices.view == ViewKind::debug     ? kDebuggerShare
                                                            : 0;
  const float least = std::max(width * share, is_presenting ? em(25) : 0);
  // Until the user drags its edge, the panel is as wide as the source's lines, within reason.
  const bool fits_source = view != nullptr && preferences.source_share == app::Preferences().source_share;
  const float wanted = std::max({width * float(preferences.source_share), least,
                                 fits_source ? std::min(width_of_source(*view), width * kWidestSourceShare) : 0});
  Rect left = area.cut_left(std::round(view == nullptr && session.program() == nullptr ? width * 0.6F : wanted));
  const Rect handle = area.cut_left(gap() * 1.2F);
  ImGui::SetCursorScreenPos(handle.min());
  ImGui::InvisibleButton("splitter", {std::max(handle.w, 1.0F), std::max(handle.h, 1.0F)});
  if (ImGui::IsItemHovered() || ImGui::IsItemActive()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  if (ImGui::IsItemActive()) preferences.source_share = std::clamp(ImGui::GetMousePos().x / width, 0.15F, 0.6F);
  Canvas::fill(left, canvas.theme.panel, em(0.4F));
  left = left.inset(em(0.5F), em(0.3F));

  const bool is_python = view != nullptr && app::is_python(view->explorer.run().main.simulated->code->file);
  std::vector<Text> tabs{as_is(is_python ? "Python" : "CUDA"), as_is("PTX"), as_is("SASS"), "window.edit"_id};
  if (session.draft() != nullptr && session.document().launch == 0) tabs.emplace_back("window.launch"_id);
  size_t tab = size_t(choices.source_tab) < tabs.size() ? size_t(choices.source_tab) : 0;
  Rect top = left.cut_top(em(1.7F), em(0.3F));
  if (canvas.tabs(top, tabs, tab)) choices.source_tab = SourceTab(tab);
  if (view != nullptr) draw_launch(*view, left, view->explorer.run().main);
  if (view != nullptr) notes_panel(*view, left, left.h * 0.18F);
  if (view != nullptr && !is_presenting && SourceTab(tab) != SourceTab::edit) lesson_panel(*view, guide, left);
  if (SourceTab(tab) == SourceTab::launch) {
    if (launch_form(frame, left)) save_scenario();
  } else if (SourceTab(tab) == SourceTab::edit || view == nullptr) {
    if (!editor_notice.empty()) draw_banner(left, editor_notice, canvas.theme.blue, {});
    if (editor_panel(frame, left)) save_edits();
  } else {
    if (tab == 0 && !view->is_veiled && top.w > em(6))
      canvas.text(top, "window.share_of_time"_id, {Face::small, canvas.theme.dim, Align::right});
    source_panel(*view, left);
  }
}

bool Gui::offers(ViewKind kind) const {
  const app::TourStep* step = session.outcome().step;
  app::Explorer* explorer = session.explorer();
  switch (traits_of(kind).need) {
    case app::ViewTraits::Need::flop: return explorer != nullptr && explorer->roofline();
    case app::ViewTraits::Need::copies: return explorer != nullptr && explorer->has_copies();
    case app::ViewTraits::Need::matrices: return explorer != nullptr && explorer->has_matrices();
    case app::ViewTraits::Need::chart: return step != nullptr && step->chart;
    case app::ViewTraits::Need::program: return session.program() != nullptr;
    default: return true;
  }
}

std::vector<ViewKind> Gui::views_on_offer() const {
  std::vector<ViewKind> views;
  for (const app::ViewTraits& view : app::kViews) {
    if (offers(view.kind)) views.push_back(view.kind);
  }
  return views;
}

void Gui::draw_view_on_show(const View& view, const Rect& area) {
  view_area_ = area;
  draw_view(view_on_show(), view, area);
}

// Work that is over in a blink is not worth a flicker.
void Gui::draw_progress(Rect area) {
  const Progress* progress = session.progress();
  busy_seconds_ = progress == nullptr ? 0 : busy_seconds_ + std::min(ImGui::GetIO().DeltaTime, 0.1F);
  if (progress == nullptr || busy_seconds_ < 0.25F) return;
  const uint64_t total = progress->total;
  Message stage = progress->stage.load();
  if (stage.empty()) stage = "window.running"_id;
  Canvas::fill(area.inset(-em(0.2F)), canvas.theme.highlight, em(0.4F));
  if (canvas.button_at(Align::right, area, "window.stop"_id)) session.cancel();
  canvas.text(area,
              total == 0 ? Text("window.busy"_id, {{"stage", stage}})
                         : Text("window.progress"_id, {{"stage", stage}, {"percent", 100 * progress->done / total}}),
              {Face::small, 0, Align::right});
}

}  // namespace warploom::ui
