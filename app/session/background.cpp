#include "app/session/background.h"

#include <utility>

namespace warploom::app {

void Background::start(Work work, std::function<void(const Problem&)> fail) {
  cancel();
  progress_ = std::make_shared<Progress>();
  const std::scoped_lock lock(mutex_);
  next_ = [this, progress = progress_, work = std::move(work), fail = std::move(fail)] {
    Finish finish;
    try {
      finish = work(*progress);
    } catch (const std::exception& error) {
      finish = [fail, problem = problem_of(error)] { fail(problem); };
    }
    const std::scoped_lock done(mutex_);
    if (!progress->cancelled) finish_ = std::move(finish);
  };
  waiting_.notify_one();
}

void Background::cancel() {
  const std::scoped_lock lock(mutex_);
  if (progress_) std::exchange(progress_, nullptr)->cancelled = true;
  next_ = nullptr;
  finish_ = nullptr;
}

void Background::poll() {
  std::unique_lock lock(mutex_);
  const Finish finish = std::exchange(finish_, nullptr);
  lock.unlock();
  if (!finish) return;
  progress_ = nullptr;
  finish();
}

void Background::serve(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (waiting_.wait(lock, stop, [&] { return next_ != nullptr; })) {
    const std::function<void()> work = std::exchange(next_, nullptr);
    lock.unlock();
    work();
    wake_();
    lock.lock();
  }
}

}  // namespace warploom::app
