// A lesson's words with their figures filled in: those of the run on show, and those of the cases that they quote.
#pragma once

#include "app/run/runner.h"

namespace warploom::app {

// The GPU that a case is simulated on, and every parameter's value there. Both throw InputError.
Profile model_of(const Scenario& scenario, const Case& of, const Profile& in_use);
Settings settings_of(const Scenario& scenario, const Case& of, const Profile& gpu);

// All that a text can name about one run: its parameters, its figures, its GPU's and its buffers' elements.
Scope scope_of(const Run& run);

// The figures of named cases, by those names.
using Quoted = std::map<std::string, Scope>;

// Runs a scenario's cases. It is slow, and throws what Runner does.
struct CaseRunner {
  std::shared_ptr<const Scenario> scenario;
  Runner& runner;
  const std::vector<Run>& recorded;
  Profile gpu;  // for the cases that name none
  RunOptions options;

  Run run(const Case& of, bool looks_beneath = false) const;
  // Adds those that the step refers to and that `quoted` lacks.
  void quote(const TourStep& step, Quoted& quoted) const;
  // The saved run of the whole program is quoted as if it were a case called "program".
  void quote_program(const std::vector<std::string>& names, Quoted& quoted) const;
};

// All of a step's texts, and the names in them.
std::vector<Words> words_in(const TourStep& step);
std::vector<std::string> names_in(const TourStep& step);
// Those that are a case's, without the case's own.
std::vector<std::string> names_of(const Case& of, const std::vector<std::string>& names);
// Whether the run that they are about needs Runner::look_beneath().
bool needs_beneath(const std::vector<std::string>& names);

// What a simulated figure's name stands for.
enum class Reading : uint8_t {
  as_written,
  as_probed,  // it is set beside a measurement, so `cycles` are counted as probes count them
  measured,
};

// Throws InputError if a figure is not known.
Number evaluate(const Expression& expression, const Scope& own, const Quoted& quoted,
                Reading reading = Reading::as_written);

// Replaces each {expression} by its value. One that is not known becomes "?", and adds its reason to `problems`.
std::string fill_in(const std::string& text, const Run& run, const Quoted& quoted,
                    std::vector<Message>* problems = nullptr);

struct Bar {
  std::string label;
  std::optional<double> simulated;
  std::optional<double> measured;
  bool is_on_show = false;  // the step's own case
};
std::vector<Bar> bars_of(const Scenario& scenario, const TourStep& step, const Quoted& quoted, Language language);

// "variant = padded, n = 64"
std::string describe_settings(const Run& run);
// "A" for the first. A number would be taken for a part of the answer.
std::string letter_of_choice(size_t index);
// "1,024", "33" or "1.9"
std::string to_words(double figure);

}  // namespace warploom::app
