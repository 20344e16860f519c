// How long a step of the debugger takes, from the wish to all that the window shows. Started by debugger.py.
#include <ctime>
#include <semaphore>

#include "app/files/scenario_file.h"
#include "app/installed/installed.h"
#include "app/session/debugging.h"

namespace warploom::app {
namespace {

constexpr int kSteps = 12;

class DebuggerBench {
 public:
  DebuggerBench(const std::string& lesson, const Settings& changes) : lesson_(lesson.substr(0, lesson.find('/'))) {
    const auto scenario = load_scenario(os::Path(WARPLOOM_LESSONS) / lesson);
    const Job job = make_job(*scenario, scenario->main, scenario->settings_with(changes), false, {});
    shape_ = job.shape;
    debugging_.follow(lesson, [=] { return debug::Subject{job, load_profile(kDefaultModel)}; });
    time([&] { debugging_.sight(); });
  }

  // In the last block, which has all the others before it. Each figure is the slowest of its steps.
  bool run(double target) {
    const uint64_t last = shape_.grid.volume() - 1;
    bool is_met = report("go to the last block", target, time([&] { debugging_.go_to_warp(last, 0); }));
    for (const int way : {1, -1}) {
      double slowest = 0;
      for (int i = 0; i < kSteps; ++i)
        slowest = std::max(slowest, time([&] { debugging_.step(debug::Stride::into, way); }));
      is_met &= report(way > 0 ? "step on" : "step back", target, slowest);
    }
    return report("go back one block", target,
                  time([&] { debugging_.go_to_warp(last - std::min<uint64_t>(last, 1), 0); })) &&
           is_met;
  }

 private:
  // The processor's time. Only one thread works, so on an idle machine that is what the user waits.
  double time(const std::function<void()>& wish) {
    const std::clock_t start = std::clock();
    wish();
    while (debugging_.background.progress() != nullptr) {
      woken_.acquire();
      debugging_.background.poll();
    }
    if (!debugging_.problem().empty()) refuse(debugging_.problem());
    return 1e3 * double(std::clock() - start) / CLOCKS_PER_SEC;
  }

  bool report(const char* what, double target, double taken) const {
    const std::string name =
        fmt::format("ms to {} in {}, {} threads", what, lesson_, shape_.grid.volume() * shape_.block.volume());
    fmt::print("{:72} {:7.1f}  target {}{}\n", name, taken, target, taken < target ? "" : "  MISSED");
    return taken < target;
  }

  std::string lesson_;
  LaunchShape shape_;
  gpu::Compiler compiler_{installed_toolkit(), installed_compiler_options()};
  std::counting_semaphore<> woken_{0};
  Debugging debugging_{compiler_, [this] { woken_.release(); }};
};

}  // namespace
}  // namespace warploom::app

int main() try {
  using warploom::app::DebuggerBench;
  using warploom::app::Number;
  bool is_met = DebuggerBench("24_debugging/debugging.toml", {}).run(50);
  is_met &= DebuggerBench("12_shared_memory/shared_memory.toml", {}).run(50);
  is_met &= DebuggerBench("07_block_size/block_size.toml", {{"n", Number::of(1 << 20)}}).run(1000);
  is_met &=
      DebuggerBench("17_reduction/reduction.toml", {{"n", Number::of(1 << 20)}, {"variant", Number::of(1)}}).run(1000);
  return is_met ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 2;
}
