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

  const auto splat = [&]<typename Word>(Word) {
    d.emit_vectorised([=, to = d.result(d.items(0)[0], d.type())](Warp& warp) {
      const auto value = read_as<Word>(warp.context->state.launch.parameters.data() + offset);
      warp.write<Word>(to, warp.active, [=](int) { return value; });
    });
  };
  bytes == 4 ? splat(uint32_t{}) : splat(uint64_t{});
  return true;
}

void load(Decoder& d) {
  d.ignore({"unified"});
  if (load_parameter(d)) return;
  const Type type = register_type(d);
  const int bytes = bytes_of(type) * int(d.items(0).size());
  const MemorySite site = site_at(d, d.operand(1), d.instruction().space(), Kind::load, bytes);
  emit_load(d, site, type, d.results(0, type));
}

void store(Decoder& d) {
  if (d.take("async")) return decode_asynchronous_store(d);
  const Type type = register_type(d);
  const int bytes = bytes_of(type) * int(d.items(1).size());
  const MemorySite site = site_at(d, d.operand(0), d.instruction().space(), Kind::store, bytes);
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
