#include "app/marking/expected.h"

namespace warploom::app {

void require_as_expected(const std::shared_ptr<const Scenario>& task, const Settings& settings, const Profile& gpu,
                         const gpu::Compiler& compiler, RunOptions options) {
  options.changes = settings;
  options.simulation.timing = launch::Timing::off;
  for (const Finding& it : Runner(compiler).simulate(task, gpu, options).findings()) {
    if (it.kind == FindingKind::wrong_output)
      refuse("task.answer_fails"_id, {{"file", task->name}, {"source", task->main.source}, {"reason", it.message}});
  }
}

}  // namespace warploom::app
