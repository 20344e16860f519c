#include "app/cuda/child.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>

namespace warploom::runtime {
namespace {

using os::Descriptor;

constexpr size_t kMostOutputKept = 1 << 20;
constexpr int kMillisecondsBetweenLooks = 20;

void require(bool worked) {
  if (!worked) refuse("cannot start the program: {}", std::strerror(errno));
}

// Ours, then the program's.
std::array<Descriptor, 2> make_ends(bool is_two_way) {
  std::array<int, 2> ends{};
  require((is_two_way ? ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data())
                      : ::pipe2(ends.data(), O_CLOEXEC)) == 0);
  ::fcntl(ends[0], F_SETFL, O_NONBLOCK);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

}  // namespace

Child::Child(const os::Path& executable, const Options& options)
    : options_(options), shared_file_(::memfd_create("warploom", MFD_CLOEXEC)) {
  require(shared_file_ && ::ftruncate(shared_file_.get(), kSharedBytes) == 0);
  std::array channel = make_ends(true);
  std::array output_ends = make_ends(false);
  std::array error_ends = make_ends(false);
  std::vector<const char*> words{executable.c_str()};
  for (const std::string& argument : options.arguments) words.push_back(argument.c_str());
  words.push_back(nullptr);
  const std::string complaint = fmt::format("warploom: cannot run the program from {}. TMPDIR chooses another folder\n",
                                            executable.parent_path().string());
  require((id_ = ::fork()) >= 0);
  if (id_ == 0) {
    const rlimit no_core{};
    ::setrlimit(RLIMIT_CORE, &no_core);
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::dup2(channel[1].get(), kChannel);
    ::dup2(shared_file_.get(), kSharedFile);
    if (options.streams == Streams::captured) ::dup2(::open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    if (options.streams != Streams::shared) {
      ::dup2(output_ends[1].get(), STDOUT_FILENO);
      ::dup2(error_ends[1].get(), STDERR_FILENO);
    }
    if (options.folder.empty() || ::chdir(options.folder.c_str()) == 0)
      ::execv(words[0], const_cast<char**>(words.data()));
    ::_exit(::write(STDERR_FILENO, complaint.data(), complaint.size()) < 0 ? 126 : 127);
  }
  channel_ = std::move(channel[0]);
  output_pipe_ = std::move(output_ends[0]);
  error_pipe_ = std::move(error_ends[0]);
}

Child::~Child() { finish(); }

bool Child::has_ended(int wait_flags) {
  if (int status = 0; !status_ && ::waitpid(id_, &status, wait_flags) == id_)
    status_ = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
  return status_.has_value();
}

int Child::finish() {
  if (!has_ended(WNOHANG)) ::kill(id_, SIGKILL);
  while (!has_ended(0) && errno == EINTR) {
  }
  // One read empties a pipe.
  collect(output_pipe_, output, STDOUT_FILENO);
  collect(error_pipe_, errors, STDERR_FILENO);
  return status_.value_or(128 + SIGKILL);
}

void Child::collect(Descriptor& pipe, std::string& text, int own_stream) const {
  std::array<char, 64 << 10> chunk;
  const ssize_t got = ::read(pipe.get(), chunk.data(), chunk.size());
  if (got == 0) pipe = {};
  if (got <= 0) return;
  text.append(chunk.data(), std::min<size_t>(got, kMostOutputKept - text.size()));
  for (ssize_t at = 0, sent = 0; options_.streams == Streams::copied && at < got && sent >= 0; at += sent)
    sent = ::write(own_stream, &chunk[at], got - at);
}

bool Child::await(short event) {
  while (true) {
    if (const Progress* progress = options_.simulation.progress) progress->stop_if_cancelled();
    std::array<pollfd, 3> watched{
        {{channel_.get(), event, 0}, {output_pipe_.get(), POLLIN, 0}, {error_pipe_.get(), POLLIN, 0}}};
    ::poll(watched.data(), watched.size(), channel_ ? kMillisecondsBetweenLooks : 1);
    if (watched[1].revents != 0) collect(output_pipe_, output, STDOUT_FILENO);
    if (watched[2].revents != 0) collect(error_pipe_, errors, STDERR_FILENO);
    if ((watched[0].revents & (POLLHUP | POLLERR)) != 0) channel_ = {};
    if (channel_ && watched[0].revents != 0) return true;
    if (has_ended(WNOHANG)) return false;
  }
}

std::optional<Request> Child::next_request() {
  Request request;
  const std::span<std::byte> bytes = std::as_writable_bytes(std::span(&request, 1));
  for (size_t at = 0; at < bytes.size();) {
    if (!await(POLLIN)) return std::nullopt;
    at += std::max<ssize_t>(::read(channel_.get(), &bytes[at], bytes.size() - at), 0);
  }
  request.name.back() = '\0';
  return request;
}

void Child::tell(const Order& order, std::string_view text) {
  for (std::string_view bytes : {as_text(std::as_bytes(std::span(&order, 1))), text}) {
    while (!bytes.empty()) {
      const ssize_t sent = ::send(channel_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
      if (sent < 0 && !await(POLLOUT)) return;
      bytes.remove_prefix(std::max<ssize_t>(sent, 0));
    }
  }
}

bool Child::transfer(Address address, std::span<std::byte> bytes, bool writes) const {
  for (size_t at = 0; at < bytes.size();) {
    const iovec ours{&bytes[at], bytes.size() - at};
    const iovec theirs{reinterpret_cast<void*>(address + at), ours.iov_len};  // NOLINT(performance-no-int-to-ptr)
    const ssize_t moved = (writes ? ::process_vm_writev : ::process_vm_readv)(id_, &ours, 1, &theirs, 1, 0);
    if (moved < 0 && (errno == EPERM || errno == ENOSYS))
      refuse(
          "this system does not let a process read its own child's memory (process_vm_readv), which a whole program "
          "needs");
    if (moved <= 0) return false;
    at += moved;
  }
  return true;
}

bool Child::read(Address address, std::span<std::byte> into) const { return transfer(address, into, false); }

bool Child::write(Address address, std::span<const std::byte> bytes) const {
  return transfer(address, {const_cast<std::byte*>(bytes.data()), bytes.size()}, true);
}

}  // namespace warploom::runtime
