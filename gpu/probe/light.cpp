#include "gpu/probe/light.h"

#include <fmt/format.h>

#include <map>

#include "gpu/probe/splice.h"
#include "sim/core/bytes.h"
#include "sim/ptx/roles.h"

namespace warploom::gpu {
namespace {

struct WarpRecord {
  uint64_t end;
  uint32_t start;  // the low half of the clock
  uint16_t slot;
  uint16_t sm;

  uint64_t whole_start() const { return end - uint32_t(uint32_t(end) - start); }
};

constexpr const char* kClockAtEntry = R"(
  .reg .b32 %wl_start;
  mov.u32 %wl_start, %clock;
)";

// The highest active lane writes. Lanes that leave at different times all write the same record, and the last one
// stands.
constexpr const char* kAtExit = R"({{
  .reg .b64 %wl_end, %wl_to;
  .reg .b32 %wl_low, %wl_high, %wl_where, %wl_leader;
  .reg .pred %wl_writes;
  mov.u64 %wl_end, %clock64;
  {numbers}
  cvt.u32.u64 %wl_low, %wl_block;
  mad.lo.u32 %wl_low, %wl_low, %wl_warps, %wl_warp;
  ld.param.u64 %wl_to, [warploom_log];
  mad.wide.u32 %wl_to, %wl_low, 16, %wl_to;
  mov.u32 %wl_high, %smid; mov.u32 %wl_low, %warpid;
  mad.lo.u32 %wl_where, %wl_high, 65536, %wl_low;
  activemask.b32 %wl_leader;
  shf.r.wrap.b32 %wl_leader, %wl_leader, 0, %wl_thread;
  setp.eq.u32 %wl_writes, %wl_leader, 1;
  mov.b64 {{%wl_low, %wl_high}}, %wl_end;
  @%wl_writes st.global.v4.u32 [%wl_to], {{%wl_low, %wl_high, %wl_start, %wl_where}};
}}
)";

}  // namespace

std::string with_light_probes(const Kernel& kernel, const LaunchShape& shape) {
  Splicer splicer(*kernel.module);
  const std::string at_exit =
      fmt::format(fmt::runtime(kAtExit), fmt::arg("numbers", find_own_numbers(shape.grid.rank(), shape.block.rank())));
  splicer.add_parameter(kernel.flow.kernel, ".param .u64 warploom_log");
  splicer.at_entry(kernel.flow.kernel, kClockAtEntry);
  for (int i = kernel.entry().first; i < kernel.entry().end; ++i) {
    const ptx::Instruction& instruction = kernel.instruction(i);
    if (!instruction.is(ptx::Opcode::ret) && !instruction.is(ptx::Opcode::exit)) continue;
    if (!instruction.guard) {
      splicer.before(i, at_exit);
      continue;
    }
    const char* unless = instruction.guard->negated ? "" : "!";
    const std::string& predicate = kernel.module->registers[instruction.guard->index].name;
    splicer.before(i, fmt::format("@{0}{1} bra $wl_stays_{2};\n{3}$wl_stays_{2}:\n", unless, predicate, i, at_exit));
  }
  return splicer.text();
}

uint64_t light_log_bytes(const LaunchShape& shape) {
  return shape.grid.volume() * shape.warps_per_block() * sizeof(WarpRecord);
}

Inputs with_light_log(Inputs inputs) {
  const uint32_t offset = round_up(inputs.parameters.size(), sizeof(uint64_t));
  inputs.parameters.resize(offset + sizeof(uint64_t));
  inputs.pointers.push_back({offset, int(inputs.buffers.size())});
  inputs.buffers.push_back({"the probes' log", Element::u8, light_log_bytes(inputs.shape)});
  return inputs;
}

size_t median_of_slower_place(std::span<const WarpTimes> launches, size_t places) {
  const auto cycles_of = [&](size_t launch) { return launches[launch].cycles; };
  std::vector<size_t> medians;
  for (size_t place = 0; place < places; ++place) {
    std::vector<size_t> there;
    for (size_t launch = place; launch < launches.size(); launch += places) there.push_back(launch);
    std::ranges::sort(there, {}, cycles_of);
    medians.push_back(there[there.size() / 2]);
  }
  return std::ranges::max(medians, {}, cycles_of);
}

// Each SM has its own clock, so times count from the start of the SM's first warp.
WarpTimes read_light_log(std::string_view log) {
  const auto record_at = [&](size_t index) { return read_as<WarpRecord>(&log[index * sizeof(WarpRecord)]); };
  WarpTimes times{std::vector<WarpRun>(log.size() / sizeof(WarpRecord))};
  std::map<uint16_t, uint64_t> starts;
  for (size_t i = 0; i < times.runs.size(); ++i) {
    const WarpRecord record = record_at(i);
    if (record.end == 0) continue;  // it left from inside a function
    uint64_t& start = starts.try_emplace(record.sm, UINT64_MAX).first->second;
    start = std::min(start, record.whole_start());
  }
  for (size_t i = 0; i < times.runs.size(); ++i) {
    const WarpRecord record = record_at(i);
    if (record.end == 0) continue;
    const uint64_t start = starts[record.sm];
    times.runs[i] = {record.sm, record.slot, uint32_t(record.whole_start() - start), uint32_t(record.end - start)};
    times.cycles = std::max(times.cycles, record.end - start);
  }
  return times;
}

}  // namespace warploom::gpu
