#include "sim/os/sideline.h"

#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

namespace warploom::os {

struct Sideline::State {
  void serve(const std::stop_token& stop) {
    std::unique_lock lock(mutex);
    while (waiting.wait(lock, stop, [&] { return next != nullptr; })) {
      const std::function<void()> work = std::exchange(next, nullptr);
      lock.unlock();
      work();
      lock.lock();
    }
  }

  std::mutex mutex;
  std::condition_variable_any waiting;
  std::function<void()> next;
  std::jthread thread{[this](const std::stop_token& stop) { serve(stop); }};
};

Sideline::Sideline() : state_(std::make_shared<State>()) {}

Sideline::~Sideline() = default;

void Sideline::do_next(std::function<void()> work) {
  const std::scoped_lock lock(state_->mutex);
  state_->next = std::move(work);
  state_->waiting.notify_one();
}

}  // namespace warploom::os
