#include "app/cli/performer.h"

#include "app/files/scenario_file.h"
#include "app/guess/guess.h"
#include "app/guess/mend.h"
#include "app/installed/installed.h"
#include "app/terminal/terminal.h"
#include "gpu/measure/obstacles.h"

namespace warploom::app {

Draft first_launch(const Request& request, const os::Path& source, Progress* progress) {
  const FileReader read = files_beside(source);
  return mended(guess_for_file(source.filename().string(), read, request.kernel), read,
                {installed_toolkit(), request.compiler},
                load_profile(request.model.empty() ? kDefaultModel : request.model), progress);
}

Opened open_for(const Request& request, const os::Path& file, Progress* progress) {
  return {
      file, request.most_trace_bytes, {}, is_bare_source(file) ? first_launch(request, file, progress).to_toml() : ""};
}

Performer::Performer(const Request& request, const os::Path& file, Progress* progress)
    : request_(request),
      progress_(progress),
      opened_(open_for(request, file, progress)),
      runner_({installed_toolkit(), request.compiler}) {
  for (const Run& saved : opened_.saved) runner_.adopt(saved);
  // With no compiler, a scenario still runs at the settings whose code its recording holds.
  if (!runner_.compiler().toolkit().nvrtc.empty() || file.extension() != ".toml" || !exists(recording_path(file)))
    return;
  for (const Run& saved : load_runs(recording_path(file), request.most_trace_bytes)) runner_.adopt(saved);
}

Run Performer::simulate(const RunOptions& options, const Profile& gpu) {
  const Run* saved = opened_.saved_run(options.changes);
  if (saved != nullptr && saved->main.simulated && request_.model.empty() && !options.as_written &&
      !request_.measures && !wants_outputs())
    return *saved;
  Run run = runner_.simulate(opened_.scenario, gpu, options);
  if (request_.looks_beneath) runner_.look_beneath(run, options);
  add_recording(run, opened_.saved);
  return run;
}

Profile Performer::real_gpu() {
  if (!request_.measures || request_.compiler.prepares) return opened_.profile(request_.model);
  if (!worker_) worker_.emplace(request_.worker, progress_);
  gpu::require_measurable(*worker_, runner_.compiler());
  return profile_for(worker_->name(), worker_->properties());
}

Run Performer::perform(const Settings& changes) {
  RunOptions options = request_.run;
  options.changes = changes;
  options.changes.insert(request_.run.changes.begin(), request_.run.changes.end());
  options.changes.insert(opened_.settings.begin(), opened_.settings.end());
  options.simulation.progress = progress_;
  options.keeps_detail = request_.measures || !request_.save.empty() || !request_.perfetto.empty() ||
                         !opened_.saved.empty() || wants_outputs();

  Profile real = opened_.profile(request_.model);
  Profile model = real;
  try {
    real = real_gpu();
    if (request_.model.empty() && opened_.scenario->model.empty()) model = real;
  } catch (const gpu::GpuError& error) {
    worker_.reset();
    gpu_problem_ = error.message;
  }

  Run run = simulate(options, model);
  for (const Message& warning : run.warnings) {
    if (warned_.insert(warning.english()).second)
      print_error(request_.say({"command.warning"_id, {{"text", warning}}}));
  }
  if (const auto reason = reason_not_to_measure(run); worker_ && reason && !request_.force) {
    gpu_problem_ = {"command.not_sent"_id,
                    {{"kind", name_of(reason->kind)}, {"file", reason->file}, {"line", reason->line}}};
    return run;
  }
  try {
    if (worker_ || request_.compiler.prepares) runner_.measure(run, worker_ ? &*worker_ : nullptr, real, options);
  } catch (const gpu::GpuError& error) {
    worker_.reset();
    gpu_problem_ = error.message;
  }
  return run;
}

}  // namespace warploom::app
