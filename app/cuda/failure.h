// How a call ends with an error code. The program gets the code, and its author the message.
#pragma once

#include <driver_types.h>

#include <exception>

#include "sim/core/message.h"
#include "sim/trace/finding_kind.h"

namespace warploom::runtime {

struct Failure : std::exception {
  explicit Failure(cudaError_t error, std::optional<FindingKind> finding_kind = std::nullopt,
                   Message why = "cuda.earlier_fault"_id, std::optional<int> library_status = std::nullopt)
      : code(error), kind(finding_kind), message(std::move(why)), status(library_status) {}

  cudaError_t code;
  std::optional<FindingKind> kind;  // of the finding; none after an earlier fault
  Message message;                  // it goes on from "cudaMemcpy failed: "
  std::optional<int> status;        // that a library gives in place of the code
};

// A program may be testing what works, so this kind is only a warning.
inline constexpr FindingKind kFailedCall = FindingKind::failed_call;

[[noreturn]] inline void fail(cudaError_t code, FindingKind kind, const Message& why) {
  throw Failure(code, kind, why);
}

inline void require_for_library(bool holds, int status, const Message& otherwise) {
  if (!holds) throw Failure(cudaErrorInvalidValue, kFailedCall, otherwise, status);
}

inline void require_argument(bool holds, const Message& otherwise) {
  if (!holds) fail(cudaErrorInvalidValue, kFailedCall, otherwise);
}

}  // namespace warploom::runtime
