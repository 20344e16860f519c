// Where slow work is done, one piece at a time, while the window goes on answering.
// It is a thread, or in a browser a second stack that takes turns with the page: see give_way().
#pragma once

#include <functional>
#include <memory>

namespace warploom::os {

class Sideline {
 public:
  Sideline();
  Sideline(const Sideline&) = delete;
  Sideline& operator=(const Sideline&) = delete;
  ~Sideline();  // a thread finishes the work that it has started

  // It takes the place of any work that has not started, and may be empty. It must not throw.
  void do_next(std::function<void()> work);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace warploom::os
