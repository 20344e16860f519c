#include "app/run/run.h"

#include "app/run/guessed.h"

namespace warploom::app {

const Kernel* Sides::common_kernel() const {
  return simulated && measured && simulated->code->ptx == measured->code->ptx ? simulated->kernel() : nullptr;
}

std::optional<analysis::Comparison> Sides::comparison() const {
  if (!simulated || !measured) return std::nullopt;
  return analysis::compare(common_kernel(), simulated->trace, measured->trace);
}

const Sides* Run::tiles() const {
  if (twin) return &*twin;
  return main.simulated && main.simulated->code->tiles != nullptr ? &main : nullptr;
}

std::vector<Finding> Run::findings() const {
  std::vector<Finding> all;
  for (const Sides* sides : {&main, twin ? &*twin : nullptr}) {
    if (sides != nullptr && sides->simulated)
      all.insert(all.end(), sides->simulated->trace.findings.begin(), sides->simulated->trace.findings.end());
  }
  // The threads beneath are not the user's code, but what stopped them must be told.
  if (beneath && beneath->simulated && !beneath->simulated->trace.ran_to_end) {
    std::ranges::copy_if(beneath->simulated->trace.findings, std::back_inserter(all),
                         [](const Finding& it) { return it.severity == Severity::error; });
  }
  rank(all);
  if (scenario) admit_guesses(scenario->main.at(settings), all);
  return all;
}

std::vector<std::shared_ptr<const Code>> spare_codes_in(const std::vector<Run>& recorded) {
  std::vector<std::shared_ptr<const Code>> codes;
  for (const Run& run : recorded) codes.insert(codes.end(), run.spare_codes.begin(), run.spare_codes.end());
  return codes;
}

void add_recording(Run& run, const std::vector<Run>& recorded) {
  const auto take = [](Sides& sides, const Sides& saved) {
    if (!sides.measured && sides.fingerprint == saved.fingerprint) sides.measured = saved.measured;
  };
  for (const Run& saved : recorded) {
    take(run.main, saved.main);
    if (run.twin && saved.twin) take(*run.twin, *saved.twin);
    const Sides* saved_tiles = saved.twin ? &*saved.twin : &saved.main;
    const bool has_no_choices =
        std::ranges::all_of(run.choices, [](const TileChoice& it) { return !it.problem.empty(); });
    if (has_no_choices && !saved.choices.empty() && run.tiles() != nullptr &&
        run.tiles()->fingerprint == saved_tiles->fingerprint)
      run.choices = saved.choices;
    if (run.beneath && saved.beneath) take(*run.beneath, *saved.beneath);
  }
}

}  // namespace warploom::app
