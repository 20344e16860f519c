// One kernel run at one setting, with its buffers kept whole, as a report's run does not keep them.
#pragma once

#include "app/marking/serial_work.h"
#include "app/run/run.h"
#include "sim/launch/options.h"

namespace warploom::app {

class Trial {
 public:
  // Throws InputError if the job does not fit the code.
  Trial(const Job& job, std::shared_ptr<const Code> code, Profile gpu, launch::Options options);

  // The same launch from fresh inputs.
  Trial again(const launch::Options& options) const { return {job_, side_->code, gpu_, options}; }

  const launch::Options& options() const { return options_; }
  const Side& side() const { return *side_; }
  const Trace& trace() const { return side_->trace; }
  const std::vector<Buffer>& buffers() const { return job_.buffers; }
  std::span<const std::byte> bytes_of(size_t buffer) const { return placed_->bytes_of(buffer); }
  const Profile& gpu() const { return gpu_; }
  const Job& job() const { return job_; }
  const Busiest& busiest() const { return busiest_; }
  Settings figures() const;

 private:
  Job job_;
  Profile gpu_;
  launch::Options options_;
  std::unique_ptr<PlacedInputs> placed_;
  std::shared_ptr<const Side> side_;
  Busiest busiest_;
};

}  // namespace warploom::app
