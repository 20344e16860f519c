#include "sim/exec/instructions/families.h"

namespace warploom::exec {

const Family& family_for(const ptx::Instruction& instruction) {
  const ptx::Type type = instruction.types.empty() ? ptx::Type::b32 : instruction.types.front();
  const bool is_float = type == ptx::Type::f32 || type == ptx::Type::f64 || type == ptx::Type::f32x2;
  const Family& arithmetic = is_half(type) ? half_family() : is_float ? float_family() : integer_family();
  for (const Family* family :
       {&arithmetic, &bit_family(), &video_family(), &comparison_family(), &conversion_family(), &load_store_family(),
        &stack_family(), &atomic_family(), &async_family(), &mbarrier_family(), &cluster_family(), &tensor_map_family(),
        &warp_family(), &control_family(), &matrix_family(), &surface_family()}) {
    if (family->contains(instruction.opcode)) return *family;
  }
  return texture_family();
}

}  // namespace warploom::exec
