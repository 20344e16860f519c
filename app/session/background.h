// Work on another thread, of which only the latest matters.
#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "app/session/problem.h"
#include "sim/core/progress.h"

namespace warploom::app {

class Background {
 public:
  using Finish = std::function<void()>;  // runs on the owner's thread, in poll()
  using Work = std::function<Finish(Progress&)>;

  // `wake` is called from the other thread when there is something to poll.
  explicit Background(std::function<void()> wake)
      : wake_(std::move(wake)), thread_([this](const std::stop_token& stop) { serve(stop); }) {}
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
  void serve(const std::stop_token& stop);

  std::function<void()> wake_;
  std::shared_ptr<Progress> progress_;
  std::mutex mutex_;
  std::condition_variable_any waiting_;
  std::function<void()> next_;
  Finish finish_;
  std::jthread thread_;
};

}  // namespace warploom::app
