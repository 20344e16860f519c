// Work on a sideline, of which only the latest matters.
#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "app/session/problem.h"
#include "sim/core/progress.h"
#include "sim/os/sideline.h"

namespace warploom::app {

class Background {
 public:
  using Finish = std::function<void()>;  // runs on the owner's thread, in poll()
  using Work = std::function<Finish(Progress&)>;

  // `wake` is called from the sideline when there is something to poll.
  explicit Background(std::function<void()> wake) : wake_(std::move(wake)) {}
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  ~Background() { cancel(); }

  // Cancels what is running. `fail` is told of anything that the work throws.
  void start(Work work, std::function<void(const Problem&)> fail);
  void cancel();
  void poll();

  // Null when there is nothing to wait for.
  const Progress* progress() const { return progress_.get(); }

 private:
  std::function<void()> wake_;
  std::shared_ptr<Progress> progress_;
  std::mutex mutex_;
  Finish finish_;
  os::Sideline sideline_;  // last, so that its work ends first
};

}  // namespace warploom::app
