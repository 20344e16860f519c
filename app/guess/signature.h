// The kernels of a source, read from its text with no compiler.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/core/element.h"

namespace warploom::app {

struct Signature {
  struct Parameter {
    std::string name;  // a member's goes on from its struct's, as ".rows" does
    Element element = Element::f32;
    int width = 1;  // 4 for a pointer to float4, or for a member that is an array of four
    bool is_pointer = false;
    bool is_const = false;
    std::vector<Parameter> members;  // of a struct, or of those that it points to, with inner structs laid flat
    std::vector<int64_t> extents;    // of a variable that is an array
  };

  std::string name;
  std::string template_arguments;  // a guess
  std::vector<Parameter> parameters;
  std::vector<Parameter> variables;  // the source's own __constant__ and __device__ ones that it gives no value
  std::string body;
  bool is_tile = false;
};

// The source is PTX if its file's name says so. Templates are given `instance`, such as "<int, 4>", or else a guess.
std::vector<Signature> signatures_in(const std::string& file, std::string_view source, std::string_view instance = {});

}  // namespace warploom::app
