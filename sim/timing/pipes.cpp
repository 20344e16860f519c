#include "sim/timing/pipes.h"

#include "sim/costs/flops.h"
#include "sim/device/occupancy.h"
#include "sim/sass/operands.h"

namespace warploom::timing {
namespace {

using costs::Arithmetic;
using sass::Kind;

double cycles_at(double lanes) { return kSchedulers * kWarpSize / lanes; }

// The profile's rate is for a product of 16 by 8 by 8 halves. Each type moves as many bits in a cycle.
double tensor_cycles(const ptx::Instruction& source, const Profile& gpu) {
  constexpr double kSmallest = 16 * 8 * 8 * 2;
  constexpr double kLeastCycles = 4;
  const auto [kind, per_lane] = costs::flops_of(source);
  const double multiply_adds = per_lane * kWarpSize / 2.0;
  if (kind == Arithmetic::tensor_fp64) return kSchedulers * multiply_adds / (2 * gpu.fp64_lanes);
  const int bytes = kind == Arithmetic::tensor_tf32 ? 4 : kind == Arithmetic::tensor_fp16 ? 2 : 1;
  // ptxas cuts a larger product into instructions of twice that size, or on a T4 of that size.
  const double size = std::clamp(multiply_adds * bytes / kSmallest, 1.0, gpu.architecture >= 80 ? 2.0 : 1.0);
  return std::max(cycles_at(gpu.tensor_lanes) * size, kLeastCycles);
}

// Moves and additions are spelled for whichever pipe ptxas thinks is idle.
Kind spelled_kind(const sass::Instruction& instruction) {
  const Kind kind = kind_of(instruction);
  if (instruction.opcode() == 0x036) return Kind::multiply;  // VIADD
  if (kind != Kind::move) return kind;
  return instruction.opcode() == 0x024   ? Kind::multiply
         : instruction.opcode() == 0x035 ? Kind::fp16_on_tensor
                                         : Kind::integer;
}

// A shuffle or a reduction goes through shared memory's crossbar. A match takes a pass for each different value.
Service exchange(const sass::Instruction& instruction, const ptx::Instruction& source, const Profile& gpu,
                 double pass) {
  if (source.is(ptx::Opcode::shfl)) return {Pipe::load_store, 1, gpu.shared_latency + 1, Stall::shared, pass};
  if (is_match(instruction)) return {Pipe::constant, 1, gpu.match_latency, Stall::shared, 1};
  const double latency = gpu.shared_latency + gpu.reduce_latency;
  if (reads_barrier(instruction)) return {Pipe::constant, 1, latency, Stall::shared, 1};
  return {Pipe::load_store, 1, latency, Stall::shared, 2 * pass};
}

// A wide load takes a pass for each word even if its lanes share an address.
double global_passes(const sass::Instruction& instruction, Kind kind) {
  constexpr double kLeast = 1.25;
  return kind == Kind::load ? std::max(kLeast, instruction.access_bytes() / 4.0) : kLeast;
}

}  // namespace

Service service_of(const sass::Instruction& instruction, const ptx::Instruction& source, const Profile& gpu) {
  const bool halves_use_tensor_cores = gpu.architecture % 10 == 0 && gpu.architecture <= 100;
  const double pass = kWarpSize / gpu.load_store_lanes;
  switch (const Kind kind = spelled_kind(instruction); kind) {
    case Kind::uniform: return {Pipe::uniform, 2, gpu.special_latency};
    case Kind::integer: return {Pipe::integer, cycles_at(gpu.integer_lanes), gpu.special_latency};
    case Kind::multiply: return {Pipe::multiply, cycles_at(gpu.integer_lanes) * (is_wide_product(instruction) ? 2 : 1)};
    case Kind::fp32:
    case Kind::fma32: return {Pipe::fp32, cycles_at(gpu.fp32_lanes)};
    case Kind::fp16: return {Pipe::fp16, cycles_at(gpu.fp16_lanes) * (halves_use_tensor_cores ? 2 : 1)};
    case Kind::fp16_on_tensor: return {Pipe::tensor, 2 * cycles_at(gpu.fp16_lanes)};
    case Kind::fp64:
    case Kind::fma64: return {Pipe::fp64, cycles_at(gpu.fp64_lanes), gpu.fp64_latency};
    case Kind::special: return {Pipe::special, cycles_at(gpu.special_lanes), gpu.special_latency};
    case Kind::tensor: return {Pipe::tensor, tensor_cycles(source, gpu), gpu.special_latency};
    case Kind::read_special_register:
      if (reads_thread_index(instruction))
        return {Pipe::load_store, 1, std::max(gpu.special_register_latency - 1, 0.0), Stall::constant, pass};
      return {Pipe::index, cycles_at(gpu.index_lanes), gpu.special_register_latency, Stall::constant};
    case Kind::load_constant: return {Pipe::constant, 1, 0, Stall::constant, 1};
    case Kind::load_shared:
    case Kind::store_shared:
    case Kind::atomic_shared: return {Pipe::load_store, 1, gpu.shared_latency, Stall::shared, pass};
    case Kind::shuffle: return exchange(instruction, source, gpu, pass);
    case Kind::load:
    case Kind::store:
    case Kind::atomic:
      return {Pipe::load_store, 1, gpu.l1_latency, Stall::memory, pass * global_passes(instruction, kind)};
    case Kind::texture: return {Pipe::load_store, 1, gpu.texture_latency, Stall::memory, pass};
    default: return {Pipe::none, 1, gpu.special_latency};
  }
}

}  // namespace warploom::timing
