// A scenario's plan with its parameters settled: what to compile, and what to launch it on.
#pragma once

#include "app/scenario/scenario.h"
#include "gpu/compile/compiler.h"
#include "sim/device/inputs.h"

namespace warploom::app {

struct Limits {
  uint64_t buffer_bytes = uint64_t{8} << 30;
  uint64_t threads = uint64_t{1} << 32;
  uint64_t machine_bytes = UINT64_MAX;  // of memory, if that is known
};

// One argument as the kernel will get it.
struct Passed {
  std::string name;
  Where place;
  std::string bytes;
  std::vector<Inputs::Pointer> pointers;  // into `bytes`
  std::optional<Element> scalar;
  bool is_buffer = false;
  uint32_t alignment = 1;
  std::vector<uint32_t> tensor_maps;  // in `bytes`
};

// What one of a job's buffers should hold after the launch.
struct Expectation {
  size_t buffer = 0;
  std::function<void(std::span<std::byte>)> fill;  // or else it is what this kernel leaves, given the same launch
  std::string source;                              // empty for the job's own
  std::string kernel;
};

struct Job {
  Where place;
  gpu::CompileRequest request;  // all but its architecture
  std::string kernel;
  LaunchShape shape;
  bool names_block = false;
  std::vector<Buffer> buffers;  // one that lives in a variable has that variable's C++ name
  std::vector<Passed> arguments;
  std::vector<Expectation> expectations;

  std::vector<Message> warnings;  // about its data files

  // Equal for two jobs only if they run the same source on the same inputs.
  std::string fingerprint;
};

// Throws InputError.
Job make_job(const Scenario& scenario, const Plan& plan, const Settings& settings, bool as_written,
             const Limits& limits);

// Names the code that a job needs on an architecture.
std::string code_key(const Job& job, int architecture);

}  // namespace warploom::app
