#include "app/course/proof.h"

#include <algorithm>

#include "app/debug/debugger.h"
#include "sim/analysis/story.h"
#include "sim/core/error.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

class Prover {
 public:
  explicit Prover(const CaseRunner& cases) : cases_(cases), scenario_(*cases.scenario) {
    cases_.options.keeps_detail = true;
    for (const TourStep& step : scenario_.steps) std::ranges::move(names_in(step), std::back_inserter(names_));
    for (const Claim& claim : scenario_.claims) std::ranges::move(claim.test.names(), std::back_inserter(names_));
  }

  std::vector<Tested> prove() {
    for (const Case& of : scenario_.cases) {
      if (!of.name.empty()) quoted_[of.name] = scope_of(run_of(of, needs_beneath(names_of(of, names_))));
    }
    cases_.quote_program(names_, quoted_);
    for (const TourStep& step : scenario_.steps) check_step(step);
    const Scope defaults = scope_of(run_of({}, needs_beneath(names_)));
    for (const Claim& claim : scenario_.claims) check_claim(claim, defaults);
    for (const Run& run : runs_) check_agreement(run);
    return std::move(results_);
  }

 private:
  // Many steps share a setting, and each is run only once.
  const Run& run_of(const Case& of, bool looks_beneath) {
    const Profile gpu = model_of(scenario_, of, cases_.gpu);
    const Settings settings = settings_of(scenario_, of, gpu);
    const auto known =
        std::ranges::find_if(runs_, [&](const Run& it) { return it.settings == settings && it.gpu.name == gpu.name; });
    if (known == runs_.end()) return runs_.emplace_back(cases_.run(of, looks_beneath));
    if (looks_beneath && known->choices.empty()) *known = cases_.run(of, true);
    return *known;
  }

  bool has_line(const Plan& plan, int line) const {
    return line == 0 || (!plan.source.empty() && line <= std::ssize(split(scenario_.files.at(plan.source), '\n')));
  }

  // Whether a step's warp comes to its line as often as its round says, in the code that its view shows.
  bool has_round(const TourStep& step, const Run& run) const {
    if (step.round == 0 || step.tile_line > 0 || run.main.simulated->kernel() == nullptr) return true;
    if (step.view != ViewKind::debug) {
      const Side& side = *run.main.simulated;
      const WarpDetail* warp = side.trace.detail_of(step.block, step.warp);
      return warp == nullptr ||
             find_round(analysis::tell_story(*side.kernel(), *warp, side.trace.shape.lanes_of_warp(step.warp)), *warp,
                        step.line, step.round);
    }
    debug::Debugger debugger = debugger_for(run);
    return find_pass(debugger.walk_of(step.block), step.warp, kAllLanes,
                     debugger.listing().lines_at(debugger.listing().code().file, step.line), step.round)
        .has_value();
  }

  debug::Debugger debugger_for(const Run& run) const {
    return {{.job = make_job(scenario_, scenario_.main, run.settings, false, cases_.options.limits),
             .gpu = run.gpu,
             .saved_codes = spare_codes_in(cases_.recorded)},
            cases_.runner.compiler(),
            cases_.options.simulation.progress};
  }

  void check_element(const TourStep& step, const Run& run, std::vector<Message>& problems) const try {
    if (!step.element.empty() && run.main.simulated->kernel() != nullptr)
      debugger_for(run).about(step.element, step.block);
  } catch (const InputError& error) {
    problems.push_back(error.message);
  }

  bool speaks_of_a_gpu() const {
    return std::ranges::any_of(scenario_.claims, &Claim::is_of_measurement) ||
           std::ranges::any_of(scenario_.steps, &TourStep::shows_measured) ||
           std::ranges::any_of(names_, [](const std::string& it) { return it.find("measured.") != std::string::npos; });
  }

  void check_step(const TourStep& step) {
    const Run& run = run_of(step, step.shows_beneath || needs_beneath(names_in(step)));
    std::vector<Message> problems;
    for (const Language language : {Language::english, Language::chinese}) {
      for (const Words& words : words_in(step)) fill_in(words.in(language), run, quoted_, &problems);
    }
    for (const Bar& bar : bars_of(scenario_, step, quoted_, Language::english)) {
      if (!bar.simulated && !bar.measured) problems.push_back({"proof.no_figure"_id, {{"bar", bar.label}}});
    }
    const Plan twin = scenario_.tile.value_or(scenario_.main).at(run.settings);
    if (!has_line(scenario_.main.at(run.settings), step.line) || !has_line(twin, step.tile_line))
      problems.emplace_back("proof.no_line"_id);
    if (problems.empty() && !has_round(step, run)) problems.emplace_back("proof.no_pass"_id);
    check_element(step, run, problems);
    if (step.unknown_view) problems.push_back(no_such_view(*step.unknown_view));
    results_.push_back({problems.empty(),
                        {"proof.step"_id,
                         {{"step", &step - scenario_.steps.data() + 1},
                          {"result", problems.empty() ? "proof.known"_id : problems[0]}}}});
  }

  void check_claim(const Claim& claim, const Scope& defaults) {
    const Message what(claim.is_of_measurement ? "proof.measured"_id : "proof.simulated"_id,
                       {{"claim", claim.test.text()}});
    const auto with = [&](const Message& detail) {
      return Message("proof.detailed"_id, {{"claim", what}, {"detail", detail}});
    };
    try {
      const auto value_of = [&](const Expression& it) {
        return evaluate(it, defaults, quoted_,
                        claim.is_of_measurement ? Reading::measured
                        : claim.is_of_both      ? Reading::as_probed
                                                : Reading::as_written);
      };
      const bool holds = value_of(claim.test).real != 0;
      std::vector<std::string> values;
      for (const std::string& name : claim.test.names()) {
        const bool is_array = claim.test.text().find(name + "[") != std::string::npos;
        if (!is_array) values.push_back(fmt::format("{:.10g}", value_of({name, claim.test.place()}).real));
      }
      results_.push_back({holds, values.empty() ? what : with(Message::as_is(listed(values)))});
    } catch (const InputError& error) {
      results_.push_back({false, with(error.message)});
    }
  }

  void check_agreement(const Run& run) {
    const std::string where = describe_settings(run);
    const auto twin = std::ranges::find(run.twin_buffers, false, &TwinBuffer::agrees);
    if (twin != run.twin_buffers.end())
      results_.push_back({false, {"proof.twin_differs"_id, {{"settings", where}, {"buffer", twin->name}}}});
    const std::optional<analysis::Comparison> comparison = run.main.comparison();
    if (comparison) {
      results_.push_back({comparison->verdict() != analysis::Comparison::Verdict::disagreement,
                          {"proof.compared"_id, {{"settings", where}, {"summary", comparison->summary()}}}});
    } else if (speaks_of_a_gpu() && !reason_not_to_measure(run)) {
      results_.push_back({false, {"proof.no_recording"_id, {{"settings", where}}}});
    }
  }

  CaseRunner cases_;
  const Scenario& scenario_;
  std::vector<std::string> names_;
  std::vector<Run> runs_;
  Quoted quoted_;
  std::vector<Tested> results_;
};

}  // namespace

std::vector<Tested> prove(const CaseRunner& cases) { return Prover(cases).prove(); }

}  // namespace warploom::app
