// CUDA C++ as a tree, read by tree-sitter with no compiler. The text need not compile: what cannot be understood
// becomes a node of kind "ERROR", and the rest is still there. Kinds and fields have the names of tree-sitter's
// grammar.
#pragma once

#include <tree_sitter/api.h>

#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace warploom::source {

// It lasts as long as its Syntax. Every question about an absent node has an empty answer, so they can be chained.
class Node {
 public:
  using Kinds = std::initializer_list<std::string_view>;

  Node() = default;
  explicit operator bool() const { return !ts_node_is_null(node_); }
  bool operator==(const Node& other) const { return ts_node_eq(node_, other.node_); }

  std::string_view kind() const { return *this ? ts_node_type(node_) : ""; }
  bool is(Kinds kinds) const;

  std::string_view text() const { return whole_.substr(first(), end() - first()); }  // comments are spaces in it
  size_t first() const { return *this ? ts_node_start_byte(node_) : 0; }
  size_t end() const { return *this ? ts_node_end_byte(node_) : 0; }
  int line() const { return *this ? int(ts_node_start_point(node_).row) + 1 : 0; }

  Node field(std::string_view name) const;
  std::vector<Node> fields(std::string_view name) const;
  std::vector<Node> parts() const;     // its children, less keywords and punctuation
  std::vector<Node> children() const;  // with them
  Node part(size_t index) const;
  Node parent() const { return *this ? Node(ts_node_parent(node_), whole_) : Node(); }

  // Those of these kinds at any depth, itself too, in the order of the text.
  std::vector<Node> all(Kinds kinds) const;

 private:
  friend class Syntax;
  Node(TSNode node, std::string_view whole) : node_(node), whole_(whole) {}

  template <typename Test>
  std::vector<Node> children_if(Test wanted) const;

  TSNode node_{};
  std::string_view whole_;
};

// No macro is expanded, and both sides of an #if are read. Everything keeps its place in the text.
class Syntax {
 public:
  explicit Syntax(std::string_view text);

  // Absent if the text is so long, or so unlike C++, that three seconds were not enough to read it.
  Node root() const { return tree_ ? Node(ts_tree_root_node(tree_.get()), *text_) : Node(); }

 private:
  std::shared_ptr<const std::string> text_;
  std::shared_ptr<TSTree> tree_;
};

}  // namespace warploom::source
