#include "app/native/client/clocks.h"

#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#include <atomic>
#include <ctime>

namespace warploom::runtime::client {
namespace {

constexpr int64_t kSecond = 1'000'000'000;

std::atomic<bool> is_watched = false;
std::atomic<int64_t> lag = 0;         // behind the machine's clocks
std::atomic<int64_t> stopped_at = 0;  // on the program's steady clock; 0 while that runs
std::atomic<int64_t> latest = 0;      // that any thread has read there
std::atomic<int64_t> processor_lag = 0;
int64_t restarted_at = 0;
int64_t processor_at_stop = 0;

int read_machine(clockid_t clock, int64_t& nanoseconds) {
  timespec time{};
  const auto result = int(::syscall(SYS_clock_gettime, clock, &time));
  nanoseconds = time.tv_sec * kSecond + time.tv_nsec;
  return result;
}

int64_t machine_time(clockid_t clock) {
  int64_t nanoseconds = 0;
  read_machine(clock, nanoseconds);
  return nanoseconds;
}

// It never goes back, even if another thread stops it just as it is read.
int64_t steady_time(int64_t machine) {
  const int64_t stopped = stopped_at;
  const int64_t now = stopped != 0 ? stopped : machine - lag;
  int64_t seen = latest;
  while (seen < now && !latest.compare_exchange_weak(seen, now)) {
  }
  return seen < now ? now : seen;
}

// A host that waits for a GPU spins, so the waiting counts as processor time too.
int read_clock(clockid_t clock, timespec& time) {
  int64_t now = 0;
  if (read_machine(clock, now) != 0) return -1;
  if (clock == CLOCK_PROCESS_CPUTIME_ID) {
    now -= processor_lag;
  } else if (clock >= 0 && clock != CLOCK_THREAD_CPUTIME_ID) {
    const int64_t machine = clock == CLOCK_MONOTONIC ? now : machine_time(CLOCK_MONOTONIC);
    now += steady_time(machine) - machine;
  }
  time = {now / kSecond, now % kSecond};
  return 0;
}

timespec watch(clockid_t clock) {
  is_watched = true;
  timespec time{};
  read_clock(clock, time);
  return time;
}

}  // namespace

int64_t stop_clocks() {
  stopped_at = steady_time(machine_time(CLOCK_MONOTONIC));
  processor_at_stop = is_watched ? machine_time(CLOCK_THREAD_CPUTIME_ID) : 0;
  return restarted_at == 0 ? 0 : stopped_at - restarted_at;
}

void restart_clocks(int64_t simulated) {
  if (processor_at_stop != 0) processor_lag += machine_time(CLOCK_THREAD_CPUTIME_ID) - processor_at_stop - simulated;
  restarted_at = stopped_at + simulated;
  lag = machine_time(CLOCK_MONOTONIC) - restarted_at;
  stopped_at = 0;
}

int64_t lag_of_clocks() { return lag; }

bool has_read_a_clock() { return is_watched; }

// These stand before the C library's. std::chrono and omp_get_wtime call the first.
// NOLINTBEGIN(misc-use-internal-linkage): the program links against them
[[gnu::weak]] int own_clock_gettime(clockid_t clock, timespec* time) asm("clock_gettime");
[[gnu::weak]] int own_gettimeofday(timeval* time, struct timezone* zone) asm("gettimeofday");
[[gnu::weak]] int own_timespec_get(timespec* time, int base) asm("timespec_get");
[[gnu::weak]] clock_t own_clock() asm("clock");
[[gnu::weak]] time_t own_time(time_t* seconds) asm("time");

int own_clock_gettime(clockid_t clock, timespec* time) { return is_watched = true, read_clock(clock, *time); }

int own_gettimeofday(timeval* time, struct timezone* zone) {
  const timespec now = watch(CLOCK_REALTIME);
  if (time != nullptr) *time = {now.tv_sec, now.tv_nsec / 1000};
  if (zone != nullptr) *zone = {};
  return 0;
}

int own_timespec_get(timespec* time, int base) { return base == TIME_UTC ? *time = watch(CLOCK_REALTIME), base : 0; }

clock_t own_clock() {
  const timespec now = watch(CLOCK_PROCESS_CPUTIME_ID);
  return now.tv_sec * CLOCKS_PER_SEC + now.tv_nsec / (kSecond / CLOCKS_PER_SEC);
}

// Most programs want this only for a seed.
time_t own_time(time_t* seconds) {
  timespec now{};
  read_clock(CLOCK_REALTIME, now);
  return seconds != nullptr ? *seconds = now.tv_sec : now.tv_sec;
}
// NOLINTEND(misc-use-internal-linkage)

}  // namespace warploom::runtime::client
