// A value that takes a while, and is worked out in the background when it is first asked for.
#pragma once

#include <optional>
#include <string>

#include "app/session/background.h"

namespace warploom::app {

template <typename T>
class Sought {
 public:
  explicit Sought(const std::function<void()>& wake) : background(wake) {}

  // `key` names all that the value depends on. When it changes, `prepare` is called for the work to do.
  template <typename Prepare>
  const std::optional<T>& get(const std::string& key, Prepare prepare) {
    if (std::exchange(key_, key) == key) return value_;
    value_.reset();
    problem_ = {};
    const auto work = [this, make = prepare()](Progress& progress) mutable -> Background::Finish {
      return [this, value = make(progress)] { value_ = value; };
    };
    background.start(work, [this](const Problem& problem) { problem_ = problem.message; });
    return value_;
  }

  // Why there will be no value; empty while there is hope.
  Message problem() const {
    return problem_.empty() && !value_ && background.progress() == nullptr ? "session.stopped"_id : problem_;
  }

 private:
  std::string key_;
  std::optional<T> value_;
  Message problem_;

 public:
  Background background;  // last, so that its thread ends first
};

// What a view needs of a Sought.
template <typename T>
struct Awaited {
  const std::optional<T>& value;
  Message problem;
};

}  // namespace warploom::app
