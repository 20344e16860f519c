#include "app/session/background.h"

#include <utility>

namespace warploom::app {

void Background::start(Work work, std::function<void(const Problem&)> fail) {
  cancel();
  progress_ = std::make_shared<Progress>();
  sideline_.do_next([this, progress = progress_, work = std::move(work), fail = std::move(fail)] {
    Finish finish;
    try {
      finish = work(*progress);
    } catch (const std::exception& error) {
      finish = [fail, problem = problem_of(error)] { fail(problem); };
    }
    if (const std::scoped_lock lock(mutex_); !progress->cancelled) finish_ = std::move(finish);
    wake_();
  });
}

void Background::cancel() {
  sideline_.do_next(nullptr);
  const std::scoped_lock lock(mutex_);
  if (progress_) std::exchange(progress_, nullptr)->cancelled = true;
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

}  // namespace warploom::app
