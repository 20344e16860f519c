#include "app/course/recording.h"

#include <algorithm>
#include <set>
#include <span>
#include <utility>

#include "app/debug/listing.h"

namespace warploom::app {
namespace {

constexpr uint64_t kDetailBytesOnShow = uint64_t{2} << 20;

uint64_t bytes_in(const BlockDetail& block) {
  uint64_t bytes = 0;
  for (const WarpDetail& it : block.warps)
    bytes += std::span(it.events).size_bytes() + std::span(it.places).size_bytes() + std::span(it.values).size_bytes();
  return bytes;
}

void keep_measurement(Sides& sides, const Scenario& lesson, uint64_t detail_bytes) {
  sides.simulated = nullptr;
  if (!sides.measured) return;
  Side side = *sides.measured;
  uint64_t bytes = 0;
  for (BlockDetail& block : std::exchange(side.trace.details, {})) {
    bytes += bytes_in(block);
    const bool is_selected = block.block == 0 || std::ranges::count(lesson.steps, block.block, &TourStep::block) > 0;
    if (is_selected || bytes <= detail_bytes) side.trace.details.push_back(std::move(block));
  }
  sides.measured = std::make_shared<const Side>(std::move(side));
}

}  // namespace

Run as_recording(Run run, uint64_t detail_bytes) {
  keep_measurement(run.main, *run.scenario, detail_bytes);
  for (std::optional<Sides>* sides : {&run.twin, &run.beneath}) {
    if (*sides) keep_measurement(**sides, *run.scenario, detail_bytes);
    if (*sides && !(*sides)->measured) sides->reset();
  }
  return run;
}

uint64_t detail_bytes_for(const Run& run) {
  const std::vector<TourStep>& steps = run.scenario->steps;
  const auto shows = [&](const TourStep& step) {
    return step.view != ViewKind::chart && settings_of(*run.scenario, step, run.gpu) == run.settings;
  };
  return steps.empty() || std::ranges::any_of(steps, shows) ? kDetailBytesOnShow : 0;
}

std::vector<Case> cases_of(const Scenario& scenario) {
  std::vector<Case> all(1);
  all.insert(all.end(), scenario.steps.begin(), scenario.steps.end());
  all.insert(all.end(), scenario.cases.begin(), scenario.cases.end());
  return all;
}

std::vector<std::shared_ptr<const Code>> spare_codes_for(const CaseRunner& cases) {
  const Scenario& scenario = *cases.scenario;
  for (const Run& saved : cases.recorded) cases.runner.adopt(saved);
  std::set<std::string> measured;
  for (const std::shared_ptr<const Code>& code : cases.runner.codes()) measured.insert(code->key);

  for (const Case& of : cases_of(scenario)) cases.run(of);
  for (const TourStep& step : scenario.steps) {
    if (step.view != ViewKind::debug && step.element.empty()) continue;
    const Run run = cases.run(step);
    if (run.tiles() == &run.main) continue;
    const auto listing =
        debug::compile_listing(make_job(scenario, scenario.main, run.settings, false, cases.options.limits),
                               run.gpu.architecture, cases.runner.compiler(), cases.options.simulation.progress);
    cases.runner.adopt(std::make_shared<const Code>(listing->code()));
  }
  std::vector<std::shared_ptr<const Code>> spare = cases.runner.codes();
  std::erase_if(spare, [&](const std::shared_ptr<const Code>& code) { return measured.contains(code->key); });
  return spare;
}

}  // namespace warploom::app
