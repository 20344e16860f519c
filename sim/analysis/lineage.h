// What each value in a register was worked out from. A value is a number here, and has at most two parents.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace warploom::analysis {

class Lineage {
 public:
  using Value = int32_t;
  static constexpr Value kNothing = 0;  // constants and indices
  static constexpr int kNoNode = -1;

  Value of_node(int node) { return add({.node = node}); }
  Value made_of(Value first, Value second = kNothing) { return add({first, second}); }
  Value merged(Value a, Value b) { return a == kNothing || a == b ? b : b == kNothing ? a : made_of(a, b); }
  // Two values in one register, which can be taken apart again.
  Value packed(Value low, Value high) { return add({.first = low, .second = high, .is_packed = true}); }
  Value half_of(Value value, bool is_high) const {
    const Entry& it = entries_[value];
    return !it.is_packed ? value : is_high ? it.second : it.first;
  }

  bool is_from_data(Value value) const { return entries_[value].is_from_data; }

  // The node where the value was last put. It can stand for all that the value was made of.
  int copy_of(Value value) const { return entries_[value].copy; }
  void note_copy(Value value, int node) {
    if (value != kNothing) entries_[value].copy = node;
  }

  // The nearest nodes above a value, with repeats. `stands_in(node, is_the_value_itself)` says whether a copy will do.
  // It gives up, and gives none, after `most_steps`.
  template <typename StandsIn>
  std::vector<int> nodes_above(Value value, size_t most_steps, StandsIn stands_in) {
    std::vector<int> nodes;
    ++search_;
    for (open_.assign(1, value); !open_.empty(); ++work_) {
      const Value next = open_.back();
      open_.pop_back();
      Entry& it = entries_[next];
      if (next == kNothing || std::exchange(it.search, search_) == search_) continue;
      if (most_steps-- == 0) return {};
      if (it.copy != kNoNode && stands_in(it.copy, next == value)) {
        nodes.push_back(it.copy);
      } else if (it.node != kNoNode) {
        nodes.push_back(it.node);
      } else {
        open_.insert(open_.end(), {it.second, it.first});
      }
    }
    return nodes;
  }

  size_t work() const { return entries_.size() + work_ / 4; }

 private:
  struct Entry {
    Value first = kNothing;
    Value second = kNothing;
    int node = kNoNode;  // that it was read from
    int copy = kNoNode;
    uint32_t search = 0;  // the last that came by
    bool is_packed = false;
    bool is_from_data = false;
  };

  Value add(Entry entry) {
    entry.is_from_data = entry.node != kNoNode || is_from_data(entry.first) || is_from_data(entry.second);
    entries_.push_back(entry);
    return Value(entries_.size() - 1);
  }

  std::vector<Entry> entries_{1};
  std::vector<Value> open_;
  uint32_t search_ = 0;
  size_t work_ = 0;
};

}  // namespace warploom::analysis
