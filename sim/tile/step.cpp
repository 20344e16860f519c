#include "sim/tile/step.h"

#include "sim/core/bytes.h"
#include "sim/core/error.h"

namespace warploom::tile {

void Step::require(bool holds) const {
  if (!holds) refuse_at(op.file, op.line, {"tile_ir.operands"_id, {{"operation", op.kind->name}}});
}

const Type& Step::type(size_t operand) const {
  require(has(operand));
  return machine.kernel.value_types[op.operands[operand]];
}

const Cells& Step::in(size_t operand) const { return in(operand, type(operand).cells() * machine.width); }

const Cells& Step::in(size_t operand, size_t cells) const {
  require(has(operand) && machine.values[op.operands[operand]].size() == cells);
  return machine.values[op.operands[operand]];
}

int64_t Step::integer(size_t operand) const {
  return sign_extend(in(operand, 1).front(), bits_of(type(operand).scalar));
}

const Type& Step::result_type(size_t result) const {
  require(result < op.results.size());
  return machine.kernel.value_types[op.results[result]];
}

Cells& Step::out(size_t result) const {
  const size_t cells = result_type(result).cells() * machine.width;
  machine.values[op.results[result]].resize(cells);
  return machine.values[op.results[result]];
}

void Step::receive(std::span<const int> values) const {
  require(values.empty() || values.size() == machine.handed_over.size());
  for (size_t i = 0; i < values.size(); ++i) machine.values[values[i]] = machine.handed_over[i];
}

void Step::stop(FindingKind kind, const Message& message) const {
  report(kind, [&](Finding&) { return message; });
  throw LaunchStopped{};
}

Message Step::block_name() const {
  return {"kernel.tile_block"_id, {{"block", machine.launch.shape.grid.name_of(machine.block)}}};
}

void Step::show(TileEvent::Kind kind, const Type& of, const Cells& cells, std::span<const uint64_t> addresses,
                std::span<const int64_t> array_shape) const {
  const auto value_of = [&](size_t cell) { return to_number(of.scalar, cells[cell]); };
  machine.observers.tell(
      machine.listeners(Topic::tile_values), &Observer::gives_tile,
      TileValues{kind, op.kind->name, op.line, of.shape, cells.size(), value_of, addresses, array_shape});
}

void unpack_constant(const Type& type, std::string_view bytes, Cells& cells) {
  const size_t bits = bits_of(type.scalar);
  const size_t whole = bytes_of(type.scalar);
  cells.resize(type.cells());
  const size_t step = bytes.size() == cells.size() * whole      ? 8 * whole
                      : bytes.size() * 8 >= cells.size() * bits ? bits
                                                                : 0;
  if (bytes.empty()) refuse("tile_ir.empty_constant"_id);
  for (size_t i = 0; i < cells.size(); ++i) {
    cells[i] = low_bits(read_bits(&bytes[i * step / 8], std::min(whole, bytes.size())) >> (i * step % 8), int(bits));
    if (step == 0) return void(std::ranges::fill(cells, uint64_t{cells[i]}));
  }
}

}  // namespace warploom::tile
