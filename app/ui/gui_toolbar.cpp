// The toolbar, its menus, and the dialogs that they lead to.
#include <imgui.h>
#include <imgui_stdlib.h>

#include "app/scenario/profiles.h"
#include "app/ui/gui.h"
#include "app/workspace/exports.h"
#include "app/workspace/trace_file.h"
#include "sim/core/text.h"

namespace warploom::ui {

std::vector<host::Path> bundled_scenarios() {
  std::vector<host::Path> paths;
  std::error_code ignored;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(host::data_folder() / "scenarios" / "", ignored)) {
    if (entry.path().extension() == ".toml") paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

void Gui::leave_file(std::function<void()> then) {
  if (session.edits().empty()) {
    after_drawing_ = std::move(then);
  } else {
    question_ = {fmt::format("{} has changes that are not saved.", session.edits().begin()->first), "Lose them",
                 std::move(then)};
  }
}

void Gui::run_on_gpu() {
  const std::optional<Finding> risk = app::reason_not_to_measure(session.explorer()->run());
  if (!risk) return session.measure(remote_);
  question_ = {
      fmt::format("This kernel could hang the GPU or corrupt its memory. Line {}: {}", risk->line, risk->message),
      "Run it anyway", [this] { session.measure(remote_); }};
}

bool Gui::drop_down(const Rect& area, const char* id, const std::string& label) {
  if (canvas.button(area, "")) ImGui::OpenPopup(id);
  Rect inside = area;
  Canvas::icon(inside.cut_right(label.empty() ? area.w : em(1.6F)), Icon::down, canvas.theme.dim);
  canvas.text({inside.x + em(0.6F), inside.y, inside.w - em(0.6F), inside.h}, label);
  canvas.name(id, area);
  if (ImGui::IsPopupOpen(id))
    ImGui::SetNextWindowPos({std::min(area.x, ImGui::GetIO().DisplaySize.x - em(19)), area.bottom() + 4});
  return ImGui::BeginPopup(id);
}

void Gui::open_menu() {
  const auto open = [this](const host::Path& path) {
    leave_file([this, path] {
      session.open(path);
      choices = {};
    });
  };
  if (titles_.empty()) {
    for (const host::Path& path : bundled_scenarios()) titles_.emplace_back(path, app::title_of(path));
  }
  for (const auto& [path, title] : titles_) {
    if (canvas.menu_item(title, path == session.path())) open(path);
  }
  ImGui::Separator();
  if (canvas.menu_item("Open a scenario, source or trace…")) files_.show(".", "", open);
}

void Gui::model_menu() {
  for (const std::string& name : app::profile_names()) {
    try {
      const timing::Profile gpu = app::load_profile(name);
      if (canvas.menu_item(gpu.name, session.explorer() != nullptr && gpu.name == session.explorer()->run().gpu.name))
        session.set_model(name);
      if (ImGui::IsItemHovered())
        Canvas::tooltip(fmt::format("sm_{}, {}: {}", gpu.architecture, counted(gpu.sms, "SM"), gpu.standing));
    } catch (const InputError& error) {
      canvas.menu_item(error.what());
    }
  }
  ImGui::Separator();
  if (canvas.menu_item("Compile as written, unoptimised", session.setup().run.as_written))
    session.set_as_written(!session.setup().run.as_written);
}

void Gui::gpu_menu() {
  ImGui::TextUnformatted("Use another machine's GPU, through your ssh:");
  ImGui::SetNextItemWidth(em(20));
  ImGui::InputTextWithHint("##remote", "user@host; empty for this machine", &remote_);
}

void Gui::export_menu() {
  const auto offer = [&](const char* label, const char* ending, const std::function<std::string()>& make) {
    if (!canvas.menu_item(label)) return;
    files_.show(".", session.path().stem().string() + ending, [this, make](const host::Path& path) {
      // A frame later, so that the dialog is not in the picture.
      after_drawing_ = [=, this] { after_drawing_ = [=] { host::write_file(path, make()); }; };
    });
  };
  offer("This view, as a picture…", ".png", [this] { return Window::picture(view_area_); });
  offer("The run, as a trace…", "-run.wlt", [this] { return app::pack_runs({session.explorer()->run()}); });
  offer("Each line's figures, as CSV…", ".csv", [this] { return app::to_csv(session.explorer()->run()); });
  offer("The timeline, for Perfetto…", ".json", [this] { return app::to_perfetto(session.explorer()->run()); });
}

// Work that is over in a blink is not worth a flicker.
void Gui::draw_progress(Rect area) {
  const Progress* progress = session.progress();
  busy_seconds_ = progress == nullptr ? 0 : busy_seconds_ + std::min(ImGui::GetIO().DeltaTime, 0.1F);
  if (progress == nullptr || busy_seconds_ < 0.25F) return;
  const uint64_t total = progress->total;
  Canvas::fill(area, canvas.theme.panel);
  if (canvas.button(area.cut_right(em(3.6F), em(0.5F)), "Stop")) session.cancel();
  canvas.text(
      area,
      fmt::format("{}{}", progress->stage.load(), total == 0 ? "…" : fmt::format(" {}%", 100 * progress->done / total)),
      {Face::small, canvas.theme.dim, Align::right});
}

void Gui::toolbar(Rect area, const View* view) {
  Canvas::fill(area, canvas.theme.panel);
  area = area.inset(em(0.8F), em(0.55F));
  const auto menu = [&](const Rect& place, const char* id, const std::string& label, void (Gui::*items)()) {
    if (!drop_down(place, id, label)) return;
    (this->*items)();
    ImGui::EndPopup();
  };
  const bool is_tight = view != nullptr && area.w < width_of_sliders(*view) + em(62);
  if (!is_tight) canvas.text(area.cut_left(em(6.4F)), "Warploom", {Face::heading});
  menu(area.cut_left(em(is_tight ? 11 : 17), em()), "open",
       view != nullptr ? view->explorer.run().scenario->title : session.path().filename().string(), &Gui::open_menu);
  if (canvas.button(area.cut_right(em(1.9F), gap()), "?")) ImGui::OpenPopup("help");
  if (canvas.button(area.cut_right(em(3.4F), gap()), is_light ? "Dark" : "Light")) is_light = !is_light;
  if (canvas.button(area.cut_right(em(4.6F), gap()), "Present", is_presenting_ ? canvas.theme.accent : 0))
    is_presenting_ = !is_presenting_;
  if (view != nullptr) {
    menu(area.cut_right(em(5.2F), gap()), "export", "Export", &Gui::export_menu);
    menu(area.cut_right(em(1.5F), 2), "gpu", "", &Gui::gpu_menu);
    if (canvas.button(area.cut_right(em(6.6F), gap()), "Run on GPU", canvas.theme.accent, session.problem().empty()))
      run_on_gpu();
  }
  menu(area.cut_right(em(is_tight ? 6 : 9), em()), "model",
       view != nullptr ? (is_tight ? "" : "Model: ") + view->explorer.run().gpu.name : "Model", &Gui::model_menu);
  if (view != nullptr) sliders(*view, area);
}

void Gui::draw_question() {
  if (!question_) return;
  ImGui::OpenPopup("question");
  const std::optional<Rect> inside =
      Canvas::begin_dialog("question", em(30), canvas.height_of(question_->text, em(28)) + em(5));
  if (!inside) return;
  Rect area = *inside;
  Rect buttons = area.cut_bottom(em(1.9F));
  canvas.paragraph(area, question_->text);
  const bool is_refused = canvas.button(buttons.cut_right(em(6), gap()), "Cancel", canvas.theme.accent) ||
                          ImGui::IsKeyPressed(ImGuiKey_Escape);
  const bool is_agreed = canvas.button(buttons.cut_right(em(8)), question_->answer);
  if (is_agreed) after_drawing_ = question_->then;
  if (is_agreed || is_refused) {
    question_.reset();
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

void Gui::draw_help() {
  constexpr auto kKeys = std::to_array<std::pair<const char*, const char*>>({
      {"Left, Right", "Step by a line; with Shift by an instruction, with Alt by a cycle"},
      {"Up, Down", "The warp before or after"},
      {"Home, End, Space", "To the start, to the end, play or pause"},
      {"Page Up, Page Down", "The step before or after, in What to see"},
      {"1 to 8, Esc", "Overview, mapping, chip, divergence, memory, timeline, occupancy, tile"},
      {"Wheel, drag", "Zoom and move a map of blocks or elements"},
      {"Ctrl +, Ctrl -, F5", "Larger type, smaller type, present"},
      {"Ctrl S", "Save the edits"},
  });
  const std::optional<Rect> inside = Canvas::begin_dialog("help", em(44), em(1.6F) * kKeys.size() + em(4.5F));
  if (!inside) return;
  Rect area = *inside;
  for (const auto& [keys, meaning] : kKeys) {
    Rect row = area.cut_top(em(1.6F));
    canvas.text(row.cut_left(em(10.5F)), keys, {Face::bold});
    canvas.text(row, meaning);
  }
  if (canvas.button(area.cut_bottom(em(1.9F)).cut_right(em(5)), "Done") || ImGui::IsKeyPressed(ImGuiKey_Escape))
    ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace warploom::ui
