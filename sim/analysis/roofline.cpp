#include "sim/analysis/roofline.h"

#include <algorithm>

namespace warploom::analysis {
namespace {

using costs::Arithmetic;

// Multiply-adds that one SM can make in a cycle.
double multiply_adds_of(Arithmetic kind, const Profile& gpu) {
  // An H100 reaches its peak only through wgmma, whose column is 64 by 16 multiply-adds.
  const double tensor = gpu.architecture == 90 ? 64 * 16 / gpu.wgmma_column_cycles : gpu.tensor_lanes * kWarpSize;
  switch (kind) {
    case Arithmetic::fp64: return gpu.fp64_lanes;
    case Arithmetic::fp32: return gpu.fp32_lanes;
    case Arithmetic::fp16: return 2 * gpu.fp16_lanes;  // a lane takes a pair
    case Arithmetic::tensor_fp64: return 2 * gpu.fp64_lanes;
    case Arithmetic::tensor_tf32: return tensor / 2;
    case Arithmetic::tensor_fp16: return tensor;
    default: return 2 * tensor;
  }
}

}  // namespace

uint64_t Roofline::flop() const {
  uint64_t all = 0;
  for (const auto& [kind, count] : flop_by_kind) all += count;
  return all;
}

std::optional<double> Roofline::intensity(const Level& level) const {
  return level.bytes > 0 ? std::optional(double(flop()) / level.bytes) : std::nullopt;
}

const Roofline::Level* Roofline::limiting_level() const {
  const auto seconds_of = [](const Level& it) { return it.bytes / it.bandwidth; };
  const auto slowest = std::ranges::max_element(levels, {}, seconds_of);
  return slowest != levels.end() && seconds_of(*slowest) > double(flop()) / peak ? &*slowest : nullptr;
}

double Roofline::ceiling() const {
  const Level* level = limiting_level();
  return level != nullptr ? *intensity(*level) * level->bandwidth : peak;
}

std::optional<Roofline> roofline_of(const Kernel& kernel, const Trace& simulated, const Profile& gpu,
                                    std::optional<double> microseconds) {
  Roofline roofline;
  kernel.flow.for_each_instruction([&](int i) {
    const costs::Flops flops = costs::flops_of(kernel.instruction(i));
    const uint64_t lanes = simulated.totals[i].lanes - (simulated.masked.empty() ? 0 : simulated.masked[i]);
    if (flops.per_lane > 0 && lanes > 0) roofline.flop_by_kind[flops.kind] += lanes * flops.per_lane;
  });
  if (roofline.flop_by_kind.empty()) return std::nullopt;

  const auto seconds_of = [&](const auto& it) { return double(it.second) / peak_of(it.first, gpu); };
  const auto slowest = std::ranges::max_element(roofline.flop_by_kind, {}, seconds_of);
  roofline.limiting_kind = slowest->first;
  roofline.peak = double(roofline.flop()) / seconds_of(*slowest);
  if (microseconds > 0) roofline.flop_per_second = double(roofline.flop()) / *microseconds * 1e6;
  if (const auto& timing = simulated.timing) {
    roofline.levels = {{"l2", "roofline.l2"_id, timing->l2_bytes, gpu.l2_bytes_per_cycle * gpu.clock_mhz * 1e6},
                       {"dram", "roofline.dram"_id, timing->dram_bytes, gpu.dram_gb_per_second * 1e9}};
  }
  return roofline;
}

double peak_of(Arithmetic kind, const Profile& gpu) {
  return 2 * multiply_adds_of(kind, gpu) * gpu.sms * gpu.clock_mhz * 1e6;
}

const char* name_of(Arithmetic kind) {
  return std::array{
      "fp64", "fp32", "fp16", "tensor_fp64", "tensor_tf32", "tensor_fp16", "tensor_fp8", "tensor_int8"}[size_t(kind)];
}

MessageId words_for(Arithmetic kind) {
  return std::array{"roofline.fp64"_id,        "roofline.fp32"_id,        "roofline.fp16"_id,
                    "roofline.tensor_fp64"_id, "roofline.tensor_tf32"_id, "roofline.tensor_fp16"_id,
                    "roofline.tensor_fp8"_id,  "roofline.tensor_int8"_id}[size_t(kind)];
}

}  // namespace warploom::analysis
