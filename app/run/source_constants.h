// What the constants and types of a source come to, as far as that can be told with no compiler.
//
// Both sides of an #if are read, so a name may have several meanings. Each answer is therefore the set of all that is
// possible, and it is empty if any one possibility cannot be worked out.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "app/run/sources.h"
#include "sim/source/declarations.h"

namespace warploom::app {

class SourceConstants {
 public:
  using Values = std::set<int64_t>;

  struct File {
    const gpu::SourceFile* source;
    source::Syntax syntax;
  };
  // Where some text stands, and in which instance of a function template.
  struct Spot {
    source::Node node;
    source::Node function_template;
    std::vector<std::string> arguments;
    int depth = 0;  // of definitions that lead to others

    Spot moved_to(source::Node other) const { return {other, function_template, arguments, depth + 1}; }
  };

  // `sources` must outlive it.
  explicit SourceConstants(const Sources& sources);

  const std::vector<File>& files() const { return files_; }

  Values values_of(const std::string& expression, const Spot& spot);
  Values sizes_of(const std::string& type, const Spot& spot);

 private:
  struct Definition {
    enum class Kind : uint8_t { text, record, parameter };
    Kind kind = Kind::text;
    std::string text;  // a constant's value or an alias's type; empty if it cannot be read
    source::Node node;
    source::Node scope;   // none at the level of a file or a namespace
    size_t position = 0;  // among a template's parameters
  };
  struct Footprint {
    int64_t bytes = 0;
    int64_t alignment = 1;
    auto operator<=>(const Footprint&) const = default;
  };
  using Footprints = std::set<Footprint>;

  void add_macros(const Sources& sources);
  void add_constants(source::Node root);
  void add_types(const File& file);
  void add_template_parameters(source::Node root);

  std::vector<Definition> meanings_of(const std::string& name, const Spot& spot) const;
  std::vector<std::string> replacements_for(const std::string& name, const Spot& spot);
  Footprints footprints_of(std::string type, const Spot& spot);
  Footprints footprint_of_record(source::Node body, const Spot& spot);
  std::optional<Footprint> footprint_of_member(const source::Variable& member, const Spot& spot);
  bool gives_up(const Spot& spot);

  std::vector<File> files_;
  std::multimap<std::string, std::string> macros_;
  std::multimap<std::string, Definition> definitions_;
  int steps_ = 0;
};

}  // namespace warploom::app
