#include "app/terminal/terminal.h"

#include <condition_variable>
#include <csignal>
#include <mutex>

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
void paint(const Progress& progress, Language language, const std::stop_token& stop) {
  const bool is_terminal = os::errors_go_to_a_terminal();
  std::mutex mutex;
  std::condition_variable_any waiting;
  std::unique_lock lock(mutex);
  bool has_painted = false;
  while (!waiting.wait_for(lock, stop,
                           !is_terminal  ? 5000ms
                           : has_painted ? 200ms
                                         : 700ms,
                           [&] { return stop.stop_requested(); })) {
    const std::string line = describe_progress(progress).in(catalogue_of(language));
    std::fputs((is_terminal ? "\r" + line + "\x1b[K" : "warploom: " + line + "\n").c_str(), stderr);
    has_painted = true;
  }
  if (is_terminal && has_painted) std::fputs("\r\x1b[K", stderr);
}

}  // namespace

void print(std::string_view text) { print_exactly(printable(text)); }

void print_exactly(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    refuse("command.cannot_write"_id, {{"reason", os::reason_for()}});
}

void print_error(std::string_view message) { std::fputs(("warploom: " + printable(message) + "\n").c_str(), stderr); }

Message describe_progress(const Progress& progress) {
  const Message stage = progress.stage.load();
  const uint64_t total = progress.total;
  if (stage.empty()) return {};
  if (total == 0) return {"command.working"_id, {{"stage", stage}}};
  return {"command.progress"_id, {{"stage", stage}, {"percent", 100 * progress.done / total}}};
}

Interruptible::Interruptible(Progress& progress) {
  watched = &progress;
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, on_interrupt);
}

Interruptible::~Interruptible() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, SIG_DFL);
  watched = nullptr;
}

TerminalProgress::TerminalProgress(Language language)
    : painter_([this, language](const std::stop_token& stop) { paint(progress_, language, stop); }) {}

}  // namespace warploom::app
