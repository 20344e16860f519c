// The host's mistakes, as findings. docs/host-findings.md lists their kinds. The files beside this one find the rest.
#pragma once

#include "app/cuda/runtime.h"

namespace warploom::runtime {

void report_failure(Runtime& runtime, const Failure& failure);

// The host touched an address that it may not. Returns cudaSuccess if it can go on.
cudaError_t explain_host_fault(Runtime& runtime, Address address, bool is_write);

// "d_a was freed at add.cu:20"
Message describe_freeing(const Buffer& buffer);

// Once the program has ended: leaks, launches that failed unnoticed, and printing that was never waited for.
void report_what_was_left(Runtime& runtime);

}  // namespace warploom::runtime
