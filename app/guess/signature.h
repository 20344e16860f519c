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

// From a declaration such as "const float4* in". Its name is empty if it has none.
Signature::Parameter declared_by(std::string_view code);

// Names and numbers, and every other character but space by itself.
std::vector<std::string_view> tokens_of(std::string_view code);
bool is_name(std::string_view token);

// Cuts at the commas outside round and curly brackets. An angle bracket here is more likely a shift.
std::vector<std::string> items_of(std::string_view code);

}  // namespace warploom::app
