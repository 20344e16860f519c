// The pieces that every instruction which touches memory is made of.
#pragma once

#include <functional>

#include "sim/exec/decoder.h"

namespace warploom::exec {

// Describes an access at an operand such as [%rd1+8], and takes the modifiers for ordering and caching.
MemorySite site_at(Decoder& decoder, const ptx::Operand& address, ptx::Space space, ptx::MemoryUse::Kind kind,
                   int bytes);
// The same for an address that is only checked. It makes no request, and observers do not hear of it.
MemorySite bare_site(Decoder& decoder, const ptx::Operand& address, ptx::Space space, ptx::MemoryUse::Kind kind);
int add_site(Decoder& decoder, const MemorySite& site);

// Each slot gets, or gives, one element of `type`; the elements lie one after another.
void emit_load(Decoder& decoder, const MemorySite& site, ptx::Type type, const std::vector<Slot>& to);
void emit_store(Decoder& decoder, const MemorySite& site, ptx::Type type, const std::vector<Slot>& from);

// For each active lane in turn, memory = update(warp, lane, memory), as raw bits. `old` gets what was there.
using Update = std::function<uint64_t(const Warp& warp, int lane, uint64_t bits, ptx::Space space)>;
void emit_atomic(Decoder& decoder, const MemorySite& site, Slot old, Update update);

}  // namespace warploom::exec
