// Loops and conditions, which a whole block takes together, and what a block can ask and say.
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "sim/core/bytes.h"
#include "sim/core/printf.h"
#include "sim/tile/step.h"

namespace warploom::tile {
namespace {

void hand_over(Step& s, size_t first_operand) {
  std::vector<Cells>& values = s.machine.handed_over;
  values.resize(s.op.operands.size() - first_operand);
  for (size_t i = 0; i < values.size(); ++i) values[i] = s.in(first_operand + i);
}

template <Exit kExit>
void leave(Step& s) {
  hand_over(s, 0);
  s.machine.exit = kExit;
}

void choose(Step& s) {
  s.require(s.op.bodies.size() == 2);
  const Exit exit = s.machine.run(s.op.bodies[s.in(0, 1).front() != 0 ? 0 : 1]);
  if (exit == Exit::yield) s.receive(s.op.results);
  if (exit != Exit::yield) s.machine.exit = exit;
}

// Runs one turn on the values handed over. Returns false if it was the last.
bool turn(Step& s, size_t first_carried) {
  s.receive(std::span(s.op.bodies[0].arguments).subspan(first_carried));
  const Exit exit = s.machine.run(s.op.bodies[0]);
  if (exit == Exit::leave_kernel) s.machine.exit = exit;
  return exit == Exit::next_turn;
}

void count_through(Step& s) {
  s.require(s.op.bodies.size() == 1 && !s.op.bodies[0].arguments.empty());
  const int bits = bits_of(s.type(0).scalar);
  const auto bound = [&](size_t operand) {
    return s.op.has_flag(0) ? int64_t(s.in(operand, 1).front()) : s.integer(operand);
  };
  const int64_t end = bound(1);
  const int64_t step = bound(2);
  hand_over(s, 3);
  for (int64_t at = bound(0); at < end; at += step) {
    s.machine.values[s.op.bodies[0].arguments[0]].assign(1, low_bits(at, bits));
    if (!turn(s, 1)) break;
  }
  if (s.machine.exit == Exit::none) s.receive(s.op.results);
}

void repeat(Step& s) {
  s.require(s.op.bodies.size() == 1);
  hand_over(s, 0);
  while (turn(s, 0)) {
  }
  if (s.machine.exit == Exit::none) s.receive(s.op.results);
}

void give_three(Step& s, const Dim3& size) {
  for (int axis = 0; axis < 3; ++axis) s.out(axis) = {size[axis]};
}

void check(Step& s) {
  if (std::ranges::count(s.in(0), 0) > 0)
    s.stop(FindingKind::assertion, {"stop.assertion"_id, {{"thread", s.block_name()}, {"code", s.op.text}}});
}

// A tile prints as nested lists, each of its cells by the one conversion.
std::string format_tile(const Type& type, const Cells& cells, const std::string& conversion) {
  std::vector<std::string> parts;
  for (const uint64_t cell : cells) {
    const uint64_t bits = is_float(type.scalar)       ? std::bit_cast<uint64_t>(to_number(type.scalar, cell))
                          : type.scalar == Scalar::i1 ? cell
                                                      : sign_extend(cell, bits_of(type.scalar));
    parts.push_back(format_printf(conversion, {[=](int) { return bits; }, [=] { return std::bit_cast<double>(bits); },
                                               [](uint64_t) { return std::string(); }}));
  }
  for (size_t axis = type.shape.size(); axis-- > 0;) {
    std::vector<std::string> rows;
    for (auto row = parts.begin(); row != parts.end(); row += type.shape[axis])
      rows.push_back(fmt::format("[{}]", fmt::join(row, row + type.shape[axis], ", ")));
    parts = std::move(rows);
  }
  return parts.front();
}

void print(Step& s) {
  const std::string& format = s.op.text;
  std::string text;
  size_t operand = 0;
  for (size_t at = 0; at < format.size(); ++at) {
    const size_t end = format[at] == '%' ? format.find_first_of("%diuoxXcfFeEgGaAp", at + 1) : std::string::npos;
    if (end == std::string::npos || format[end] == '%') {
      text += format[at];
    } else {
      s.require(s.type(operand).kind == Type::Kind::tile);
      text += format_tile(s.type(operand), s.in(operand), format.substr(at, end + 1 - at));
      ++operand;
    }
    if (end != std::string::npos) at = end;
  }
  append_printed(s.machine.printed, text);
}

constexpr auto kControl = std::to_array<OpKind>({
    {50, "if", "Tob", choose},
    {41, "for", "TfOb", count_through},
    {65, "loop", "TOb", repeat},
    {109, "yield", "TO", leave<Exit::yield>},
    {17, "continue", "TO", leave<Exit::next_turn>},
    {10, "break", "TO", leave<Exit::leave_loop>},
    {92, "return", "TO", leave<Exit::leave_kernel>},
    {48, "get_tile_block_id", "ttt",
     [](Step& s) { give_three(s, s.machine.launch.shape.grid.position_of(s.machine.block)); }},
    {46, "get_num_tile_blocks", "ttt", [](Step& s) { give_three(s, s.machine.launch.shape.grid); }},
    {5, "assert", "so", check},
    {85, "print", "TfsO0o", print},
});

}  // namespace

std::span<const OpKind> control_operations() { return kControl; }

}  // namespace warploom::tile
