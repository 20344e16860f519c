#include "app/web/link.h"

#include <algorithm>
#include <cstdlib>

namespace warploom::ui {
namespace {

constexpr std::string_view kSetting = "set.";

std::string part_of(const Link& link, const std::string& key) { return link.contains(key) ? link.at(key) : ""; }

void add_changes(Gui& gui, Link& link) {
  const app::Outcome& outcome = gui.session.outcome();
  const app::Run& run = *outcome.run;
  const app::Scenario& scenario = *run.scenario;
  const app::TourStep* step = outcome.step;
  const Profile own_gpu = outcome.loaded->profile("");
  const Profile gpu = step != nullptr ? model_of(scenario, *step, own_gpu) : own_gpu;
  const app::Settings usual = step != nullptr ? settings_of(scenario, *step, gpu) : outcome.loaded->settings;
  for (const auto& [name, value] : run.settings) {
    if (!usual.contains(name) || usual.at(name) != value) link[std::string(kSetting) + name] = value.to_string();
  }
  if (run.gpu.name != gpu.name) link["model"] = gui.session.model();
  if (gui.session.is_as_written()) link["as-written"] = "1";
  if (gui.choices.view != (step != nullptr ? step->view : ViewKind::overview))
    link["view"] = traits_of(gui.choices.view).name;
}

}  // namespace

Link link_to_what_is_shown(Gui& gui) {
  const os::Path& path = gui.session.document().path;
  Link link;
  if (gui.guide.is_in_course()) link["lesson"] = gui.guide.lesson()->name();
  for (const app::Exercise& exercise : gui.guide.contents().exercises) {
    if (path.parent_path() == gui.exercises_folder / exercise.name) link["exercise"] = exercise.name;
  }
  if (link.empty() || !gui.session.outcome().run) return link;
  if (gui.session.outcome().step != nullptr) link["step"] = std::to_string(gui.session.step() + 1);
  add_changes(gui, link);
  return link;
}

void open_linked_step(Gui& gui, const Link& link) {
  gui.session.set_model("");
  const app::Contents& contents = gui.guide.contents();
  const std::string exercise_name = part_of(link, "exercise");
  const auto exercise = std::ranges::find(contents.exercises, exercise_name, &app::Exercise::name);
  if (exercise != contents.exercises.end()) return gui.open_exercise(*exercise);

  const std::string name = part_of(link, "lesson");
  const auto lesson = std::ranges::find_if(contents.lessons, [&](const app::ListedLesson& it) {
    return it.name() == name || std::to_string(it.number) == name;
  });
  const app::ListedLesson& chosen = lesson != contents.lessons.end() ? *lesson : contents.lessons.front();
  const size_t step = std::strtoul(part_of(link, "step").c_str(), nullptr, 10);
  gui.open(chosen.path, {}, std::clamp<size_t>(step, 1, std::max<size_t>(chosen.steps, 1)) - 1);
  if (lesson == contents.lessons.end() && !(name + exercise_name).empty())
    refuse("site.no_such_lesson"_id, {{"name", name + exercise_name}});
}

void take_linked_settings(Gui& gui, const Link& link) {
  app::Settings changes;
  for (const auto& [key, value] : link) {
    if (key.starts_with(kSetting)) changes[key.substr(kSetting.size())] = app::parse_setting(value, key.c_str());
  }
  gui.session.outcome().run->scenario->settings_with(changes);  // which refuses what the lesson does not have
  if (!changes.empty()) gui.session.set(changes);
  if (link.contains("model")) {
    app::load_profile(link.at("model"));
    gui.session.set_model(link.at("model"));
  }
  if (link.contains("as-written")) gui.session.set_as_written(true);
  if (const std::optional<ViewKind> view = app::view_named(part_of(link, "view"))) gui.choices.view = *view;
}

}  // namespace warploom::ui
