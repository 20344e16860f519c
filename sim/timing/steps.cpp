#include "sim/timing/steps.h"

#include <algorithm>
#include <cmath>

#include "sim/device/occupancy.h"
#include "sim/ptx/roles.h"

namespace warploom::timing {
namespace {

using sass::Kind;

struct Service {
  Pipe pipe;
  double lanes;
  double latency;
  Stall wait = Stall::result;
};

Service service_of(Kind kind, const Profile& gpu) {
  constexpr double kOneACycle = kSchedulers * kWarpSize;
  switch (kind) {
    case Kind::integer: return {Pipe::integer, gpu.integer_lanes, gpu.special_latency};
    case Kind::multiply: return {Pipe::multiply, gpu.integer_lanes, gpu.special_latency};
    case Kind::fp32:
    case Kind::fma32: return {Pipe::fp32, gpu.fp32_lanes, gpu.special_latency};
    case Kind::fp16: return {Pipe::fp16, gpu.fp16_lanes, gpu.special_latency};
    case Kind::fp64:
    case Kind::fma64: return {Pipe::fp64, gpu.fp64_lanes, gpu.fp64_latency};
    case Kind::special: return {Pipe::special, gpu.special_lanes, gpu.special_latency};
    case Kind::tensor: return {Pipe::tensor, gpu.tensor_lanes, gpu.special_latency};
    case Kind::read_special_register:
      return {Pipe::index, gpu.index_lanes, gpu.special_register_latency, Stall::constant};
    case Kind::load_constant: return {Pipe::constant, kOneACycle, 0, Stall::constant};
    case Kind::load_shared:
    case Kind::store_shared:
    case Kind::atomic_shared:
    case Kind::shuffle: return {Pipe::load_store, kOneACycle, 0, Stall::shared};
    case Kind::load:
    case Kind::store:
    case Kind::atomic:
    case Kind::texture: return {Pipe::load_store, kOneACycle, 0, Stall::memory};
    default: return {Pipe::none, kOneACycle, gpu.special_latency};
  }
}

bool calls_printf(const ptx::Module& module, const ptx::Instruction& source) {
  const ptx::Operand* callee = source.is(ptx::Opcode::call) ? ptx::callee_of(source) : nullptr;
  return callee != nullptr && callee->is(ptx::Operand::Kind::function) &&
         module.functions[callee->index].name == "vprintf";
}

bool asks_for_local(const ptx::Instruction& source) {
  const std::optional<ptx::MemoryUse> use = ptx::memory_use_of(source);
  return use && (use->space == ptx::Space::local || use->space == ptx::Space::generic);
}

}  // namespace

Steps::Steps(const Kernel& kernel, const Profile& gpu)
    : queue_of(kernel.module->instructions.size(), -1), duties(kernel) {
  int origin = kernel.entry().first;
  for (size_t i = 0; i < kernel.code.instructions.size(); ++i) {
    const sass::Instruction& instruction = kernel.code.instructions[i];
    if (kernel.lowering.origin[i] >= 0) origin = kernel.lowering.origin[i];
    const ptx::Instruction& source = kernel.instruction(origin);
    const Kind kind = kind_of(instruction);
    Service service = service_of(kind, gpu);
    // The rate is for a product of 16 by 8 by 8. The usual ones are twice that.
    if (kind == Kind::tensor && !source.has("m16n8k8") && !source.has("m8n8k4")) service.lanes /= 2;
    const bool spills = instruction.is_local_access() && !asks_for_local(source);
    const bool makes_request = service.pipe >= Pipe::load_store && !spills && kind != Kind::shuffle &&
                               ptx::memory_use_of(source) &&
                               (kind == Kind::load_constant) == (source.space() == ptx::Space::constant);
    if (makes_request && queue_of[origin] < 0) queue_of[origin] = queues++;
    all.push_back({
        .kind = kind,
        .pipe = service.pipe,
        .wait = service.wait,
        .interval = uint8_t(std::clamp(std::round(kSchedulers * kWarpSize / service.lanes), 1.0, 255.0)),
        .pause = uint8_t(std::max(instruction.stall_cycles(), 1)),
        .awaited = uint8_t(instruction.awaited_counters()),
        .result_counter = uint8_t(instruction.result_counter()),
        .operand_counter = uint8_t(instruction.operand_counter()),
        .bypasses_l1 = ptx::is_strong(source) || source.has("cg"),
        .is_aggregated = kernel.lowering[origin].aggregated,
        .is_float_atomic = kind == Kind::atomic && !source.types.empty() && !is_integer(source.types.front()),
        .prints = kind == Kind::call && calls_printf(*kernel.module, source),
        .spilled_words = uint8_t(spills ? std::clamp(instruction.access_bytes() / 4, 1, Step::kMostSpilledWords) : 0),
        .first_spilled = uint16_t(spills ? instruction.address_offset() / 4 : 0),
        .latency = uint16_t(service.latency),
        .origin = origin,
        .queue = makes_request ? queue_of[origin] : -1,
    });
  }
  duties.assign(gpu, all);
}

}  // namespace warploom::timing
