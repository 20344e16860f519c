// One language's words for every message. The catalogues are in assets/languages, and are built into the program.
//
// A pattern has a hole for each argument, which may say how to show it:
//   {count}                 1024, or the text or message that was given
//   {count:,}               1,024
//   {share:.1f}, {at:#x}    as fmt would
//   {count:warp|warps}      1 warp, or 1,024 warps
//   {count:?is|are}         the word alone
//   {thread:^}              with a capital letter
// {{ and }} stand for braces.
#pragma once

#include <unordered_map>

#include "sim/core/message.h"

namespace warploom {

class Catalogue {
 public:
  using Patterns = std::unordered_map<std::string_view, std::string_view>;  // by id

  explicit Catalogue(std::span<const Patterns::value_type> patterns) : patterns_(patterns.begin(), patterns.end()) {}

  // A message from a file may be one that the catalogue lacks. Its id is then shown, as is a hole with no argument.
  std::string words_for(const Message& message) const;
  const Patterns& patterns() const { return patterns_; }

 private:
  Patterns patterns_;
};

const Catalogue& english_catalogue();

// Some plain words of a pattern, and the hole that follows them, if one does.
struct PatternPiece {
  std::string_view words;
  std::string_view name;
  std::string_view style;
};

std::vector<PatternPiece> pieces_of(std::string_view pattern);

}  // namespace warploom
