// A launch that is not written as code: one in a comment, one told in words, or `dim3` lines alone.
#pragma once

#include <string>
#include <string_view>

namespace warploom::app {

struct NotedLaunch {
  std::string host_code;  // the text, with such a launch added as code; empty if it has none
  bool has_grid = true;   // or else 1 stands in its place
  bool has_block = true;
};

// For a text with no <<< in its code. `reads_words` is for a tutorial's few comments, such as "4 blocks of 8 threads".
NotedLaunch noted_launch(std::string_view text, const std::string& kernel, bool reads_words);

}  // namespace warploom::app
