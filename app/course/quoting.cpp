#include "app/course/quoting.h"

#include <algorithm>

#include "app/files/trace_file.h"
#include "app/installed/installed.h"
#include "app/program/program_trace.h"
#include "app/run/figures.h"
#include "app/text/suggestion.h"
#include "sim/core/error.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

void add_outputs(const std::string& prefix, const Sides& sides, const Side* side, Scope& scope) {
  if (side == nullptr) return;
  for (const BufferSummary& buffer : side->trace.buffers) {
    scope.names[prefix + "sum." + buffer.name] = Number::of_real(buffer.sum);
    scope.names[prefix + "crc32." + buffer.name] = Number::of(buffer.crc32);
    const auto array = std::ranges::find(sides.arrays, buffer.name, &Sides::Array::name);
    if (array == sides.arrays.end() || array->count != buffer.samples.size()) continue;
    const auto bytes = std::as_bytes(std::span(buffer.samples));
    scope.arrays[prefix + buffer.name] =
        [kept = Scope::Array{Element::f64, {bytes.begin(), bytes.end()}}]() -> const Scope::Array& { return kept; };
  }
}

void add_outputs(const std::string& prefix, const Sides& sides, Scope& scope) {
  add_outputs(prefix, sides, sides.simulated.get(), scope);
  add_outputs(prefix + "measured.", sides, sides.measured.get(), scope);
}

void add_choices(const Run& run, Settings& names) {
  for (const TileChoice& choice : run.choices) {
    if (!choice.problem.empty()) continue;
    for (const auto& [name, value] : std::map<std::string, int>{{"threads", choice.threads},
                                                                {"registers", choice.registers},
                                                                {"shared_bytes", choice.shared_bytes},
                                                                {"tma", choice.uses_tma},
                                                                {"tensor_cores", choice.uses_tensor_cores}})
      names[fmt::format("beneath.sm_{}.{}", choice.architecture, name)] = Number::of(value);
  }
}

// "tile.load_sectors" is measured as "tile.measured.load_sectors". A setting is the same on both sides.
std::string measured_name(const std::string& name, const Scope& scope) {
  const size_t side = name.starts_with("tile.") || name.starts_with("beneath.") ? name.find('.') + 1 : 0;
  const bool is_setting = name.starts_with("gpu.") || scope.names.contains("set." + name);
  return is_setting || name.find("measured.") != std::string::npos ? name : std::string(name).insert(side, "measured.");
}

void add_names(const Words& words, std::vector<std::string>& names) {
  for (const std::string& text : {words.english, words.chinese}) {
    for (const Piece& piece : pieces_of(text)) {
      try {
        if (piece.is_expression) std::ranges::move(Expression(piece.text, "").names(), std::back_inserter(names));
      } catch (const InputError&) {
        continue;  // fill_in() reports it
      }
    }
  }
}

std::string fill_in(const std::string& text, const Scope& own, const Quoted& quoted, std::vector<Message>* problems) {
  std::string result;
  for (const Piece& piece : pieces_of(text)) {
    try {
      result += piece.is_expression ? to_words(evaluate(Expression(piece.text, "text"), own, quoted).real) : piece.text;
    } catch (const InputError& error) {
      result += '?';
      if (problems != nullptr) problems->emplace_back(error.message);
    }
  }
  return result;
}

}  // namespace

Profile model_of(const Scenario& scenario, const Case& of, const Profile& in_use) {
  if (of.model.empty()) return in_use;
  return load_profile(of.model.ends_with(".toml") ? (scenario.path.parent_path() / of.model).string() : of.model);
}

Settings settings_of(const Scenario& scenario, const Case& of, const Profile& gpu) {
  Settings changes = of.settings;
  for (const auto& [name, value] : of.from_gpu) changes[name] = value.evaluate({figures_of(gpu)});
  return scenario.settings_with(changes);
}

Scope scope_of(const Run& run) {
  Scope scope{run.settings};
  for (const auto& [name, value] : run.settings) scope.names["set." + name] = value;
  scope.names.merge(figures_of(run));
  scope.names.merge(figures_of(run.gpu));
  // The threads beneath an ordinary kernel are its own, so that one chart can set it beside a tile kernel.
  for (const auto& [name, value] : run.tiles() == nullptr ? figures_of(run) : Settings())
    scope.names["beneath." + name] = value;
  add_choices(run, scope.names);
  add_outputs("", run.main, scope);
  if (run.twin) add_outputs("tile.", *run.twin, scope);
  if (run.beneath) add_outputs("beneath.", *run.beneath, scope);
  int64_t errors = 0;
  for (const Finding& finding : run.findings()) {
    Number& count = scope.names[fmt::format("findings.{}", name_of(finding.kind))];
    count = Number::of(count.integer + 1);
    errors += finding.severity == Severity::error;
  }
  scope.names["findings.errors"] = Number::of(errors);
  return scope;
}

Run CaseRunner::run(const Case& of, bool looks_beneath) const {
  const Profile model = model_of(*scenario, of, gpu);
  RunOptions chosen = options;
  chosen.changes = settings_of(*scenario, of, model);
  Run result = runner.simulate(scenario, model, chosen);
  if (looks_beneath) runner.look_beneath(result, chosen);
  add_recording(result, recorded);
  return result;
}

void CaseRunner::quote_program(const std::vector<std::string>& names, Quoted& quoted) const {
  if (quoted.contains("program") || names_of({"program"}, names).empty() || scenario->program.empty()) return;
  quoted["program"] = {figures_of(load_program(scenario->path.parent_path() / scenario->program))};
}

void CaseRunner::quote(const TourStep& step, Quoted& quoted) const {
  const std::vector<std::string> names = names_in(step);
  quote_program(names, quoted);
  CaseRunner quick = *this;
  quick.options.keeps_detail = false;
  quick.options.focus = quick.options.tile_focus = 0;
  for (const Case& of : scenario->cases) {
    const std::vector<std::string> own = names_of(of, names);
    const bool is_beneath = needs_beneath(own);
    if (own.empty() || (quoted.contains(of.name) && !is_beneath)) continue;
    quoted[of.name] = scope_of(quick.run(of, is_beneath));
  }
}

std::vector<Words> words_in(const TourStep& step) {
  std::vector<Words> all = step.prediction ? step.prediction->choices : std::vector<Words>();
  all.push_back(step.words);
  if (step.prediction) all.push_back(step.prediction->question);
  if (step.chart) all.push_back(step.chart->title);
  return all;
}

std::vector<std::string> names_of(const Case& of, const std::vector<std::string>& names) {
  std::vector<std::string> own;
  for (const std::string& name : names) {
    if (!of.name.empty() && name.starts_with(of.name + ".")) own.push_back(name.substr(of.name.size() + 1));
  }
  return own;
}

std::vector<std::string> names_in(const TourStep& step) {
  std::vector<std::string> names;
  for (const Words& words : words_in(step)) add_names(words, names);
  if (step.chart) {
    for (const std::string& name : step.chart->figure.names()) {
      names.push_back(name);
      for (const std::string& of : step.chart->cases) names.push_back(fmt::format("{}.{}", of, name));
    }
  }
  return names;
}

bool needs_beneath(const std::vector<std::string>& names) {
  return std::ranges::any_of(names, [](const std::string& name) { return name.starts_with("beneath."); });
}

Number evaluate(const Expression& expression, const Scope& own, const Quoted& quoted, Reading reading) {
  Scope used;
  for (const std::string& written : expression.names()) {
    const size_t dot = written.find('.');
    const auto other = dot == std::string::npos ? quoted.end() : quoted.find(written.substr(0, dot));
    const Scope& scope = other == quoted.end() ? own : other->second;
    std::string name = other == quoted.end() ? written : written.substr(dot + 1);
    if (reading == Reading::measured) name = measured_name(name, scope);
    if (reading == Reading::as_probed && scope.names.contains(as_probed(name))) name = as_probed(name);
    if (scope.arrays.contains(name)) used.arrays[written] = scope.arrays.at(name);
    if (scope.names.contains(name)) used.names[written] = scope.names.at(name);
    if (name.starts_with("findings.") && scope.names.contains("findings.errors")) used.names.try_emplace(written);
    if (used.arrays.contains(written) || used.names.contains(written)) continue;
    std::vector<std::string> known;
    for (const auto& entry : scope.names) known.push_back(entry.first);
    const Message help =
        name.find("measured.") != std::string::npos ? "expression.not_recorded"_id : did_you_mean(name, known);
    const Message problem = sentences({{"expression.unknown"_id, {{"name", written}}}, help});
    expression.place().refuse({"expression.fails"_id, {{"text", expression.text()}, {"problem", problem}}});
  }
  return expression.evaluate(used);
}

std::string fill_in(const std::string& text, const Run& run, const Quoted& quoted, std::vector<Message>* problems) {
  return fill_in(text, scope_of(run), quoted, problems);
}

std::vector<Bar> bars_of(const Scenario& scenario, const TourStep& step, const Quoted& quoted, Language language) {
  std::vector<Bar> bars;
  const bool has_measurement =
      std::ranges::any_of(step.chart ? step.chart->cases : std::vector<std::string>(), [&](const std::string& it) {
        return quoted.contains(it) && quoted.at(it).names.contains("measured.microseconds");
      });
  const Reading simulated = has_measurement ? Reading::as_probed : Reading::as_written;
  for (const std::string& name : step.chart ? step.chart->cases : std::vector<std::string>()) {
    if (!quoted.contains(name)) continue;
    const Case& of = *std::ranges::find(scenario.cases, name, &Case::name);
    const auto figure = [&](Reading reading) -> std::optional<double> {
      try {
        return evaluate(step.chart->figure, quoted.at(name), quoted, reading).real;
      } catch (const InputError&) {
        return std::nullopt;
      }
    };
    // A recording of one GPU says nothing about a model of another.
    bars.push_back({of.label.empty() ? name : fill_in(of.label.in(language), quoted.at(name), quoted, nullptr),
                    figure(simulated), of.model.empty() ? figure(Reading::measured) : std::nullopt, name == step.name});
  }
  return bars;
}

std::string describe_settings(const Run& run) {
  std::vector<std::string> parts;
  for (const Parameter& parameter : run.scenario->parameters) {
    const Number& value = run.settings.at(parameter.name);
    parts.push_back(fmt::format("{} = {}", parameter.name,
                                parameter.names.empty() ? value.to_string() : parameter.names[value.integer]));
  }
  return parts.empty() ? run.scenario->name : listed(parts);
}

std::string letter_of_choice(size_t index) {
  return (index < 26 ? "" : letter_of_choice(index / 26 - 1)) + char('A' + index % 26);
}

std::string to_words(double figure) {
  const double size = std::abs(figure);
  if (size < 10 || !(size < 1e18)) return fmt::format("{:.2g}", figure);
  return (figure < 0 ? "-" : "") + with_commas(std::llround(size));
}

}  // namespace warploom::app
