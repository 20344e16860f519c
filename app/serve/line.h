// The line in which orders wait for a compiler. Any threads may use it at once.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <list>
#include <mutex>
#include <string>

#include "app/serve/limits.h"
#include "sim/core/progress.h"

namespace warploom::serve {

struct TooOften : InputError {
  using InputError::InputError;
};

struct LineIsFull : InputError {
  using InputError::InputError;
};

class Line {
  struct Place {
    std::string address;
    ptrdiff_t earlier;  // orders that the address had in the line as this one came
  };

 public:
  explicit Line(const Limits& limits) : limits_(limits) {}

  // A place in the line, which is given up when this goes. Nobody's first order waits behind another's second.
  class Turn {
   public:
    // Throws TooOften and LineIsFull.
    Turn(Line& line, const std::string& address);
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn();

    // Throws Cancelled.
    void await(const Progress& progress) const;

   private:
    Line& line_;
    std::list<Place>::iterator place_;
  };

 private:
  struct Arrival {
    std::string address;
    std::chrono::steady_clock::time_point time;
  };

  void count_arrival(const std::string& address);

  Limits limits_;
  std::mutex mutex_;
  std::condition_variable has_moved_;
  std::list<Place> places_;  // the first `at_once` are being compiled
  std::deque<Arrival> last_minute_;
};

}  // namespace warploom::serve
