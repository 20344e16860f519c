// Takes a scenario the whole way: compiles it, simulates it, and measures it on a GPU.
#pragma once

#include <map>
#include <mutex>

#include "app/run/run.h"
#include "gpu/worker/worker.h"
#include "sim/launch/options.h"

namespace warploom::app {

struct RunOptions {
  Settings changes;
  bool as_written = false;
  bool keeps_detail = false;  // lane by lane, for some blocks
  uint64_t focus = 0;         // a block that must be among them
  uint64_t tile_focus = 0;
  // A task whose model answer says what is expected, where the scenario does not: of these buffers, or else of all.
  std::shared_ptr<const Scenario> answer;
  std::vector<std::string> answered_buffers;
  Limits limits;
  launch::Options simulation;
};

// The first blocks, the last and the focus: as many as have `warps` warps between them.
std::set<uint64_t> blocks_to_detail(const LaunchShape& shape, uint64_t focus, uint64_t warps);

// Any thread may call it. It throws InputError, gpu::GpuError and Cancelled.
class Runner {
 public:
  explicit Runner(gpu::Compiler compiler) : compiler_(std::move(compiler)) {}

  const gpu::Compiler& compiler() const { return compiler_; }

  // Code from a trace file serves for simulation, so that it opens with no compiler.
  void adopt(const Run& saved);
  void adopt(const std::shared_ptr<const Code>& code);
  // What it has adopted or compiled.
  std::vector<std::shared_ptr<const Code>> codes();

  Run simulate(std::shared_ptr<const Scenario> scenario, const Profile& gpu, const RunOptions& options);
  // Adds what the tile compiler makes of the run's tile kernel, if it has one.
  void look_beneath(Run& run, const RunOptions& options);

  // Both compile for `gpu`. Without a worker that is all that happens.
  void measure(Run& run, gpu::Worker* worker, const Profile& gpu, const RunOptions& options);

  // Code from a file lacks its cubin, and is compiled again for it.
  std::string cubin_of(const Run& run, const Code& code, const RunOptions& options, Progress* progress);

 private:
  enum class Need : uint8_t { any, cubin };
  std::shared_ptr<const Code> code_for(const Job& job, int architecture, Need need, Progress* progress);
  std::vector<std::vector<std::byte>> expected_of(const Run& run, const Job& job, const RunOptions& options);
  void simulate_twin(Run& run, const Job& job, const PlacedInputs& placed, const RunOptions& options);
  std::shared_ptr<const Side> measure_job(const Job& job, std::shared_ptr<const Code> code, gpu::Worker* worker,
                                          const Profile& gpu, const RunOptions& options) const;

  gpu::Compiler compiler_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const Code>> codes_;
};

// The first finding that makes it unwise to send the kernel to a GPU, which it could hang or corrupt.
std::optional<Finding> reason_not_to_measure(const Run& run);

}  // namespace warploom::app
