#include "app/native/client/channel.h"

#include <driver_types.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <sched.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "app/native/client/clocks.h"

// The header of the file that the client was linked into.
extern "C" [[gnu::visibility("hidden")]] const ElfW(Ehdr) __ehdr_start;  // NOLINT(bugprone-reserved-identifier)

namespace warploom::runtime::client {
namespace {

static_assert(Order::kMayRead == PROT_READ && Order::kMayWrite == PROT_WRITE);

constexpr const char* kHowToRun = "this program runs only under `warploom exec`";

pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
thread_local bool is_speaking = false;
bool has_started = false;
bool is_forked = false;
uint64_t load_address = 0;

[[noreturn]] void give_up(const char* why) {
  std::fprintf(stderr, "warploom: %s\n", why);
  ::_exit(2);
}

void receive(void* into, size_t bytes) {
  // Most answers come sooner than a sleeping process could be woken.
  constexpr int kLooksBeforeSleeping = 48;
  int looks = 0;
  for (size_t at = 0; at < bytes;) {
    const int flags = ++looks <= kLooksBeforeSleeping ? MSG_DONTWAIT : 0;
    const ssize_t got = ::recv(kChannel, static_cast<char*>(into) + at, bytes - at, flags);
    if (got == 0 || (got < 0 && errno != EINTR && errno != EAGAIN)) give_up("the program has lost its simulated GPU");
    if (got < 0) ::sched_yield();
    at += std::max<ssize_t>(got, 0);
  }
}

void print(size_t bytes) {
  for (std::array<char, 4096> text{}; bytes > 0; bytes -= std::min(bytes, text.size())) {
    receive(text.data(), std::min(bytes, text.size()));
    std::fwrite(text.data(), 1, std::min(bytes, text.size()), stdout);
  }
}

Order converse(const Request& request) {
  while (::send(kChannel, &request, sizeof(request), MSG_NOSIGNAL) < 0) {
    if (errno != EINTR) give_up(kHowToRun);
  }
  while (true) {
    Order order;
    receive(&order, sizeof(order));
    void* const memory = reinterpret_cast<void*>(order.address);  // NOLINT(performance-no-int-to-ptr)
    switch (order.kind) {
      case Order::Kind::done: return order;
      case Order::Kind::map:
        if (::mmap(memory, order.bytes, PROT_READ | PROT_WRITE, MAP_SHARED, kSharedFile,
                   off_t(order.address - kSharedStart)) != memory)
          give_up("the program has no room for more managed or pinned memory");
        break;
      case Order::Kind::unmap: ::munmap(memory, order.bytes); break;
      case Order::Kind::protect: ::mprotect(memory, order.bytes, order.value); break;
      case Order::Kind::print: print(order.bytes); break;
    }
  }
}

// The runtime may know what the address is. If it does not mend matters, the instruction faults again, for good.
void on_fault(int signal, siginfo_t* fault, void* context) {
  const greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  const bool is_write = (registers[REG_ERR] & 2) != 0;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const auto* site = reinterpret_cast<const void*>(registers[REG_RIP] + 1);
  const bool was_sent = fault->si_code <= 0;
  if (!was_sent && !is_speaking && ask_from(site, "fault", fault->si_addr, is_write) == cudaSuccess) return;
  std::signal(signal, SIG_DFL);
  if (was_sent) std::raise(signal);
}

void catch_faults() {
  static std::array<char, 128 << 10> spare_stack;  // for when the fault is that the stack is full
  const stack_t stack{spare_stack.data(), 0, spare_stack.size()};
  ::sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  ::sigaction(SIGSEGV, &action, nullptr);
}

// A program that is started alone, as by `make test`, starts again under Warploom. A shared library cannot do that.
[[gnu::constructor(101)]] void find_warploom(int count, char** arguments) {
  ::fcntl(kSharedFile, F_SETFD, FD_CLOEXEC);
  const bool is_the_program = uint64_t(&__ehdr_start) + __ehdr_start.e_phoff == ::getauxval(AT_PHDR);
  if (::fcntl(kChannel, F_SETFD, FD_CLOEXEC) == 0 || !is_the_program) return;
  const std::array<const char*, 4> start{"warploom", "exec", std::bit_cast<const char*>(::getauxval(AT_EXECFN)), "--"};
  auto** const words = static_cast<const char**>(std::calloc(start.size() + count, sizeof(char*)));
  std::copy_n(arguments + 1, count - 1, std::ranges::copy(start, words).out);
  ::execvp(start.front(), const_cast<char**>(words));
  std::fprintf(stderr, "%s is %.*s.\n", arguments[0], int(kClientMark.size()), kClientMark.data());
  give_up(kHowToRun);
}

void start() {
  const auto take_first = [](dl_phdr_info* executable, size_t, void*) {
    return load_address = executable->dlpi_addr, 1;
  };
  ::dl_iterate_phdr(take_first, nullptr);
  ::pthread_atfork(nullptr, nullptr, [] { is_forked = true; });
  catch_faults();
  Request request{.name = {"start"}};
  const void* table = heap_sizes.data();
  std::memcpy(request.arguments.data(), static_cast<const void*>(&table), sizeof(table));
  // Output that is on its way to a reader should not wait in a buffer, as it would for a pipe.
  if (converse(request).value != 0) std::setvbuf(stdout, nullptr, _IONBF, 0);
}

Frames frames_from(const void* site) {
  std::array<void*, Frames().size()> stack{const_cast<void*>(site)};
  ::backtrace(&stack[1], stack.size() - 1);
  Frames frames{};
  std::ranges::transform(stack, frames.begin(), [](void* it) { return it ? uint64_t(it) - load_address : 0; });
  return frames;
}

}  // namespace

thread_local bool is_in_a_callback = false;

int send(Request& request, const void* site) {
  if (is_forked) return cudaErrorInitializationError;
  const int programs_errno = errno;
  tell_pythons_line();
  ::pthread_mutex_lock(&turn);
  is_speaking = true;
  request.own_nanoseconds = stop_clocks();
  request.has_read_a_clock = has_read_a_clock();
  if (!has_started) start();
  has_started = true;
  request.frames = frames_from(site);
  request.thread = ::pthread_self();
  request.is_in_a_callback = is_in_a_callback;
  const Order done = converse(request);
  restart_clocks(int64_t(done.bytes));
  is_speaking = false;
  ::pthread_mutex_unlock(&turn);
  errno = programs_errno;
  return done.value;
}

}  // namespace warploom::runtime::client
