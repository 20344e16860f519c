#include "app/session/problem.h"

#include "gpu/worker/worker.h"
#include "sim/os/process.h"

namespace warploom::app {

Problem problem_of(const std::exception& error) {
  if (const auto* input = dynamic_cast<const InputError*>(&error)) return {input->message, input->remarks};
  if (const auto* gpu = dynamic_cast<const gpu::GpuError*>(&error)) return {gpu->message};
  if (const auto* process = dynamic_cast<const os::ProcessFailed*>(&error)) return {process->message};
  return {Message::as_is(error.what())};
}

}  // namespace warploom::app
