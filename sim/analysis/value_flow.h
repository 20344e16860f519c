// Where each value that a block stores or shuffles came from: a reduction's tree, a scan's network, a sort's
// butterflies. It is read from the trace alone, by following values through each thread's registers.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sim/analysis/block_order.h"

namespace warploom::analysis {

struct ValueFlow {
  static constexpr int kRegisters = -1;  // in place of a region

  // One value in one place: an element of an array, or a thread's register as it is offered to a shuffle.
  struct Node {
    int region = kRegisters;
    int64_t index = 0;  // its offset in bytes, or its thread
    int thread = 0;     // that put it there, or first read it
    Dated when;
    std::optional<uint64_t> bits;  // if they are on record
    int bytes = 0;
    bool is_input = false;     // the block found it there
    std::vector<int> sources;  // what it was worked out from
    bool is_steered = false;   // it is made of no value, so the sources are those that chose its address
    int level = 0;             // among the values of its phase, it comes after all those of a lower level

    int row = 0;
    float x = 0;             // from 0 to 1. An element has the same in every row
    int clear_until = 0;     // the last row down to which no other node has its x
    bool is_needed = false;  // something that the block leaves in global memory depends on it
  };

  // Two elements of an array that decided a branch, as in a sort's compare-and-swap.
  struct Comparison {
    int first = 0;
    int second = 0;
    Dated when;
    int level = 0;
    int row = 0;
  };

  // Values of one array, or of registers, that were made side by side. An input lies just above its first use.
  struct Row {
    int region = kRegisters;
    bool is_input = false;
    int phase = 0;
    int line = 0;
    std::vector<int> nodes;  // from left to right
    std::vector<int> comparisons;
    size_t edges = 0;  // that end here
  };

  std::vector<Node> nodes;
  std::vector<Comparison> comparisons;
  std::vector<Row> rows;
  int columns = 1;        // of the widest array
  bool is_cut = false;    // it is only the start of a long run
  bool has_gaps = false;  // values went through tensor cores, textures, bulk copies or other blocks, unfollowed
  bool is_racy = false;   // some read did not get what the last write before it left, and so has no source

  // For each node, whether this one depends on it. It depends on itself.
  std::vector<bool> ancestry_of(int node) const;
};

ValueFlow follow_values(const Kernel& kernel, const Trace& trace, const BlockDetail& block,
                        std::span<const Dated> order);

// Gives the nodes and comparisons their rows and places. follow_values() has done so.
void arrange(ValueFlow& flow, const Kernel& kernel, const Trace& trace, const BlockDetail& block);

}  // namespace warploom::analysis
