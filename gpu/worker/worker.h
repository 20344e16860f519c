// The app's end of a worker process, on this machine or over ssh.
#pragma once

#include <string>
#include <vector>

#include "gpu/worker/protocol.h"
#include "sim/device/inputs.h"
#include "sim/os/parcel.h"
#include "sim/os/process.h"

namespace warploom::gpu {

// A real GPU was asked for and could not serve. The message says why.
struct GpuError : std::runtime_error {
  using Cause = FailureCause;

  explicit GpuError(Message said, Cause why = Cause::other)
      : std::runtime_error(said.english()), message(std::move(said)), cause(why) {}

  Message message;
  Cause cause;
};

struct WorkerOptions {
  int device = 0;
  std::string remote;   // a destination for ssh; empty for this machine
  double seconds = 20;  // for the launches of one kernel

  std::string program = "warploom-worker";         // on this machine
  std::string remote_program = "warploom-worker";  // as the remote shell is to read it
  std::string ssh = "ssh";
};

// What is to be launched, on the inputs that were last sent.
struct Launchable {
  std::string cubin;
  std::string symbol;
  std::vector<uint32_t> parameter_offsets;
  std::vector<std::string> variables;  // the __device__ variables that it may change
  std::string log_start;
  bool grid_counts_clusters = false;
};

// Everything here throws GpuError.
class Worker {
 public:
  Worker(const WorkerOptions& options, const Progress* progress);

  const std::string& name() const { return name_; }
  const DeviceProperties& properties() const { return properties_; }

  void send_inputs(const Inputs& inputs);
  os::Parcel launch(const Launchable& code, const Inputs& inputs, LaunchOrder order);

 private:
  os::Parcel ask(const os::Parcel* request, double seconds);

  WorkerOptions options_;
  os::Process process_;
  std::string name_;
  DeviceProperties properties_;
  uint64_t input_bytes_ = 0;
};

}  // namespace warploom::gpu
