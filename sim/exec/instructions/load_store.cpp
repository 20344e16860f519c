// Loads and stores in every state space.
#include "sim/core/bytes.h"
#include "sim/exec/context.h"
#include "sim/exec/instructions/families.h"
#include "sim/exec/instructions/transfers.h"

namespace warploom::exec {
namespace {

using ptx::Type;
using Kind = ptx::MemoryUse::Kind;

Type register_type(const Decoder& d) { return d.type() == Type::b128 ? Type::b64 : d.type(); }

// A kernel's parameters are the same for every lane, and need no address arithmetic.
bool load_parameter(Decoder& d) {
  const ptx::Operand& address = d.operand(1);
  if (!address.is(ptx::Operand::Kind::address) || !address.items[0].is(ptx::Operand::Kind::variable)) return false;
  const int variable = address.items[0].index;
  const int bytes = bytes_of(d.type());
  if (!d.layout().is_kernel_parameter(variable) || bytes < 4 || d.items(0).size() > 1) return false;
  const uint64_t offset = d.layout().address_of(variable) + address.value;
  const uint64_t size = d.kernel().parameter_offsets().back();
  if (offset > size || offset + bytes > size) d.unsupported("unsupported.outside_parameters"_id);
  d.assign(d.items(0)[0], d.type(), d.layout().parameter(uint32_t(offset), bytes));
  return true;
}

// The register that a plain load or store with no guard adds its offset to.
std::optional<int> base_of(const ptx::Instruction& it) {
  if (it.guard || it.has("async") || !(it.is(Opcode::ld) || it.is(Opcode::st))) return std::nullopt;
  const std::vector<ptx::Operand>& parts = it.operands[it.is(Opcode::ld) ? 1 : 0].items;
  return parts.size() == 1 && parts[0].is(ptx::Operand::Kind::reg) ? std::optional(parts[0].index) : std::nullopt;
}

// An unrolled loop reaches many places from one register, and its lanes lie the same way at each.
std::optional<int> leader_of(Decoder& d, const MemorySite& site) {
  constexpr int kFarthestLook = 256;
  const std::optional<int> base = base_of(d.instruction());
  const std::vector<MemorySite>& sites = d.program().sites;
  auto earlier = sites.rbegin();
  for (int i = d.index() - 1; base && i >= std::max(d.segment().first, d.index() - kFarthestLook); --i) {
    const ptx::Instruction& it = d.kernel().instruction(i);
    bool may_differ = it.is(Opcode::call);
    it.for_each_written([&](int reg) { may_differ |= reg == *base; });
    if (may_differ) break;
    for (; earlier != sites.rend() && earlier->instruction == i; ++earlier) {
      if (base_of(it) == base && earlier->bytes == site.bytes && earlier->space == site.space)
        return earlier->leader.value_or(earlier->number);
    }
  }
  return std::nullopt;
}

MemorySite plain_site(Decoder& d, const ptx::Operand& address, Kind kind, int bytes) {
  MemorySite site = site_at(d, address, d.instruction().space(), kind, bytes);
  site.leader = leader_of(d, site);
  return site;
}

void load(Decoder& d) {
  d.ignore({"unified"});
  if (load_parameter(d)) return;
  const Type type = register_type(d);
  const int bytes = bytes_of(type) * int(d.items(0).size());
  const MemorySite site = plain_site(d, d.operand(1), Kind::load, bytes);
  emit_load(d, site, type, d.results(0, type));
}

void store(Decoder& d) {
  if (d.take("async")) return decode_asynchronous_store(d);
  const Type type = register_type(d);
  const int bytes = bytes_of(type) * int(d.items(1).size());
  const MemorySite site = plain_site(d, d.operand(0), Kind::store, bytes);
  const std::vector<Slot> values = d.sources(1, type);
  if (!site.is_silent) d.program().shown[d.index()] = values;
  emit_store(d, site, type, values);
}

// Hints to the caches change no result.
void hint(Decoder& d) {
  d.ignore_starting("");
  if (d.instruction().is(Opcode::createpolicy)) d.result(0, Type::b64);
}

}  // namespace

const Family& load_store_family() {
  static const Family family{
      {Opcode::ld, load},        {Opcode::ldu, load},          {Opcode::st, store},           {Opcode::prefetch, hint},
      {Opcode::prefetchu, hint}, {Opcode::createpolicy, hint}, {Opcode::applypriority, hint}, {Opcode::discard, hint}};
  return family;
}

}  // namespace warploom::exec
