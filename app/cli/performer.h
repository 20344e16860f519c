// Simulates and measures a file as the command line says.
#pragma once

#include "app/files/opened.h"
#include "app/files/overwriting.h"
#include "app/guess/draft.h"
#include "app/terminal/request.h"

namespace warploom::app {

// For a bare source. Throws InputError.
Draft first_launch(const Request& request, const os::Path& source, Progress* progress);
// Any file, with that launch if it is a bare source.
Opened open_for(const Request& request, const os::Path& file, Progress* progress);

class Performer {
 public:
  Performer(const Request& request, const os::Path& file, Progress* progress);

  const Opened& opened() const { return opened_; }
  void require_safe(const std::vector<Output>& outputs) const {
    require_safe_to_write(outputs, files_of(*opened_.scenario));
  }

  // The GPU that perform() measures on, or prepares for. Throws gpu::GpuError.
  Profile real_gpu();

  // A GPU that cannot serve does not lose the simulation: the run then lacks its measured side.
  Run perform(const Settings& changes);
  bool has_gpu() const { return worker_.has_value(); }  // false once it has failed
  const Message& gpu_problem() const { return gpu_problem_; }

 private:
  bool wants_outputs() const { return request_.command == "run" && !request_.output.empty(); }
  Run simulate(const RunOptions& options, const Profile& gpu);

  const Request& request_;
  Progress* progress_;
  Opened opened_;
  Runner runner_;
  std::optional<gpu::Worker> worker_;  // started when it is first needed, and again after it fails
  Message gpu_problem_;
  std::set<std::string> warned_;
};

}  // namespace warploom::app
