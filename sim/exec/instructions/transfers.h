// The pieces that every instruction which touches memory is made of.
#pragma once

#include "sim/exec/decoder.h"

namespace warploom::exec {

// Describes an access at an operand such as [%rd1+8], and takes the modifiers for ordering and caching.
MemorySite site_at(Decoder& decoder, const ptx::Operand& address, ptx::Space space, ptx::MemoryUse::Kind kind,
                   int bytes);
// The same for an address that is only checked. It makes no request, and observers do not hear of it.
inline MemorySite bare_site(Decoder& decoder, const ptx::Operand& address, ptx::Space space,
                            ptx::MemoryUse::Kind kind) {
  return site_at(decoder, address, space, kind, 1);
}
int add_site(Decoder& decoder, const MemorySite& site);

// Each slot gets, or gives, one element of `type`; the elements lie one after another.
void emit_load(Decoder& decoder, const MemorySite& site, ptx::Type type, const std::vector<Slot>& to);
void emit_store(Decoder& decoder, const MemorySite& site, ptx::Type type, const std::vector<Slot>& from);

}  // namespace warploom::exec
