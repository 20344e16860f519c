// The two ways in which work stops early. Anything else that is thrown is a bug of ours.
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace warploom {

// Something that the user gave us cannot be used. The message says what, where, and if possible the cure.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Cancelled : std::runtime_error {
  Cancelled() : std::runtime_error("stopped") {}
};

template <typename... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) {
  throw InputError(fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace warploom
