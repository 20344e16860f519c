// A scenario as it is written: a launch whose sizes and inputs depend on parameters. docs/scenarios.md
// describes the file.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/scenario/expression.h"
#include "app/scenario/lesson.h"
#include "app/scenario/tensor_map_key.h"
#include "sim/core/error.h"
#include "sim/device/texture.h"
#include "sim/os/files.h"

namespace warploom::app {

inline constexpr int kScenarioFormat = 2;  // the newest

// The parameter that chooses among a scenario's [variants].
inline constexpr const char* kVariant = "variant";

struct Parameter {
  std::string name;
  Number value;
  std::optional<Number> min;
  std::optional<Number> max;
  std::optional<Number> step;
  bool log = false;
  std::vector<Number> choices;

  Words label;                       // by default its name
  std::vector<std::string> names;    // of its choices, if they have any. The choices are then 0, 1, 2, ...
  std::vector<Words> choice_labels;  // one for each name
  std::optional<Expression> gpu_max;

  // With the range and the choices that a GPU allows, given figures_of() its profile. Throws InputError.
  Parameter within(const Settings& gpu) const;
  // A number as it is, and a name as its number. Throws InputError.
  Number look_up(const Number& setting) const;
};

// The values that a slider or a sweep visits, at most about `most` of them.
std::vector<Number> values_of(const Parameter& parameter, int most);

// A buffer if it has a size or contents that give one; a struct if it has fields, or an array of them if it has both;
// otherwise a scalar.
struct Argument {
  std::string name;
  Where place;
  Element element = Element::f32;
  std::optional<Expression> value;
  std::optional<Expression> count;
  std::vector<Expression> shape;
  std::optional<Expression> init;
  std::string file;
  std::string array;           // in a .npz file
  std::optional<bool> header;  // whether a table's first row of numbers names its columns
  bool prefix_sum = false;
  std::optional<Texture> texture;
  std::vector<Argument> fields;
  std::string into;                  // an earlier buffer that it points into, instead of having its own
  std::optional<Expression> offset;  // in bytes, from the start of either
  std::optional<TensorMapKey> tensor_map;
  std::vector<Expression> values;    // of its elements, one by one
  std::string text;                  // whose bytes fill it, over and over
  int channels = 0;                  // to take from a picture; 0 if the scenario does not say
  bool has_characters = false;       // its file is text, to be taken letter by letter
  std::optional<Expression> repeat;  // for a member of a struct that is an array
  std::vector<std::string> guessed;  // those of its keys that nobody has checked

  // What a buffer should hold after the launch: by one of an expression, a file, or another kernel's source or name.
  std::optional<Expression> expected;
  std::string expected_file;
  std::string expected_source;
  std::string expected_kernel;

  bool is_buffer() const { return count || !shape.empty() || !file.empty() || !values.empty() || !text.empty(); }
};

struct Plan {
  Where place;
  std::string source;
  std::string kernel;
  std::vector<Expression> grid;
  std::vector<Expression> block;
  std::vector<Expression> cluster;
  std::optional<Expression> shared_bytes;
  std::vector<Argument> arguments;
  std::vector<Argument> variables;
  std::vector<std::pair<std::string, Expression>> defines;
  std::optional<Expression> max_registers;
  bool as_written = false;
  std::vector<std::string> include;  // folders of headers, from the scenario's own
  std::vector<std::string> guessed;  // those of its keys, and of the parameters, that nobody has checked

  // If there are any, one of these is run instead. In a twin, those with no source are the variants that lack one.
  std::vector<Plan> variants;
  const Plan& at(const Settings& settings) const;
};

struct Scenario {
  std::string name;  // of its file
  std::string text;
  std::map<std::string, std::string> files;  // all that it names, by their paths from its folder
  os::Path path;                             // empty if it came from a trace

  int format = 1;
  std::string title;  // in English
  Words titles;
  std::string model;
  std::vector<Parameter> parameters;
  Plan main;
  std::optional<Plan> tile;
  double rtol = 1e-5;
  double atol = 1e-6;

  Words summary;
  std::vector<TourStep> steps;
  std::vector<Case> cases;  // those that are only to be recorded have no name
  std::vector<Claim> claims;
  std::string program;  // a saved trace of the whole program, from the scenario's folder; empty if there is none

  bool has_twin(const Settings& settings) const { return tile && !tile->at(settings).source.empty(); }

  // Every parameter's value. Throws InputError for a change to one that does not exist.
  Settings settings_with(const Settings& changes) const;
};

// The VALUE of `--set NAME=VALUE`: an expression, or the name of a choice. Throws InputError.
Number parse_setting(const std::string& text, const Where& place);
// From a table such as { n = 256, variant = "padded" }. Throws InputError.
Settings read_settings(Table& table, const Scenario& scenario);
Number read_setting(Table& table, const Parameter& parameter);

// A file is there, but too large or one too many. Unlike one that is missing, such a header is not left to the
// compiler.
struct PastALimit : InputError {
  using InputError::InputError;
};

// Gives a file's bytes, by its path from the scenario's folder. Throws InputError if it cannot.
using FileReader = std::function<std::string(const std::string& path)>;

// Reads the files that lie beside a scenario or a source. `edits` stand in for files on disk.
FileReader files_beside(const os::Path& path, const std::map<std::string, std::string>& edits = {},
                        uint64_t most_file_bytes = uint64_t{1} << 30);

std::shared_ptr<Scenario> parse_scenario(const std::string& name, const std::string& text, const FileReader& read);

// With / between its parts, and no needless ones.
std::string tidy_path(std::string path);

// The headers that a source names: each as written, and as a path from the scenario's folder. One comes once for each
// place where it may be, in the compiler's order: beside the source if it is named in quotes, and then in `folders`.
std::vector<std::pair<std::string, std::string>> includes_of(const std::string& path, std::string_view text,
                                                             const std::vector<std::string>& folders = {});

}  // namespace warploom::app
