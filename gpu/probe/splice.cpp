#include "gpu/probe/splice.h"

#include <fmt/format.h>

#include "gpu/device/protocol.h"

namespace warploom::gpu {

const char* const kFindOwnNumbers = R"(
  .reg .b32 %wl_x, %wl_y, %wl_z, %wl_nx, %wl_ny, %wl_nz, %wl_warp, %wl_warps;
  .reg .b64 %wl_block;
  mov.u32 %wl_x, %ctaid.x; mov.u32 %wl_y, %ctaid.y; mov.u32 %wl_z, %ctaid.z;
  mov.u32 %wl_nx, %nctaid.x; mov.u32 %wl_ny, %nctaid.y;
  mad.lo.u32 %wl_y, %wl_z, %wl_ny, %wl_y;
  cvt.u64.u32 %wl_block, %wl_x;
  mad.wide.u32 %wl_block, %wl_y, %wl_nx, %wl_block;
  mov.u32 %wl_x, %tid.x; mov.u32 %wl_y, %tid.y; mov.u32 %wl_z, %tid.z;
  mov.u32 %wl_nx, %ntid.x; mov.u32 %wl_ny, %ntid.y; mov.u32 %wl_nz, %ntid.z;
  mad.lo.u32 %wl_warp, %wl_z, %wl_ny, %wl_y;
  mad.lo.u32 %wl_warp, %wl_warp, %wl_nx, %wl_x;
  shr.u32 %wl_warp, %wl_warp, 5;
  mul.lo.u32 %wl_warps, %wl_nx, %wl_ny;
  mad.lo.u32 %wl_warps, %wl_warps, %wl_nz, 31;
  shr.u32 %wl_warps, %wl_warps, 5;
)";

Splicer::Splicer(const ptx::Module& module) : module_(module) {
  additions_[module.header_end] = fmt::format("\n.visible .const .align 8 .u64 {};\n", kLogVariable);
}

std::string Splicer::text() const {
  std::string text;
  size_t copied = 0;
  for (const auto& [place, addition] : additions_) {
    text.append(module_.text, copied, place - copied);
    text += addition;
    copied = place;
  }
  return text.append(module_.text, copied);
}

std::string guard_of(const ptx::Module& module, const ptx::Instruction& instruction) {
  return (instruction.guard->negated ? "!" : "") + module.registers[instruction.guard->index].name;
}

}  // namespace warploom::gpu
