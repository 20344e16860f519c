// warploom-window: the commands that draw. `warploom` hands its arguments on to this program.
#include <cstdio>

#include "app/cli/command_line.h"
#include "app/cli/terminal.h"
#include "app/ui/gui.h"
#include "sim/core/text.h"

namespace warploom::ui {
namespace {

constexpr int kFramesToSettle = 3;  // lists scroll and popups size themselves a frame late
constexpr double kSecondsBetweenLooksAtFiles = 0.5;

app::Session::Setup setup_for(const app::Request& request) {
  return {request.model, request.run, request.compiler, request.worker, request.most_trace_bytes};
}

void settle(Gui& gui) {
  for (int calm = 0; calm < kFramesToSettle;) {
    gui.frame();
    calm = gui.session.progress() != nullptr ? 0 : calm + 1;
    if (calm == 0) Window::wait(1);
  }
  if (!gui.session.problem().empty()) refuse("{}", gui.session.problem());
}

int shoot(const app::Request& request) {
  const std::vector<std::string_view> sides = split(request.size, 'x');
  const auto pixels = [&](size_t side) {
    return int(app::Expression(std::string(sides[side]), "--size").evaluate_within({}, "a side", 200, 8192));
  };
  if (sides.size() != 2) refuse("--size {}: write WIDTHxHEIGHT, such as 1600x900", request.size);
  if (std::ranges::count(kViews, request.view, &NamedView::name) == 0) {
    std::vector<std::string> names;
    std::ranges::transform(kViews, std::back_inserter(names), &NamedView::name);
    refuse("there is no view '{}'. There are {}", request.view, listed(names));
  }
  Window window(pixels(0), pixels(1), true);
  Gui gui(window, setup_for(request));
  gui.is_light = request.theme == "light";
  gui.choices.view = request.view;
  gui.session.open(request.file);
  settle(gui);
  if (request.step > 0) {
    const size_t steps = gui.session.explorer()->run().scenario->steps.size();
    if (size_t(request.step) > steps) refuse("--step {}: the scenario has {}", request.step, counted(steps, "step"));
    gui.session.go_to_step(request.step - 1);
    settle(gui);
  }
  host::write_file(request.output, Window::picture({0, 0, float(pixels(0)), float(pixels(1))}));
  return has_error(gui.session.explorer()->findings()) ? app::kKernelHasError : app::kFine;
}

// An idle window draws nothing. It only looks now and then whether its files have changed.
int show_window(const app::Request& request) {
  if (!request.file.empty() && !exists(request.file))
    refuse("there is no file {}, and no such command. See --help", request.file.string());
  if (request.file.empty() && bundled_scenarios().empty())
    refuse("there are no scenarios in {}, so name a file to open", host::data_folder().string());
  Window window(1600, 900, false);
  Gui gui(window, setup_for(request));
  gui.session.open(request.file.empty() ? bundled_scenarios().front() : request.file);
  for (int frames_left = kFramesToSettle; !gui.is_closed();) {
    const bool had_input = Window::wait(frames_left > 0 ? 0 : gui.is_lively() ? 0.02 : kSecondsBetweenLooksAtFiles);
    if (had_input) frames_left = kFramesToSettle;
    gui.session.reload_if_changed();
    if (frames_left == 0 && !gui.is_lively()) continue;
    const bool was_lively = gui.is_lively();
    gui.frame();
    window.show();
    frames_left = was_lively != gui.is_lively() ? kFramesToSettle : std::max(frames_left - 1, 0);
  }
  return app::kFine;
}

int describe_opengl() {
  const Window window(200, 200, true);
  app::print(Window::renderer());
  return app::kFine;
}

}  // namespace
}  // namespace warploom::ui

int main(int count, char** arguments) {
  using namespace warploom;
  return app::with_request(count, arguments, [](const app::Request& request) {
    return request.command == "shot"     ? ui::shoot(request)
           : request.command == "doctor" ? ui::describe_opengl()
                                         : ui::show_window(request);
  });
}
