// How long a slider's new result takes to come, and a frame to build. Started by window.py.
#include <imgui_internal.h>

#include <ctime>

#include "app/files/trace_file.h"
#include "app/ui/gui.h"
#include "sim/os/surroundings.h"

namespace warploom::ui {
namespace {

constexpr int kRepeats = 9;

double milliseconds(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return 1e3 * double(time.tv_sec) + double(time.tv_nsec) / 1e6;
}

template <typename Measure>
double median_of(Measure measure) {
  std::array<double, kRepeats> all{};
  std::ranges::generate(all, measure);
  std::ranges::sort(all);
  return all[kRepeats / 2];
}

class Bench {
 public:
  // A frame is built between these two hooks. What follows is the driver's work, which with no GPU is slow.
  Bench() {
    for (const ImGuiContextHookType type : {ImGuiContextHookType_NewFramePre, ImGuiContextHookType_RenderPost}) {
      ImGuiContextHook hook;
      hook.Type = type;
      hook.UserData = &building_;
      hook.Callback = [](ImGuiContext*, ImGuiContextHook* it) {
        double& time = *static_cast<double*>(it->UserData);
        time = milliseconds(CLOCK_THREAD_CPUTIME_ID) - (it->Type == ImGuiContextHookType_RenderPost ? time : 0);
      };
      ImGui::AddContextHook(ImGui::GetCurrentContext(), &hook);
    }
  }

  void slide(const char* lesson, const std::string& parameter, std::array<int64_t, 2> values) {
    open(lesson);
    size_t turn = 0;
    report(fmt::format("ms for a new {} in {}", parameter, lesson), 100, median_of([&] {
             const double start = milliseconds(CLOCK_MONOTONIC);
             gui_.session.set({{parameter, app::Number::of(values[turn++ % 2])}});
             wait_for_work();
             const double waited = milliseconds(CLOCK_MONOTONIC) - start;
             return waited + build_frame();
           }));
  }

  void draw_a_million_threads() {
    open("07_block_size/block_size.toml");
    gui_.session.set({{"n", app::Number::of(1 << 20)}});
    for (const app::ViewTraits& view : app::kViews) {
      if (!gui_.offers(view.kind)) continue;
      gui_.choices.view = view.kind;
      settle();
      report(fmt::format("ms to build the {} view of a million threads", view.name), 4,
             median_of([&] { return build_frame(); }));
    }
  }

  bool has_missed = false;

 private:
  void open(const char* lesson) {
    gui_.open(os::data_folder() / "scenarios" / lesson);
    settle();
    gui_.guide.answer(std::nullopt);
    gui_.choices.view = ViewKind::overview;
  }

  void wait_for_work() {
    for (gui_.session.poll(); gui_.session.progress() != nullptr; gui_.session.poll()) Window::wait(1);
    if (!gui_.session.problem().empty()) refuse(gui_.session.problem());
  }

  void settle() {
    for (int round = 0; round < 3; ++round) {
      wait_for_work();
      gui_.frame();
    }
  }

  double build_frame() {
    gui_.frame();
    return building_;
  }

  void report(const std::string& what, double target, double figure) {
    fmt::print("{:56} {:7.2f}  target {}{}\n", what, figure, target, figure < target ? "" : "  MISSED");
    has_missed |= figure >= target;
  }

  double building_ = 0;
  Window window_{1920, 1080, true};
  Gui gui_{window_, {.most_trace_bytes = app::kLargestTrace}, {.language = "en"}};
};

}  // namespace
}  // namespace warploom::ui

int main() try {
  warploom::ui::Bench bench;
  bench.slide("04_ragged_tail/ragged_tail.toml", "n", {1000, 4000});
  bench.slide("08_divergence/divergence.toml", "run", {1, 32});
  bench.slide("10_coalescing/coalescing.toml", "stride", {2, 8});
  bench.slide("12_shared_memory/shared_memory.toml", "n", {32, 64});
  bench.draw_a_million_threads();
  return int(bench.has_missed);
} catch (const std::exception& error) {
  std::puts(error.what());
  return 2;
}
