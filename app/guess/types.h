// What the types of a source are made of, as far as that can be told with no compiler.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "app/guess/signature.h"
#include "app/run/source_constants.h"

namespace warploom::app {

class SourceTypes {
 public:
  explicit SourceTypes(std::string text);
  SourceTypes(const SourceTypes&) = delete;
  SourceTypes& operator=(const SourceTypes&) = delete;
  ~SourceTypes() = default;

  source::Node root() const { return constants_.files().front().syntax.root(); }
  // For a template's parameter.
  void let_stand_for(const std::string& name, const std::string& type) { aliases_[name] = type; }

  // A type that is not known is taken for float.
  Signature::Parameter describe(const source::Variable& variable);
  // Empty if one is not known.
  std::vector<int64_t> extents_of(const source::Variable& array);

 private:
  struct Layout {
    std::vector<std::pair<int64_t, Signature::Parameter>> members;  // each at its offset
    int64_t bytes = 0;
    int64_t alignment = 1;
  };

  // Follows typedefs and macros, and counts the stars on the way.
  std::string resolved(std::string type, int& pointers) const;
  Layout layout_of(const source::Variable& member, int depth);
  Layout layout_of_record(source::Node record, int depth);
  int64_t stated_alignment(source::Node record) const;

  Sources sources_;
  SourceConstants constants_;
  std::map<std::string, std::string> aliases_;
  std::map<std::string, source::Node> records_;
};

}  // namespace warploom::app
