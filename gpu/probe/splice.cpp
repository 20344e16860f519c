#include "gpu/probe/splice.h"

#include <fmt/format.h>

#include "sim/core/text.h"

namespace warploom::gpu {

std::string find_own_numbers(int grid_rank, int block_rank) {
  std::string text = R"(
  .reg .b32 %wl_x, %wl_size, %wl_thread, %wl_threads, %wl_warp, %wl_warps;
  .reg .b64 %wl_block, %wl_wide;
  mov.u32 %wl_thread, 0;
  mov.u32 %wl_threads, 1;
  mov.u64 %wl_block, 0;
)";
  for (int axis = block_rank - 1; axis >= 0; --axis) {
    text += fmt::format(
        "  mov.u32 %wl_x, %tid.{0}; mov.u32 %wl_size, %ntid.{0}; mad.lo.u32 %wl_thread, %wl_thread, %wl_size, %wl_x;\n"
        "  mul.lo.u32 %wl_threads, %wl_threads, %wl_size;\n",
        "xyz"[axis]);
  }
  for (int axis = grid_rank - 1; axis >= 0; --axis) {
    text += fmt::format(
        "  mov.u32 %wl_x, %ctaid.{0}; mov.u32 %wl_size, %nctaid.{0}; cvt.u64.u32 %wl_wide, %wl_size;\n"
        "  mul.lo.u64 %wl_block, %wl_block, %wl_wide; mad.wide.u32 %wl_block, %wl_x, 1, %wl_block;\n",
        "xyz"[axis]);
  }
  return text +
         "  shr.u32 %wl_warp, %wl_thread, 5; add.u32 %wl_warps, %wl_threads, 31; shr.u32 %wl_warps, %wl_warps, 5;\n";
}

void Splicer::add_parameter(int function, std::string_view declaration) {
  const ptx::Function& kernel = module_.functions[function];
  const bool has_list = module_.text[kernel.parameters_end] == ')';
  additions_[kernel.parameters_end] += has_list
                                           ? fmt::format("{}{}", kernel.parameters.empty() ? "" : ", ", declaration)
                                           : fmt::format("({})", declaration);
}

std::string Splicer::text() const {
  std::string text;
  size_t copied = 0;
  for (const auto& [place, addition] : additions_) {
    text.append(module_.text, copied, place - copied);
    text += addition;
    copied = place;
  }
  text.append(module_.text, copied);
  // Only the tile compiler's own cubin has the code that fills in hidden parameters, so here they become ordinary.
  constexpr std::string_view kHidden = ".hidden";
  for (size_t at = text.find(kHidden); at != std::string::npos; at = text.find(kHidden, at + 1)) {
    if (trimmed(std::string_view(text).substr(at + kHidden.size())).starts_with(".param"))
      text.erase(at, kHidden.size());
  }
  return text;
}

std::string without_setmaxnreg(std::string ptx) {
  if (ptx.find("setmaxnreg") == std::string::npos) return ptx;
  for (const ptx::Instruction& it : ptx::parse(ptx, "").instructions) {
    if (it.is(ptx::Opcode::setmaxnreg)) ptx.replace(it.begin, it.end - it.begin, it.end - it.begin, ' ');
  }
  return ptx;
}

std::string guard_of(const ptx::Module& module, const ptx::Instruction& instruction) {
  return (instruction.guard->negated ? "!" : "") + module.registers[instruction.guard->index].name;
}

}  // namespace warploom::gpu
