#include "gpu/probe/full.h"

#include <fmt/format.h>

#include <algorithm>

#include "gpu/probe/splice.h"
#include "gpu/worker/protocol.h"
#include "sim/ptx/roles.h"

namespace warploom::gpu {
namespace {

using ptx::Space;
using Kind = ptx::Operand::Kind;

// Each function finds its warp's part for itself, so no signature has to change.
constexpr const char* kAtEntry = R"(
  .reg .pred %wl_on;
  .reg .b64 %wl_part;
  .reg .b32 %wl_room;
{{
  {numbers}
  .reg .b64 %wl_log, %wl_length, %wl_address;
  .reg .b32 %wl_place;
  ld.const.u64 %wl_log, [{log}];
  ld.global.u32 %wl_room, [%wl_log];
  ld.global.u64 %wl_length, [%wl_log+8];
  setp.lt.u64 %wl_on, %wl_block, %wl_length;
  mad.lo.u64 %wl_part, %wl_block, 4, %wl_log;
  mov.u32 %wl_place, 0;
  @%wl_on ld.global.u32 %wl_place, [%wl_part+{table}];
  setp.ne.u32 %wl_on, %wl_place, 0;
  mad.lo.u32 %wl_place, %wl_warp, %wl_room, %wl_place;
  mad.wide.u32 %wl_part, %wl_place, 1, %wl_log;
  sub.u32 %wl_room, %wl_room, {margin};
{variables}}}
)";

// The highest active lane takes room for the record, and tells the others where.
constexpr const char* kAtSite = R"({{
  .reg .pred %wl_leads;
  .reg .b32 %wl_active, %wl_executed, %wl_leader, %wl_lane, %wl_at, %wl_clock, %wl_site;
  .reg .b64 %wl_to, %wl_address;
  activemask.b32 %wl_active;
  mov.u32 %wl_clock, %clock;
  {executed}
  bfind.u32 %wl_leader, %wl_active;
  mov.u32 %wl_lane, %laneid;
  setp.eq.and.u32 %wl_leads, %wl_lane, %wl_leader, %wl_on;
  mov.u32 %wl_at, 0;
  @%wl_leads atom.global.add.u32 %wl_at, [%wl_part], {bytes};
  shfl.sync.idx.b32 %wl_at, %wl_at, %wl_leader, 31, %wl_active;
  setp.le.and.u32 %wl_on, %wl_at, %wl_room, %wl_on;
  and.pred %wl_leads, %wl_leads, %wl_on;
  mad.wide.u32 %wl_to, %wl_at, 1, %wl_part;
  mov.u32 %wl_site, {instruction};
  @%wl_leads st.global.v4.u32 [%wl_to+16], {{%wl_site, %wl_active, %wl_executed, %wl_clock}};
{addresses}}}
)";

std::string to_generic(Space space) {
  if (space == Space::generic) return "";
  return fmt::format("  cvta.{}.u64 %wl_address, %wl_address;\n", space == Space::constant ? "const" : name_of(space));
}

void mention(const ptx::Module& module, int variable, std::set<int>& mentioned) {
  if (!mentioned.insert(variable).second) return;
  for (const ptx::Variable::Pointer& pointer : module.variables[variable].pointers) {
    if (pointer.target.is(Kind::variable)) mention(module, pointer.target.index, mentioned);
  }
}

std::string note_variables(const Kernel& kernel, int function) {
  const ptx::Module& module = *kernel.module;
  std::set<int> mentioned;
  for (int i = module.functions[function].first; i < module.functions[function].end; ++i) {
    for (const ptx::Operand& operand : module.instructions[i].operands) {
      operand.for_each([&](const ptx::Operand& part) {
        if (part.is(Kind::variable)) mention(module, part.index, mentioned);
      });
    }
  }
  std::string text;
  for (size_t i = 0; i < kernel.flow.variables.size(); ++i) {
    const ptx::Variable& variable = module.variables[kernel.flow.variables[i]];
    const bool moves =
        variable.space == Space::param || (variable.space == Space::local && function != kernel.flow.kernel);
    if (moves || !mentioned.contains(kernel.flow.variables[i])) continue;
    text += fmt::format("  mov.u64 %wl_address, {};\n{}  @%wl_on st.global.u64 [%wl_log+{}], %wl_address;\n",
                        variable.name, to_generic(variable.space), sizeof(full_log::Header) + i * sizeof(uint64_t));
  }
  return text;
}

std::string note_addresses(const ptx::Module& module, const ptx::MemoryUse& use) {
  const ptx::Operand& base = use.address->items.front();
  Space space = use.space;
  std::string text;
  if (base.is(Kind::reg) && bytes_of(module.registers[base.index].type) < 8) {
    text = fmt::format("  add.s32 %wl_at, {}, {};\n  cvt.u64.u32 %wl_address, %wl_at;\n",
                       module.registers[base.index].name, use.address->value);
  } else {
    if (base.is(Kind::variable)) space = module.variables[base.index].space;
    const std::string name = base.is(Kind::reg)        ? module.registers[base.index].name
                             : base.is(Kind::variable) ? module.variables[base.index].name
                                                       : "0";
    text = fmt::format("  mov.u64 %wl_address, {};\n  add.s64 %wl_address, %wl_address, {};\n", name,
                       use.address->value + base.value);
  }
  return text + to_generic(space) +
         "  mad.wide.u32 %wl_to, %wl_lane, 8, %wl_to;\n  @%wl_on st.global.u64 [%wl_to+32], %wl_address;\n";
}

std::string probe_for(const ptx::Module& module, int index) {
  const ptx::Instruction& instruction = module.instructions[index];
  const bool is_access = full_log::has_addresses(instruction);
  const std::string executed = instruction.guard ? fmt::format("vote.sync.ballot.b32 %wl_executed, {}, %wl_active;",
                                                               guard_of(module, instruction))
                                                 : "mov.b32 %wl_executed, %wl_active;";
  return fmt::format(fmt::runtime(kAtSite), fmt::arg("executed", executed), fmt::arg("instruction", index),
                     fmt::arg("bytes", is_access ? full_log::kLongestRecord : sizeof(full_log::Record)),
                     fmt::arg("addresses", is_access ? note_addresses(module, *ptx::memory_use_of(instruction)) : ""));
}

}  // namespace

bool full_log::has_addresses(const ptx::Instruction& instruction) {
  const auto use = ptx::memory_use_of(instruction);
  return use && use->bytes > 0;
}

std::string with_full_probes(const Kernel& kernel) {
  Splicer splicer(*kernel.module);
  splicer.at_top(fmt::format("\n.visible .const .align 8 .u64 {};\n", kLogVariable));
  for (const int function : kernel.flow.functions) {
    splicer.at_entry(function,
                     fmt::format(fmt::runtime(kAtEntry), fmt::arg("numbers", find_own_numbers(3, 3)),
                                 fmt::arg("log", kLogVariable), fmt::arg("table", full_log::table_offset(kernel)),
                                 fmt::arg("margin", full_log::kCursorBytes + full_log::kLongestRecord),
                                 fmt::arg("variables", note_variables(kernel, function))));
  }
  for (const ptx::Segment& segment : kernel.flow.segments) {
    for (int i = segment.first; i < segment.end; ++i) {
      if (i == segment.last() || full_log::has_addresses(kernel.instruction(i)))
        splicer.before(i, probe_for(*kernel.module, i));
    }
  }
  return splicer.text();
}

}  // namespace warploom::gpu
