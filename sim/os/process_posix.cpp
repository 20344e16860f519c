#include "sim/os/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <cstring>

#include "sim/core/text.h"
#include "sim/os/confinement.h"
#include "sim/os/descriptor.h"
#include "sim/os/reason.h"
#include "sim/os/surroundings.h"

namespace warploom::os {
namespace {

constexpr size_t kChunk = 1 << 20;
constexpr size_t kMostErrorBytes = 1 << 20;
constexpr size_t kMostOutputBytes = size_t{1} << 30;
// A sanitizer reserves terabytes of addresses as a program starts.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool kCanLimitMemory = false;
#else
constexpr bool kCanLimitMemory = true;
#endif

std::vector<char*> pointers_to(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_for(const Process::Options& options) {
  std::vector<std::string> changes = options.environment;
  if (!options.library_folder.empty()) {
    const auto others = environment("LD_LIBRARY_PATH");
    changes.push_back("LD_LIBRARY_PATH=" + options.library_folder.string() + (others ? ":" + *others : ""));
  }
  std::vector<std::string> all;
  for (char** entry = environ; *entry != nullptr; ++entry) all.emplace_back(*entry);
  for (const std::string& change : changes) {
    const std::string name = change.substr(0, change.find('='));
    std::erase_if(all, [&](const std::string& entry) { return entry.starts_with(name + "="); });
    if (name != change) all.push_back(change);
  }
  return all;
}

std::optional<Confinement> confinement_for(const Process::Options& options) {
  if (options.confined_to.empty()) return std::nullopt;
  std::vector<Path> readable = standard_libraries();
  readable.insert(readable.end(), options.confined_to.begin(), options.confined_to.end());
  return Confinement(readable, options.folder);
}

// Sockets, unlike pipes, can be written to after the child has gone without raising a signal.
std::array<Descriptor, 2> connected_pair() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    refuse("system.no_process"_id, {{"reason", reason_for()}});
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

}  // namespace

struct Process::Child {
  // Waits until its standard streams can be read or written, and collects its errors meanwhile.
  void await(short event);
  bool read_some(std::string& into, size_t most);

  pid_t id = -1;
  Descriptor streams;
  Descriptor error_stream;
  std::string errors;
  const Progress* progress = nullptr;
  double cpu_seconds = 0;
  std::chrono::steady_clock::time_point deadline;
};

void Process::Child::await(short event) {
  constexpr int kMillisecondsBetweenLooks = 20;
  while (true) {
    if (progress != nullptr) progress->stop_if_cancelled();
    if (std::chrono::steady_clock::now() > deadline)
      throw ProcessFailed(ProcessFailed::Why::timed_out, "system.too_long"_id);
    std::array<pollfd, 2> watched{{{streams.get(), event, 0}, {error_stream.get(), POLLIN, 0}}};
    ::poll(watched.data(), watched.size(), kMillisecondsBetweenLooks);
    if (watched[1].revents != 0) {
      std::array<char, 4096> chunk{};
      const ssize_t got = ::read(error_stream.get(), chunk.data(), chunk.size());
      if (got <= 0) error_stream = {};
      if (got > 0 && errors.size() < kMostErrorBytes) errors.append(chunk.data(), got);
    }
    if (watched[0].revents != 0 || (!streams && !error_stream)) return;
  }
}

bool Process::Child::read_some(std::string& into, size_t most) {
  await(POLLIN);
  int waiting = 0;
  ::ioctl(streams.get(), FIONREAD, &waiting);
  const size_t had = into.size();
  into.resize(had + std::clamp<size_t>(waiting, 1, most));
  const ssize_t got = ::read(streams.get(), &into[had], into.size() - had);
  into.resize(had + std::max<ssize_t>(got, 0));
  return got > 0;
}

Process::Process(const std::vector<std::string>& command, const Options& options) : child_(std::make_unique<Child>()) {
  auto [streams, childs_streams] = connected_pair();
  auto [errors, childs_errors] = connected_pair();
  const std::vector<std::string> environment = environment_for(options);
  const std::vector<char*> arguments = pointers_to(command);
  const std::vector<char*> variables = pointers_to(environment);
  const std::string complaint = Message("system.not_run"_id, {{"program", command.front()}}).english() + '\n';
  const std::optional<Confinement> confinement = confinement_for(options);
  const pid_t id = ::fork();
  if (id < 0) refuse("system.cannot_start"_id, {{"program", command.front()}, {"reason", reason_for()}});
  if (id == 0) {
    ::setpgid(0, 0);
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::dup2(childs_streams.get(), STDIN_FILENO);
    ::dup2(childs_streams.get(), STDOUT_FILENO);
    ::dup2(childs_errors.get(), STDERR_FILENO);
    const rlimit memory{options.memory_bytes, options.memory_bytes};
    const rlimit no_core{};
    if (options.memory_bytes != 0 && kCanLimitMemory) ::setrlimit(RLIMIT_AS, &memory);
    ::setrlimit(RLIMIT_CORE, &no_core);
    const rlimit cpu{rlim_t(std::ceil(options.cpu_seconds)), rlim_t(std::ceil(options.cpu_seconds)) + 1};
    if (options.cpu_seconds > 0) ::setrlimit(RLIMIT_CPU, &cpu);
    // That limit reaches the child's own children too, but counts only whole seconds.
    const itimerval exact{
        .it_value = {time_t(options.cpu_seconds), suseconds_t(std::fmod(options.cpu_seconds, 1) * 1e6)}};
    ::setitimer(ITIMER_PROF, &exact, nullptr);
    if ((options.folder.empty() || ::chdir(options.folder.c_str()) == 0) && (!confinement || confinement->enter()))
      ::execvpe(arguments[0], arguments.data(), variables.data());
    ::_exit(::write(STDERR_FILENO, complaint.data(), complaint.size()) < 0 ? 126 : 127);
  }
  ::setpgid(id, id);
  *child_ = {.id = id,
             .streams = std::move(streams),
             .error_stream = std::move(errors),
             .progress = options.progress,
             .cpu_seconds = options.cpu_seconds};
  allow(patience_for(options.cpu_seconds));
}

Process::~Process() {
  if (child_->id <= 0) return;
  ::kill(-child_->id, SIGKILL);
  ::waitpid(child_->id, nullptr, 0);
}

void Process::allow(std::chrono::duration<double> time) {
  child_->deadline = std::chrono::steady_clock::now() + std::chrono::duration_cast<std::chrono::milliseconds>(time);
}

void Process::write(std::string_view bytes) {
  while (!bytes.empty()) {
    child_->await(POLLOUT);
    const ssize_t sent =
        ::send(child_->streams.get(), bytes.data(), std::min(bytes.size(), kChunk), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent < 0 && errno != EAGAIN && errno != EINTR) fail_at_end();
    bytes.remove_prefix(std::max<ssize_t>(sent, 0));
  }
}

std::string Process::read(size_t bytes) {
  std::string all;
  while (all.size() < bytes) {
    if (!child_->read_some(all, bytes - all.size())) fail_at_end();
  }
  return all;
}

Process::Ending Process::wait() {
  Ending ending{};
  ::shutdown(child_->streams.get(), SHUT_WR);
  while (ending.output.size() < kMostOutputBytes && child_->read_some(ending.output, kChunk)) {
  }
  child_->streams = {};
  child_->await(POLLIN);
  int status = 0;
  rusage used{};
  ::wait4(std::exchange(child_->id, -1), &status, 0, &used);
  // The limit may have ended one of its own children. The system's count can fall a tick short of it.
  const double seconds = double(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
                         1e-6 * double(used.ru_utime.tv_usec + used.ru_stime.tv_usec);
  const bool is_at_limit =
      seconds >= 0.95 * child_->cpu_seconds || (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF);
  if (status != 0 && child_->cpu_seconds > 0 && is_at_limit)
    throw ProcessFailed(ProcessFailed::Why::out_of_cpu_time, "system.too_long"_id);
  ending.status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
  ending.errors = std::move(child_->errors);
  return ending;
}

void Process::fail_at_end() {
  const Ending ending = wait();
  const Message how = ending.status > 128 ? Message::as_is(::strsignal(ending.status - 128))
                                          : Message("system.exit_status"_id, {{"status", ending.status}});
  const std::string_view said = trimmed(ending.errors);
  throw ProcessFailed(ProcessFailed::Why::ended,
                      said.empty() ? how : Message("system.last_words"_id, {{"said", said}, {"how", how}}));
}

void become(const std::vector<std::string>& command) {
  ::execv(command.front().c_str(), pointers_to(command).data());
  refuse("system.cannot_run"_id, {{"program", command.front()}, {"reason", reason_for()}});
}

}  // namespace warploom::os
