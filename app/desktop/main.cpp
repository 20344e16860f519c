// warploom-window: the commands that draw. `warploom` hands its arguments on to this program.
#include <cstdio>

#include "app/files/overwriting.h"
#include "app/terminal/options.h"
#include "app/terminal/terminal.h"
#include "app/ui/gui.h"
#include "sim/core/text.h"
#include "sim/os/surroundings.h"

namespace warploom::ui {
namespace {

constexpr int kFramesToSettle = 3;  // lists scroll and popups size themselves a frame late
constexpr double kSecondsBetweenLooksAtFiles = 0.5;

app::Session::Setup setup_for(const app::Request& request) {
  app::RunOptions options = request.run;
  if (request.command.empty()) options.simulation.checked_instructions = launch::kUsualCheckedInstructions;
  return {request.model, options, request.compiler, request.worker, request.most_trace_bytes};
}

void settle(Gui& gui) {
  for (int calm = 0; calm < kFramesToSettle;) {
    gui.frame();
    calm = gui.session.progress() != nullptr ? 0 : calm + 1;
    if (calm == 0) Window::wait(1);
  }
  if (!gui.session.problem().empty()) refuse(gui.session.problem());
  if (!gui.notice.empty()) refuse(gui.notice);
}

std::optional<ViewKind> view_asked_for(const app::Request& request) {
  const std::optional<ViewKind> view = app::view_named(request.view);
  if (!view && !request.view.empty()) refuse(app::no_such_view(request.view));
  return view;
}

// A picture does not depend on what the window remembers, and shows a prediction's answer.
int shoot(const app::Request& request) {
  const std::vector<std::string_view> sides = split(request.size, 'x');
  const auto pixels = [&](size_t side) {
    return int(
        app::Expression(std::string(sides[side]), "--size").evaluate_within({}, "expression.a_side"_id, 200, 8192));
  };
  if (sides.size() != 2) refuse("desktop.bad_size"_id, {{"size", request.size}});
  const std::optional<ViewKind> view = view_asked_for(request);
  if (!request.all_steps) app::require_safe_to_write({{request.output, app::Output::Kind::picture}});
  Window window(pixels(0), pixels(1), true);
  Gui gui(window, setup_for(request), {.is_light = request.theme == "light", .language = request.language});
  gui.is_presenting = request.presents;
  gui.shows_view_alone = request.alone;
  gui.open(request.file, request.submission);
  settle(gui);
  const std::shared_ptr<const app::Scenario> scenario =
      gui.session.outcome().loaded ? gui.session.outcome().loaded->scenario : nullptr;
  const size_t steps = gui.guide.place().second;
  if (size_t(request.step) > steps) refuse("desktop.bad_step"_id, {{"step", request.step}, {"steps", steps}});
  const auto save = [&](size_t step, const os::Path& path) {
    app::require_safe_to_write({{path, app::Output::Kind::picture}},
                               scenario ? app::files_of(*scenario) : std::vector<os::Path>());
    while (gui.guide.place().first + 1 < step) {
      gui.guide.answer(std::nullopt);
      gui.guide.go(1);
      gui.frame();
    }
    settle(gui);
    if (!request.asks) gui.guide.answer(std::nullopt);
    if (view) gui.choices.view = *view;
    if (view && !gui.offers(*view)) refuse("desktop.empty_view"_id, {{"view", request.view}});
    settle(gui);
    os::write_file(path, Window::picture({0, 0, float(pixels(0)), float(pixels(1))}));
  };
  std::error_code ignored;
  if (request.all_steps) create_directories(request.output, ignored);
  for (size_t step = 1; request.all_steps && step <= std::max<size_t>(steps, 1); ++step)
    save(step, request.output / fmt::format("{}.png", step));
  if (!request.all_steps) save(request.step, request.output);
  return gui.session.explorer() != nullptr && has_error(gui.session.explorer()->findings()) ? app::kKernelHasError
                                                                                            : app::kFine;
}

// An idle window draws nothing. It only looks now and then whether its files have changed.
void run_until_closed(Window& window, Gui& gui, const std::function<void()>& remember) {
  for (int frames_left = kFramesToSettle; !gui.is_closed();) {
    if (frames_left == 0 && !gui.is_lively()) remember();
    const bool had_input = Window::wait(frames_left > 0 ? 0 : gui.is_lively() ? 0.02 : kSecondsBetweenLooksAtFiles);
    if (had_input || Window::has_input_queued()) frames_left = kFramesToSettle;
    gui.session.reload_if_changed();
    gui.keep_edits();
    if (frames_left == 0 && !gui.is_lively()) continue;
    const bool was_lively = gui.is_lively();
    gui.frame();
    window.show();
    frames_left = was_lively != gui.is_lively() ? kFramesToSettle : std::max(frames_left - 1, 0);
  }
  gui.session.recovery.forget();
  remember();
}

Message settings_not_kept(const InputError& error) {
  return {"desktop.settings_not_kept"_id, {{"problem", error.message}}};
}

int show_window(const app::Request& request) {
  if (!request.file.empty() && !exists(request.file)) refuse("desktop.no_file"_id, {{"file", request.file.string()}});
  app::Preferences saved;
  Message problem;  // a file that cannot be read is not written over
  try {
    saved = app::load_preferences(app::preferences_path());
  } catch (const InputError& error) {
    problem = settings_not_kept(error);
  }
  Window window(saved.width, saved.height, false);
  app::Session::Setup setup = setup_for(request);
  setup.recovery_folder = os::settings_folder() / "unsaved";
  Gui gui(window, setup, saved);
  if (!request.language.empty()) gui.preferences.language = request.language;
  if (request.file.empty() && gui.guide.course().empty())
    refuse("desktop.no_lessons"_id, {{"folder", os::data_folder().string()}});
  gui.open(request.file.empty() ? gui.guide.course().front().path : request.file, request.submission);
  gui.notice = problem;
  gui.offer_recovery();
  run_until_closed(window, gui, [&] {
    app::Preferences now = gui.preferences;
    if (!request.language.empty() && now.language == request.language) now.language = saved.language;
    now.width = int(ImGui::GetIO().DisplaySize.x / window.scale());
    now.height = int(ImGui::GetIO().DisplaySize.y / window.scale());
    try {
      if (problem.empty() && std::exchange(saved, now) != now) app::save_preferences(app::preferences_path(), now);
    } catch (const InputError& error) {
      gui.notice = problem = settings_not_kept(error);
    }
  });
  return app::kFine;
}

int describe_opengl(const app::Request& request) {
  const Window window(200, 200, true);
  const Message no_font = Fonts::load().has_chinese ? Message() : "desktop.no_font"_id;
  app::print(request.say(joined("text.clauses"_id, std::array{Message::as_is(Window::renderer()), no_font})));
  return app::kFine;
}

}  // namespace
}  // namespace warploom::ui

int main(int count, char** arguments) {
  using namespace warploom;
  const auto describe = [](CLI::App& program, app::Request& request) {
    app::describe_window(program, request);
    app::describe_shot(program, request);
    app::add_command(program, request, "doctor", "desktop.doctor"_id, {}, nullptr);
  };
  return app::with_request(count, arguments, describe, [](const app::Request& request) {
    return request.command == "shot"     ? ui::shoot(request)
           : request.command == "doctor" ? ui::describe_opengl(request)
                                         : ui::show_window(request);
  });
}
