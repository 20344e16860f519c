// What an operation works with: its operands and results, and the running block.
#pragma once

#include <map>
#include <vector>

#include "sim/tile/interpreter.h"
#include "sim/tile/operations.h"

namespace warploom::tile {

using Cells = std::vector<uint64_t>;

// How control leaves a body.
enum class Exit : uint8_t { none, yield, next_turn, leave_loop, leave_kernel };

struct LaunchStopped {};

struct Machine : LaunchState {
  std::map<const Op*, uint64_t> scratch;
  Findings findings;
  std::string printed;
  std::vector<Cells> values;
  uint64_t block = 0;
  uint64_t work = 0;  // in warp instructions, as if 32 cells made one
  size_t width = 1;   // cells for each of a scalar's, while a reduction runs its body on many pairs at once
  Audience audience;
  Exit exit = Exit::none;
  std::vector<Cells> handed_over;  // by whatever last left a body

  uint32_t listeners(Topic topic) const { return audience.of_topic[size_t(topic)]; }
  Exit run(const Body& body);
};

// Bytecode is not trusted to be well typed. Whatever does not fit is an InputError.
class Step {
 public:
  Step(Machine& running, const Op& operation) : machine(running), op(operation) {}

  void require(bool holds) const;
  bool has(size_t operand) const { return operand < op.operands.size() && op.operands[operand] != Op::kAbsent; }
  const Type& type(size_t operand) const;
  const Cells& in(size_t operand) const;
  const Cells& in(size_t operand, size_t cells) const;
  int64_t integer(size_t operand) const;
  const Type& result_type(size_t result = 0) const;
  Cells& out(size_t result = 0) const;
  // Gives values what the last body handed over.
  void receive(std::span<const int> values) const;

  // `describe` returns the message, which is given the running block as its {block}.
  template <typename Describe>
  void report(FindingKind kind, Describe describe, Severity severity = Severity::error) const {
    machine.findings.add(kind, severity, op.file, op.line, [&](Finding& finding) {
      finding.block = machine.block;
      finding.message = describe(finding).with({"block", block_name()});
    });
  }
  [[noreturn]] void stop(FindingKind kind, const Message& message) const;

  Message block_name() const;

  // Tells observers of a tile that the operation made or moved.
  void show(TileEvent::Kind kind, const Type& of, const Cells& cells, std::span<const uint64_t> addresses = {},
            std::span<const int64_t> array_shape = {}) const;

  Machine& machine;
  const Op& op;
};

// A constant may hold one element for a whole tile, and packs elements of less than a byte.
void unpack_constant(const Type& type, std::string_view bytes, Cells& cells);

}  // namespace warploom::tile
