#include "sim/os/guest.h"

#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <optional>

#include "sim/core/geometry.h"
#include "sim/os/descriptor.h"
#include "sim/os/reason.h"

namespace warploom::os {
namespace {

constexpr size_t kMostOutputKept = 1 << 20;
constexpr int kMillisecondsBetweenLooks = 20;

void require_started(bool worked) {
  if (!worked) refuse("guest.cannot_start"_id, {{"reason", reason_for()}});
}

// Serving a program takes and frees much the same memory for every launch, and the system would zero it each time.
void keep_freed_memory() {
  ::mallopt(M_MMAP_THRESHOLD, 16 << 20);
  ::mallopt(M_TRIM_THRESHOLD, 256 << 20);
}

// Ours, then the program's.
std::array<Descriptor, 2> make_ends(bool is_two_way) {
  std::array<int, 2> ends{};
  require_started((is_two_way ? ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data())
                              : ::pipe2(ends.data(), O_CLOEXEC)) == 0);
  ::fcntl(ends[0], F_SETFL, O_NONBLOCK);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

}  // namespace

struct Guest::State {
  // Collects the program's output until the channel is ready. False if the program has ended instead.
  bool await(short event);
  void collect(Descriptor& pipe, std::string& text, int own_stream) const;
  bool has_ended(int wait_flags);
  bool transfer(uint64_t address, std::span<std::byte> bytes, bool writes) const;

  Options options;
  Descriptor shared_file;
  Descriptor channel;
  Descriptor output_pipe;
  Descriptor error_pipe;
  int id = -1;
  std::optional<int> status;
  std::string output;
  std::string errors;
};

bool Guest::State::has_ended(int wait_flags) {
  if (int how = 0; !status && ::waitpid(id, &how, wait_flags) == id)
    status = WIFSIGNALED(how) ? 128 + WTERMSIG(how) : WEXITSTATUS(how);
  return status.has_value();
}

void Guest::State::collect(Descriptor& pipe, std::string& text, int own_stream) const {
  std::array<char, 64 << 10> chunk;
  const ssize_t got = ::read(pipe.get(), chunk.data(), chunk.size());
  if (got == 0) pipe = {};
  if (got <= 0) return;
  text.append(chunk.data(), std::min<size_t>(got, kMostOutputKept - text.size()));
  for (ssize_t at = 0, sent = 0; options.streams == Streams::copied && at < got && sent >= 0; at += sent)
    sent = ::write(own_stream, &chunk[at], got - at);
}

bool Guest::State::await(short event) {
  // In a loop of calls, the next comes sooner than a sleeping process could be woken.
  constexpr int kLooksBeforeSleeping = 48;
  for (int64_t looks = 0;; ++looks) {
    if (options.progress != nullptr) options.progress->stop_if_cancelled();
    std::array<pollfd, 3> watched{
        {{channel.get(), event, 0}, {output_pipe.get(), POLLIN, 0}, {error_pipe.get(), POLLIN, 0}}};
    const bool is_eager = channel && looks < kLooksBeforeSleeping;
    ::poll(watched.data(), watched.size(), is_eager ? 0 : channel ? kMillisecondsBetweenLooks : 1);
    if (watched[1].revents != 0) collect(output_pipe, output, STDOUT_FILENO);
    if (watched[2].revents != 0) collect(error_pipe, errors, STDERR_FILENO);
    if ((watched[0].revents & (POLLHUP | POLLERR)) != 0) channel = {};
    if (channel && watched[0].revents != 0) return true;
    if (is_eager) ::sched_yield();
    if (!is_eager && has_ended(WNOHANG)) return false;
  }
}

bool Guest::State::transfer(uint64_t address, std::span<std::byte> bytes, bool writes) const {
  for (size_t at = 0; at < bytes.size();) {
    const iovec ours{&bytes[at], bytes.size() - at};
    const iovec theirs{reinterpret_cast<void*>(address + at), ours.iov_len};  // NOLINT(performance-no-int-to-ptr)
    const ssize_t moved = (writes ? ::process_vm_writev : ::process_vm_readv)(id, &ours, 1, &theirs, 1, 0);
    if (moved < 0 && (errno == EPERM || errno == ENOSYS)) refuse("guest.out_of_reach"_id);
    if (moved <= 0) return false;
    at += moved;
  }
  return true;
}

Guest::Guest(const Path& executable, const Options& options)
    : state_(std::make_unique<State>(options, Descriptor(::memfd_create("warploom", MFD_CLOEXEC)))) {
  keep_freed_memory();
  require_started(state_->shared_file && ::ftruncate(state_->shared_file.get(), off_t(options.shared_bytes)) == 0);
  std::array channel = make_ends(true);
  std::array output_ends = make_ends(false);
  std::array error_ends = make_ends(false);
  std::vector<const char*> words{executable.c_str()};
  for (const std::string& argument : options.arguments) words.push_back(argument.c_str());
  words.push_back(nullptr);
  // This goes out as the program's own output, which no language changes.
  const std::string complaint =
      Message("guest.cannot_run"_id, {{"folder", executable.parent_path().string()}}).english();
  require_started((state_->id = ::fork()) >= 0);
  if (state_->id == 0) {
    const rlimit no_core{};
    ::setrlimit(RLIMIT_CORE, &no_core);
    const rlimit cpu{options.limits.cpu_seconds, options.limits.cpu_seconds + 1};
    const rlimit memory{options.limits.memory_bytes, options.limits.memory_bytes};
    if (cpu.rlim_cur != 0) ::setrlimit(RLIMIT_CPU, &cpu);
    if (memory.rlim_cur != 0) ::setrlimit(RLIMIT_AS, &memory);
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::dup2(channel[1].get(), options.channel);
    ::dup2(state_->shared_file.get(), options.shared_file);
    if (options.streams == Streams::captured) ::dup2(::open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    if (options.streams != Streams::shared) {
      ::dup2(output_ends[1].get(), STDOUT_FILENO);
      ::dup2(error_ends[1].get(), STDERR_FILENO);
    }
    if (options.folder.empty() || ::chdir(options.folder.c_str()) == 0)
      ::execv(words[0], const_cast<char**>(words.data()));
    ::_exit(::write(STDERR_FILENO, complaint.data(), complaint.size()) < 0 ? 126 : 127);
  }
  state_->channel = std::move(channel[0]);
  state_->output_pipe = std::move(output_ends[0]);
  state_->error_pipe = std::move(error_ends[0]);
}

Guest::~Guest() { finish(); }

Guest::Ending Guest::finish() {
  State& it = *state_;
  if (!it.has_ended(WNOHANG)) ::kill(it.id, SIGKILL);
  while (!it.has_ended(0) && errno == EINTR) {
  }
  // One read empties a pipe.
  it.collect(it.output_pipe, it.output, STDOUT_FILENO);
  it.collect(it.error_pipe, it.errors, STDERR_FILENO);
  return {it.status.value_or(128 + SIGKILL), it.status == 128 + SIGXCPU, std::move(it.output), std::move(it.errors)};
}

bool Guest::receive(std::span<std::byte> into) {
  while (!into.empty()) {
    if (!state_->await(POLLIN)) return false;
    into = into.subspan(std::max<ssize_t>(::read(state_->channel.get(), into.data(), into.size()), 0));
  }
  return true;
}

bool Guest::send(std::string_view bytes) {
  if (state_->status) return false;
  while (!bytes.empty()) {
    const ssize_t sent = ::send(state_->channel.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && !state_->await(POLLOUT)) return false;
    bytes.remove_prefix(std::max<ssize_t>(sent, 0));
  }
  return true;
}

bool Guest::read(uint64_t address, std::span<std::byte> into) const { return state_->transfer(address, into, false); }

bool Guest::write(uint64_t address, std::span<const std::byte> bytes) const {
  return state_->transfer(address, {const_cast<std::byte*>(bytes.data()), bytes.size()}, true);
}

std::span<std::byte> Guest::map(uint64_t offset, uint64_t bytes) const {
  void* view = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, state_->shared_file.get(), off_t(offset));
  return view == MAP_FAILED ? std::span<std::byte>() : std::span(static_cast<std::byte*>(view), bytes);
}

void Guest::unmap(uint64_t offset, std::span<std::byte> view) const {
  ::munmap(view.data(), view.size());
  ::fallocate(state_->shared_file.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, off_t(offset),
              off_t(round_up(view.size(), size_t(::getpagesize()))));
}

}  // namespace warploom::os
