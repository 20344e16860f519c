// How a call ends with an error code. The program gets the code, and its author the message.
#pragma once

#include <driver_types.h>
#include <fmt/format.h>

#include <stdexcept>

#include "sim/trace/finding_kind.h"

namespace warploom::runtime {

struct Failure : std::runtime_error {
  Failure(cudaError_t error, std::optional<FindingKind> finding_kind, const std::string& message)
      : std::runtime_error(message), code(error), kind(finding_kind) {}

  cudaError_t code;
  std::optional<FindingKind> kind;  // of the finding; none after an earlier fault
};

inline constexpr FindingKind kFailedCall =
    FindingKind::failed_call;  // a program may be testing what works, so only a warning

// The message goes on from "cudaMemcpy failed: ".
template <typename... Args>
[[noreturn]] void fail(cudaError_t code, FindingKind kind, fmt::format_string<Args...> message, Args&&... args) {
  throw Failure(code, kind, fmt::format(message, std::forward<Args>(args)...));
}

inline void require_argument(bool holds, std::string_view otherwise) {
  if (!holds) fail(cudaErrorInvalidValue, kFailedCall, "{}", otherwise);
}

}  // namespace warploom::runtime
