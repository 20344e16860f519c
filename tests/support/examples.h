// The manual's examples of findings, read from its pages so that tests can hold them to what they say.
#pragma once

#include <string>
#include <vector>

namespace warploom::test {

// Under a heading "## `kind`": a ```cuda block, perhaps a ```toml one, a ```text one and a ```diff one.
struct Example {
  std::string kind;
  std::string source;
  std::string launch;   // its own, or else the one that stands before the page's first example
  std::string message;  // on one line
  std::string cure;

  // With the cure applied. Lines of @@ part it into changes, each of the source or else of the launch.
  Example mended() const;
};

std::vector<Example> examples_in(const std::string& page);  // of docs/

}  // namespace warploom::test
