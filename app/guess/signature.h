// The kernels of a source, read from its text with no compiler.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/core/element.h"

namespace warploom::app {

struct Signature {
  struct Parameter {
    std::string name;
    Element element = Element::f32;
    int width = 1;  // 4 for a float4
    bool is_pointer = false;
    bool is_const = false;
  };

  std::string name;
  std::string template_arguments;  // a guess
  std::vector<Parameter> parameters;
  std::string body;
  bool is_tile = false;
};

// The source is PTX if its file's name says so.
std::vector<Signature> signatures_in(const std::string& file, std::string_view source);

}  // namespace warploom::app
