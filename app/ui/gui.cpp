// The layout.
#include "app/ui/gui.h"

#include "app/program/program_trace.h"

namespace warploom::ui {
namespace {

// The layout is drawn for this size. A smaller window gets smaller type, down to a floor.
constexpr ImVec2 kDesignSize{1600, 900};
constexpr ImVec2 kViewDesignSize{1100, 600};
constexpr float kSmallestScale = 0.8F;
constexpr float kEditorShare = 0.4F;  // of the width, at least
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

void Gui::open(const os::Path& path, const os::Path& submission) {
  choices = {};
  notice.clear();
  if (app::is_playlist(path)) {
    guide.follow(app::load_playlist(path));
    is_presenting = true;
  } else {
    guide.leave_playlist();
    session.open({.path = path, .submission = submission});
    if (session.document().is_source()) choices.source_tab = SourceTab::launch;
    if (app::is_program_trace(path)) choices.view = "host";
  }
  if (!guide.is_in_course()) preferences.note_opened(path);
}

void Gui::set_style() {
  const app::Language wanted = app::choose_language(preferences.language);
  const app::Language language = canvas.has_chinese() ? wanted : app::Language::english;
  if (std::exchange(language_, language) != language) canvas.phrasebook = app::Phrasebook(language);
  if (language != wanted) {
    notice = "Chinese needs a font, and none was found. Install Noto Sans CJK (on Debian and Ubuntu: fonts-noto-cjk).";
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
    choices = {.view = step->view, .colour_by = step->colour_by, .side = step->shows_measured ? 1U : 0U};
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
  notice = error.what();
}

void Gui::lay_out(Rect area) {
  const Frame frame{canvas, canvas.theme, session, choices, *language_, preferences.remote};
  std::optional<View> view;
  if (session.explorer() != nullptr)
    view.emplace(frame, *session.explorer(), guide.is_asking() || choices.hides_figures);
  if (shows_view_alone && view) return draw_view(*view, area.inset(gap()));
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
    draw_banner(area,
                as_is((has_run ? canvas.say("What you see is stale.") + " " : "") + canvas.say(session.problem())),
                theme.red, nullptr);
  if (!session.gpu_problem().empty() &&
      draw_banner(area, as_is(canvas.say("Not measured:") + " " + canvas.say(session.gpu_problem())), theme.orange,
                  "Close"))
    session.dismiss_gpu_problem();
  if (!notice.empty() && draw_banner(area, notice, theme.orange, "Close")) notice.clear();
  const app::Document& document = session.document();
  if (session.can_run_program() && (!document.program || document.is_program_stale) &&
      draw_banner(area,
                  "This file has a main(). You see one kernel, with made-up inputs. Running the whole program gives "
                  "every launch with its real ones.",
                  theme.blue, "Run the program…"))
    run_program();
}

bool Gui::draw_banner(Rect& area, const std::string& text, Colour colour, const char* action) {
  const Face face = text.find('\n') != std::string::npos ? Face::small_mono : Face::body;
  const float width = area.w - em(1.4F) - (action != nullptr ? canvas.width_of(action) + em(1.8F) : 0);
  Rect banner = area.cut_top(std::min(canvas.height_of(text, width, face), em(6.6F)) + em(0.9F), gap());
  Canvas::fill(banner, mix(canvas.theme.panel, colour, 0.22F), em(0.4F));
  canvas.name(action != nullptr ? "notice" : "problem", banner);
  banner = banner.inset(em(0.7F), em(0.2F));
  canvas.paragraph({banner.x, banner.y + em(0.25F), width, banner.h - em(0.4F)}, text, {face});
  banner.h = em(1.7F);
  return action != nullptr && canvas.button_at(Align::right, banner, action);
}

void Gui::draw_workspace(const View& view, Rect area) {
  const bool is_timeless = choices.view == "chart" || choices.view == "host" || choices.view == "compare" ||
                           choices.view == "output" || choices.view == "hierarchy" || choices.view == "occupancy";
  const bool shows_playback = !view.is_veiled && !is_timeless && (!is_presenting || choices.view == "chip");
  if (is_presenting) lesson_banner(view, guide, area);
  if (shows_playback) playback_panel(view, area.cut_bottom(em(6.9F), gap()), playback_);
  playback_.is_playing &= shows_playback;
  if (!is_presenting || choices.view != "overview" || view.is_veiled) draw_left(view, &view, area);
  draw_banners(area, true);  // beside the editor and not above it, so that it stays still under a typist
  if (view.is_veiled) return veil(view, guide, area);
  if (!is_presenting) {
    const std::vector<NamedView> views = views_on_offer();
    size_t chosen = std::ranges::find(views, choices.view, &NamedView::name) - views.begin();
    std::vector<std::string> titles;
    std::ranges::transform(views, std::back_inserter(titles), &NamedView::title);
    Rect tabs = area.cut_top(em(1.6F), em(0.3F)).inset(em(0.3F), 0);
    if (canvas.tabs(tabs, titles, chosen)) choices.view = views[chosen].name;
  }
  draw_view(view, area);
}

void Gui::draw_left(const Frame& frame, const View* view, Rect& area) {
  const float width = area.w;
  const float least = choices.source_tab == SourceTab::edit ? width * kEditorShare : is_presenting ? em(25) : 0;
  const float wanted = std::max(width * float(preferences.source_share), least);
  Rect left = area.cut_left(std::round(view == nullptr && session.program() == nullptr ? width * 0.6F : wanted));
  const Rect handle = area.cut_left(gap() * 1.2F);
  ImGui::SetCursorScreenPos(handle.min());
  ImGui::InvisibleButton("splitter", {std::max(handle.w, 1.0F), std::max(handle.h, 1.0F)});
  if (ImGui::IsItemHovered() || ImGui::IsItemActive()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  if (ImGui::IsItemActive()) preferences.source_share = std::clamp(ImGui::GetMousePos().x / width, 0.15F, 0.6F);
  Canvas::fill(left, canvas.theme.panel, em(0.4F));
  left = left.inset(em(0.5F), em(0.3F));

  std::vector<std::string> tabs{"CUDA", "PTX", "SASS", "Edit"};
  if (session.draft() != nullptr && session.document().launch == 0) tabs.emplace_back("Launch");
  size_t tab = size_t(choices.source_tab) < tabs.size() ? size_t(choices.source_tab) : 0;
  Rect top = left.cut_top(em(1.7F), em(0.3F));
  if (canvas.tabs(top, tabs, tab)) choices.source_tab = SourceTab(tab);
  if (view != nullptr) notes_panel(*view, left, left.h * 0.18F);
  if (view != nullptr && !is_presenting && SourceTab(tab) != SourceTab::edit) lesson_panel(*view, guide, left);
  if (SourceTab(tab) == SourceTab::launch) {
    if (launch_form(frame, left)) save_scenario();
  } else if (SourceTab(tab) == SourceTab::edit || view == nullptr) {
    editor_panel(frame, left);
  } else {
    if (tab == 0 && !view->is_veiled && top.w > em(6))
      canvas.text(top, "share of time", {Face::small, canvas.theme.dim, Align::right});
    source_panel(*view, left);
  }
}

std::vector<NamedView> Gui::views_on_offer() const {
  const app::TourStep* step = session.outcome().step;
  std::vector<NamedView> views;
  std::ranges::copy_if(kViews, std::back_inserter(views), [&](const NamedView& it) {
    return it.need == NamedView::Need::chart ? step != nullptr && step->chart
                                             : it.need != NamedView::Need::program || session.program() != nullptr;
  });
  return views;
}

void Gui::draw_view(const View& view, Rect area) {
  const std::vector<NamedView> views = views_on_offer();
  const auto chosen = std::ranges::find(views, choices.view, &NamedView::name);
  const NamedView& named = chosen != views.end() ? *chosen : views.front();
  view_area_ = area;
  if (named.need == NamedView::Need::threads && view.explorer.threads() == nullptr)
    return view.message(
        area, "The threads beneath this tile kernel cannot be shown: " + view.explorer.run().beneath_problem.english());
  named.draw(view, area);
}

// Work that is over in a blink is not worth a flicker.
void Gui::draw_progress(Rect area) {
  const Progress* progress = session.progress();
  busy_seconds_ = progress == nullptr ? 0 : busy_seconds_ + std::min(ImGui::GetIO().DeltaTime, 0.1F);
  if (progress == nullptr || busy_seconds_ < 0.25F) return;
  const uint64_t total = progress->total;
  const std::string stage = Message(progress->stage.load()).english();
  Canvas::fill(area.inset(-em(0.2F)), canvas.theme.highlight, em(0.4F));
  if (canvas.button_at(Align::right, area, "Stop")) session.cancel();
  canvas.text(area,
              fmt::format("{}{}", stage.empty() ? "running" : stage,
                          total == 0 ? "…" : fmt::format(" {}%", 100 * progress->done / total)),
              {Face::small, 0, Align::right});
}

}  // namespace warploom::ui
