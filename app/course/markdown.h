// The Markdown that a lesson's words may hold: emphasis, code and links. All else stands for itself, and so does
// whatever looks more like C than like Markdown: a*b*c, float* p, __global__ and add<<<1, 32>>>.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warploom::app {

// Words that are all set in one way.
struct Phrase {
  std::string text;
  bool is_emphasised = false;
  bool is_strong = false;
  bool is_code = false;
  std::string link;  // a web address, or empty

  bool operator==(const Phrase&) const = default;
};

std::vector<Phrase> read_markdown(std::string_view text);

}  // namespace warploom::app
