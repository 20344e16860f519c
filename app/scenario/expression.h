// The arithmetic of scenario files, which follows C. docs/scenarios.md lists the functions.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "app/scenario/number.h"
#include "app/scenario/where.h"
#include "sim/core/element.h"

namespace warploom::app {

struct Node {
  enum class Kind : uint8_t { number, name, element, operation };
  Kind kind = Kind::number;
  std::string text;  // a name, an operator or a function
  Number number;
  std::vector<Node> operands;
};

struct Scope {
  struct Array {
    Element element;
    std::vector<std::byte> bytes;
  };

  Settings names;
  std::map<std::string, std::function<const Array&()>> arrays;  // each made when it is first read
};

// Everything here throws InputError, which starts with the expression's place.
class Expression {
 public:
  Expression(std::string text, Where place);
  Expression(const Number& value, Where place);

  const std::string& text() const { return text_; }
  const Where& place() const { return place_; }
  std::vector<std::string> names() const;

  Number evaluate(const Scope& scope) const;
  int64_t evaluate_within(const Scope& scope, const Message& what, int64_t least, int64_t most) const;
  // Evaluates it for each element, with `i` as the index.
  void fill(const Scope& scope, Element element, std::span<std::byte> bytes) const;

 private:
  std::string text_;
  Where place_;
  std::shared_ptr<const Node> root_;
};

}  // namespace warploom::app
