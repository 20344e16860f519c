// A scenario as it is written: a launch whose sizes and inputs depend on parameters. docs/scenarios.md
// describes the file.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/scenario/expression.h"
#include "gpu/host/files.h"
#include "sim/exec/texture.h"

namespace warploom::app {

struct Parameter {
  std::string name;
  Number value;
  std::optional<Number> min;
  std::optional<Number> max;
  std::optional<Number> step;
  bool log = false;
  std::vector<Number> choices;
};

// A buffer if it has a count, a shape or a file; a struct if it has fields; otherwise a scalar.
struct Argument {
  std::string name;
  std::string place;
  Element element = Element::f32;
  std::optional<Expression> value;
  std::optional<Expression> count;
  std::vector<Expression> shape;
  std::optional<Expression> init;
  std::string file;
  bool prefix_sum = false;
  std::optional<exec::Texture> texture;
  std::vector<Argument> fields;

  bool is_buffer() const { return count || !shape.empty() || !file.empty(); }
};

struct Plan {
  std::string place;
  std::string source;
  std::string kernel;
  std::vector<Expression> grid;
  std::vector<Expression> block;
  std::optional<Expression> shared_bytes;
  std::vector<Argument> arguments;
  std::vector<Argument> variables;
  std::vector<std::pair<std::string, Expression>> defines;
  std::optional<Expression> max_registers;
  bool as_written = false;
};

// One thing to see: a few words, and the settings and selection that they talk about.
struct TourStep {
  std::string text;
  Settings settings;
  std::string view;
  uint64_t block = 0;
  int warp = 0;
  int line = 0;
};

struct Scenario {
  std::string name;  // of its file
  std::string text;
  std::map<std::string, std::string> files;  // all that it names, by their paths from its folder
  host::Path path;                           // empty if it came from a trace

  std::string title;
  std::string model;
  std::vector<Parameter> parameters;
  Plan main;
  std::optional<Plan> tile;
  double rtol = 1e-5;
  double atol = 1e-6;
  std::vector<TourStep> steps;
  std::vector<Settings> to_record;

  // Every parameter's value. Throws InputError for a change to one that does not exist.
  Settings settings_with(const Settings& changes) const;
};

// Gives a file's bytes, by its path from the scenario's folder. Throws InputError if it cannot.
using FileReader = std::function<std::string(const std::string& path)>;

std::shared_ptr<Scenario> parse_scenario(const std::string& name, const std::string& text, const FileReader& read);

// From a .toml file, or from a bare .cu or .ptx whose launch is guessed. `edits` stand in for files on disk.
std::shared_ptr<const Scenario> load_scenario(const host::Path& path,
                                              const std::map<std::string, std::string>& edits = {});

// For a menu. A scenario that cannot be read goes by its file's name.
std::string title_of(const host::Path& path);

// The same scenario with some of its files changed.
std::shared_ptr<const Scenario> with_edits(const Scenario& scenario, const std::map<std::string, std::string>& edits);

// The headers that a source names in quotes: each as written, and as a path from the scenario's folder.
std::vector<std::pair<std::string, std::string>> includes_of(const std::string& path, std::string_view text);

}  // namespace warploom::app
