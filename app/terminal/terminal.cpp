#include "app/terminal/terminal.h"

#include <condition_variable>
#include <csignal>
#include <mutex>

#include "app/terminal/pace.h"
#include "sim/core/text.h"
#include "sim/os/reason.h"
#include "sim/os/surroundings.h"

namespace warploom::app {
namespace {

using namespace std::chrono_literals;

std::atomic<Progress*> watched = nullptr;

// A second Ctrl-C ends the process at once. `timeout` sends its SIGTERM twice, so that stays caught.
void on_interrupt(int signal) {
  if (Progress* progress = watched) progress->cancelled = true;
  if (signal == SIGINT) std::signal(signal, SIG_DFL);
}

// A log gets a line now and then; a terminal gets one line that changes.
void paint(const Progress& progress, Language language, Pace pace, const std::stop_token& stop) {
  constexpr double kQuietSeconds = 0.7;
  const bool is_terminal = os::errors_go_to_a_terminal();
  const std::string wipe = is_terminal ? "\r\x1b[K" : "";
  const auto put = [&](const std::string& text) { std::fputs((wipe + text).c_str(), stderr); };
  const auto log = [&](const Message& it) {
    if (!it.empty()) put("warploom: " + it.in(catalogue_of(language)) + "\n");
  };
  bool has_painted = false;
  keep_ticking(stop, [&](double now) {
    const Message line = pace.look_at(progress, now);
    log(pace.take_hint(now));
    if (!is_terminal && pace.is_time_to_log(now)) log(line);
    has_painted = is_terminal && now >= kQuietSeconds;
    if (has_painted) put(line.in(catalogue_of(language)));
  });
  if (has_painted) put("");
}

}  // namespace

void print(std::string_view text) { print_exactly(printable(text)); }

void print_exactly(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    refuse("command.cannot_write"_id, {{"reason", os::reason_for()}});
}

void print_error(std::string_view message) { std::fputs(("warploom: " + printable(message) + "\n").c_str(), stderr); }

void keep_ticking(const std::stop_token& stop, const std::function<void(double now)>& tick) {
  const auto start = std::chrono::steady_clock::now();
  std::mutex mutex;
  std::condition_variable_any waiting;
  std::unique_lock lock(mutex);
  while (!waiting.wait_for(lock, stop, 200ms, [&] { return stop.stop_requested(); }))
    tick(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}

Interruptible::Interruptible(Progress& progress) {
  watched = &progress;
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, on_interrupt);
}

Interruptible::~Interruptible() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, SIG_DFL);
  watched = nullptr;
}

TerminalProgress::TerminalProgress(Language language, const Message& hint)
    : painter_([=, this](const std::stop_token& stop) { paint(progress_, language, Pace(hint), stop); }) {}

}  // namespace warploom::app
