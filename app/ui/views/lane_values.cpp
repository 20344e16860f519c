// What an instruction gave each lane.
#include "app/ui/views/view.h"
#include "sim/core/bytes.h"
#include "sim/ptx/roles.h"

namespace warploom::ui {
namespace {

using ptx::Type;

bool is_real(Type type) { return type == Type::f32 || type == Type::f64; }

// A shuffle, a move or a load may say only how many bits it has. What next reads its result says what they are.
Type type_of_result(const ptx::Module& module, size_t index) {
  constexpr size_t kFurthest = 16;
  const ptx::Instruction& instruction = module.instructions[index];
  const Type own =
      instruction.types.empty() || instruction.is(ptx::Opcode::setp) ? Type::u32 : instruction.types.front();
  int result = -1;
  instruction.for_each_written([&](int reg) { result = result < 0 ? reg : result; });
  if (result < 0 || (own != Type::b32 && own != Type::b64)) return own;
  if (is_real(module.registers[result].type)) return module.registers[result].type;
  for (size_t next = index + 1; next < std::min(index + kFurthest, module.instructions.size()); ++next) {
    const ptx::Instruction& reader = module.instructions[next];
    bool reads = false;
    reader.for_each_read([&](int reg) { reads |= reg == result; });
    if (!reads || reader.types.empty()) continue;
    const Type seen = reader.is(ptx::Opcode::mov) ? type_of_result(module, next) : reader.types.back();
    return is_real(seen) && bytes_of(seen) == bytes_of(own) && !ptx::memory_use_of(reader) ? seen : own;
  }
  return own;
}

std::string format_value(const ptx::Instruction& instruction, Type type, uint64_t bits) {
  if (type == Type::f32) return fmt::format("{:g}", std::bit_cast<float>(uint32_t(bits)));
  if (type == Type::f64) return fmt::format("{:g}", std::bit_cast<double>(bits));
  if (bits >> 40 != 0 && int64_t(bits) >> 40 != -1) return fmt::format("{:#x}", bits);
  return is_signed(type) && !instruction.has("wide") ? fmt::format("{}", sign_extend(bits, 8 * bytes_of(type)))
                                                     : fmt::format("{}", bits);
}

}  // namespace

std::string format_result(const Side& side, int instruction, uint64_t bits) {
  const ptx::Module& module = *side.kernel()->module;
  return format_value(module.instructions[instruction], type_of_result(module, instruction), bits);
}

std::string lane_value(const Side& side, const WarpDetail& warp, const Event& event, int lane) {
  return format_result(side, event.instruction, warp.values[event.values][lane]);
}

void draw_lane_values(const View& view, Rect area) {
  const Side& side = view.simulated();
  const WarpDetail* warp = view.explorer.warp_in(side);
  if (warp == nullptr) return;
  const Event& event = warp->events[view.selection().event];
  std::string statement(side.kernel()->module->statement(event.instruction));
  std::ranges::replace(statement, '\t', ' ');
  view.canvas.text(area.cut_top(em(1.3F)), as_is(statement), {Face::small_mono, view.theme.dim});
  if (event.values == Event::kNone) return view.message(area, "views.no_value"_id);
  const Rect labels = area.cut_left(em(3));
  for (int row = 0; row < 4; ++row)
    view.canvas.text(labels.row(float(row), 4), as_is(fmt::format("{}–{}", 8 * row, 8 * row + 7)),
                     {Face::small, view.theme.dim});
  for (const int lane : LanesOf(side.trace.shape.lanes_of_warp(view.selection().warp))) {
    const int row = lane / 8;
    const bool has_one = has_lane(event.executed, lane);
    view.canvas.text(area.row(float(row), 4).column(float(lane % 8), 8, 4),
                     as_is(has_one ? lane_value(side, *warp, event, lane) : "·"),
                     {Face::small_mono, has_one ? 0 : view.theme.dim, Align::right});
  }
}

}  // namespace warploom::ui
