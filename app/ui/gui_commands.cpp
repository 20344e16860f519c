// What the user can ask for: the toolbar, its menus, and the keys.
#include <cmath>

#include "app/files/exports.h"
#include "app/files/overwriting.h"
#include "app/installed/installed.h"
#include "app/program/program_trace.h"
#include "app/ui/debugger/debugger.h"
#include "app/ui/gui.h"
#include "app/ui/panels/dialogs.h"

namespace warploom::ui {
namespace {

bool pressed(ImGuiKey key) { return ImGui::IsKeyPressed(key); }
int way_of(ImGuiKey back, ImGuiKey on) { return int(pressed(on)) - int(pressed(back)); }
bool is_popup_open() { return ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopupId | ImGuiPopupFlags_AnyPopupLevel); }

void step_through_warps(const View& view, int way) {
  if (way == 0 || view.explorer.threads() == nullptr) return;
  const LaunchShape& shape = view.simulated().trace.shape;
  const int64_t warps = shape.warps_per_block();
  const int64_t warp = std::clamp<int64_t>(int64_t(view.selection().block) * warps + view.selection().warp + way, 0,
                                           int64_t(shape.grid.volume()) * warps - 1);
  view.explorer.select_warp(warp / warps, int(warp % warps));
}

void step_through_run(const View& view, int sideways) {
  if (const ImGuiIO& io = ImGui::GetIO(); sideways != 0) {
    io.KeyAlt     ? view.explorer.select_cycle(view.selection().cycle + sideways)
    : io.KeyShift ? view.explorer.step_instructions(sideways)
                  : view.explorer.step_lines(sideways);
  }
  if (const int way = way_of(ImGuiKey_Home, ImGuiKey_End); way != 0) view.explorer.step_instructions(way * kAllTheWay);
  step_through_warps(view, way_of(ImGuiKey_UpArrow, ImGuiKey_DownArrow));
}

}  // namespace

void Gui::run_on_gpu() {
  const auto measure = [this] { session.measure(preferences.remote); };
  const std::optional<Finding> risk = app::reason_not_to_measure(session.explorer()->run());
  if (!risk) return measure();
  question_ = {{"menu.risky"_id, {{"line", risk->line}, {"finding", risk->message}}},
               {{"menu.run_anyway"_id, measure}}};
}

void Gui::run_program() {
  question_ = {{"menu.native"_id, {{"file", session.document().path.filename().string()}}},
               {{"menu.run"_id, [this] {
                   save_edits([this] {
                     session.run_program();
                     choices = {.view = ViewKind::host};
                   });
                 }}}};
}

void Gui::choose_file() {
  files_.show(preferences.recent.empty() ? "." : os::Path(preferences.recent.front()).parent_path(), "",
              [this](const os::Path& path) { leave_file([=, this] { open(path); }); });
}

void Gui::paste() {
  const char* clipboard = ImGui::GetClipboardText();
  after_drawing_ = [this, text = std::string(clipboard != nullptr ? clipboard : "")] {
    leave_file([this, document = app::Document::from_clipboard(text)] {
      guide.leave_playlist();
      session.open(document);
      choices = {.source_tab = SourceTab::launch};
      notice = {};
    });
  };
}

void Gui::open_menu() {
  if (canvas.menu_item("menu.open_lesson"_id)) opens_gallery_ = true;
  if (canvas.menu_item("menu.open_file"_id)) choose_file();
  // A page may read the clipboard only as the user pastes.
  if (canvas.menu_item("menu.paste"_id)) kIsInBrowser ? void(notice = "site.press_paste"_id) : paste();
  if (session.document().launch != 0 && !app::is_trace_file(session.document().path) &&
      canvas.menu_item("menu.own_launch"_id))
    session.show_launch(0);
  if (!preferences.recent.empty()) ImGui::Separator();
  for (const os::Path path : preferences.recent) {
    if (canvas.menu_item(as_is((path.parent_path().filename() / path.filename()).string())))
      leave_file([=, this] { open(path); });
    if (ImGui::IsItemHovered()) canvas.tooltip(as_is(path.string()));
  }
}

void Gui::model_menu() {
  for (const std::string& name : app::profile_names()) {
    try {
      const Profile gpu = app::load_profile(name);
      if (canvas.menu_item(as_is(gpu.name),
                           session.explorer() != nullptr && gpu.name == session.explorer()->run().gpu.name))
        session.set_model(name);
      if (ImGui::IsItemHovered())
        canvas.tooltip({"menu.about_model"_id,
                        {{"architecture", gpu.architecture}, {"sms", gpu.sms}, {"standing", app::standing_of(gpu)}}});
    } catch (const InputError& error) {
      canvas.menu_item(error.message);
    }
  }
  ImGui::Separator();
  if (canvas.menu_item("menu.as_written"_id, session.is_as_written())) session.set_as_written(!session.is_as_written());
}

void Gui::export_menu() {
  const std::string stem = session.document().path.stem().string();
  using Kind = app::Output::Kind;
  const auto ask = [&](MessageId label, const char* ending, const std::function<void(const os::Path&)>& write) {
    if (!canvas.menu_item(label)) return;
    // A frame later, so that the dialog is not in the picture.
    files_.show(".", stem + ending, [this, write](const os::Path& path) {
      after_drawing_ = [=, this] { after_drawing_ = [=] { write(path); }; };
    });
  };
  const std::shared_ptr<const app::Run> run = session.outcome().run;
  const auto offer = [&](MessageId label, const char* ending, Kind kind, const std::function<std::string()>& make) {
    ask(label, ending, [=](const os::Path& path) {
      app::require_safe_to_write({{path, kind}}, app::files_of(*run->scenario));
      os::write_file(path, make());
    });
  };
  offer("menu.export_picture"_id, ".png", Kind::picture, [this] { return Window::picture(view_area_); });
  offer("menu.export_trace"_id, "-run.wlt", run->main.measured ? Kind::measured_trace : Kind::trace,
        [run] { return app::pack_runs({*run}); });
  offer("menu.export_csv"_id, ".csv", Kind::table, [run] { return app::to_csv(*run); });
  offer("menu.export_perfetto"_id, ".json", Kind::json, [run] { return app::to_perfetto(*run); });
  if (session.program() != nullptr)
    ask("menu.export_program"_id, "-program.wlt", [this](const os::Path& path) {
      app::require_safe_to_write({{path, Kind::trace}});
      app::save_program(path, *session.program());
    });
  if (session.outcome().loaded->launch != 0)
    ask("menu.export_launch"_id, "-launch", [this](const os::Path& path) { session.save_launch(path); });
}

void Gui::display_menu() {
  if (canvas.menu_item("menu.dark"_id, !preferences.is_light)) preferences.is_light = false;
  if (canvas.menu_item("menu.light"_id, preferences.is_light)) preferences.is_light = true;
  ImGui::Separator();
  for (const app::LanguageTraits& it : app::languages()) {
    const bool lacks_font = it.language == app::Language::chinese && !canvas.has_chinese();
    const Text name = lacks_font ? Text("menu.chinese"_id) : as_is(Message("language.name"_id).in(it.catalogue()));
    if (canvas.menu_item(name, it.language == canvas.language)) preferences.language = it.code;
  }
  ImGui::Separator();
  if (canvas.menu_item("menu.hide"_id, choices.hides_figures)) choices.hides_figures = !choices.hides_figures;
}

void Gui::toolbar(Rect& area, const View* view) {
  const float width_wanted = view != nullptr ? width_of_sliders(*view) : 0;
  Rect row = area.cut_top(em(3));
  Canvas::fill(row, canvas.theme.panel);
  row = row.inset(em(0.8F), em(0.55F));
  const auto menu = [&](const char* id, const Text& label, void (Gui::*items)()) {
    canvas.drop_down(row.cut_right(canvas.width_of(label) + em(2.3F), gap()), id, label, [&] { (this->*items)(); });
  };
  if (canvas.button_at(Align::right, row, as_is("?"))) ImGui::OpenPopup("help");
  menu("display", "menu.display"_id, &Gui::display_menu);
  if (canvas.button_at(Align::right, row, "menu.present"_id, is_presenting ? canvas.theme.accent : 0))
    is_presenting = !is_presenting;
  if (view != nullptr && !is_presenting) menu("export", "menu.export"_id, &Gui::export_menu);
  if (!kIsInBrowser && view != nullptr && !is_presenting) {
    canvas.drop_down(row.cut_right(em(1.5F), 2), "gpu", {}, [&] {
      ImGui::TextUnformatted(canvas.say("menu.remote"_id).c_str());
      canvas.field({ImGui::GetCursorScreenPos().x, ImGui::GetCursorScreenPos().y, em(24), em(1.8F)}, "remote",
                   preferences.remote);
    });
    if (canvas.button_at(Align::right, row, "menu.measure"_id, canvas.theme.accent, session.problem().empty()))
      run_on_gpu();
  }
  menu("model", view != nullptr ? as_is(view->explorer.run().gpu.name) : Text("menu.model"_id), &Gui::model_menu);
  if (Canvas::hovered(canvas.landmarks["model"]) && !is_popup_open()) canvas.tooltip("menu.model_means"_id);

  const Text title = as_is(view != nullptr ? view->explorer.run().scenario->titles.in(canvas.language)
                                           : session.document().path.filename().string());
  const float title_width =
      std::clamp(canvas.width_of(title) + em(2.4F), em(10), std::max(std::min(row.w - em(6), em(28)), em(10)));
  if (!is_presenting && canvas.button_at(Align::left, row, "menu.lessons"_id)) opens_gallery_ = true;
  canvas.drop_down(row.cut_left(title_width, em()), "open", title, [&] { open_menu(); });
  if (view == nullptr) return;
  if (width_wanted > row.w) {
    row = area.cut_top(em(2.3F));
    Canvas::fill(row, canvas.theme.panel);
    row = row.inset(em(0.8F), 0).cut_top(em(1.9F));
  }
  sliders(*view, row);
}

void Gui::draw_dialogs() {
  files_.draw(canvas);
  draw_help(canvas);
  if (std::exchange(opens_gallery_, false)) ImGui::OpenPopup("gallery");
  if (ImGui::IsPopupOpen("gallery")) {
    const CourseChoice choice = draw_course(canvas, guide, preferences.studied);
    if (choice.lesson != nullptr) leave_file([=, this] { open(choice.lesson->path); });
    if (choice.exercise != nullptr) guide.ask_for(*choice.exercise);
    if (choice.forgets)
      question_ = {"course.really_forget"_id, {{"course.forget"_id, [this] { preferences.studied = {}; }}}};
  }
  if (const app::Exercise* exercise = guide.take_wanted_exercise()) leave_file([=, this] { open_exercise(*exercise); });
  if (const auto then =
          question_ && !ImGui::IsPopupOpen("gallery") ? draw_question(canvas, *question_) : std::nullopt) {
    after_drawing_ = *then;
    question_.reset();
  }
}

void Gui::handle_shortcuts() {
  if (is_popup_open()) return;
  if (pressed(ImGuiKey_F1)) ImGui::OpenPopup("help");
  if (pressed(ImGuiKey_F5)) is_presenting = !is_presenting;
  if (!ImGui::GetIO().KeyCtrl) return;
  if (pressed(ImGuiKey_S)) save();
  if (pressed(ImGuiKey_O)) choose_file();
  if (pressed(ImGuiKey_L)) opens_gallery_ = true;
  if (pressed(ImGuiKey_V) && !ImGui::GetIO().WantTextInput) paste();
  preferences.zoom =
      std::clamp(std::round(10 * preferences.zoom + way_of(ImGuiKey_Minus, ImGuiKey_Equal)) / 10, 0.6, 2.5);
}

void Gui::handle_keys(const View& view) {
  const ImGuiIO& io = ImGui::GetIO();
  if (is_popup_open() || io.WantTextInput || io.KeyCtrl) return;
  // A clicker sends either pair of keys.
  const bool arrows_lead = is_presenting && !io.KeyShift && !io.KeyAlt && guide.place().second > 0;
  const int sideways = way_of(ImGuiKey_LeftArrow, ImGuiKey_RightArrow);
  if (const int way = way_of(ImGuiKey_PageUp, ImGuiKey_PageDown) + (arrows_lead ? sideways : 0); way != 0) {
    if (way < 0 || !std::exchange(choices.hides_figures, false)) guide.go(way > 0 ? 1 : -1);
  } else if (!handle_debugging_keys(view)) {
    step_through_run(view, sideways);
  }
  if (pressed(ImGuiKey_Space)) toggle_playing(view, playback_);
  if (pressed(ImGuiKey_H) || pressed(ImGuiKey_B) || pressed(ImGuiKey_Period))
    choices.hides_figures = !choices.hides_figures;

  const std::vector<ViewKind> views = views_on_offer();
  size_t chosen = std::ranges::find(views, view_on_show()) - views.begin();
  const size_t before = chosen;
  for (size_t i = 0; i < 10; ++i) chosen = pressed(ImGuiKey(ImGuiKey_0 + (i + 1) % 10)) ? i : chosen;
  if (pressed(ImGuiKey_Tab) && !io.KeyAlt) chosen = (chosen + (io.KeyShift ? views.size() - 1 : 1)) % views.size();
  if (pressed(ImGuiKey_Escape)) chosen = 0;
  if (chosen != before) choices.view = views[chosen];
}

}  // namespace warploom::ui
