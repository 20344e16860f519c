// Keeps eight lanes of as many slots as it can in the host's vector registers, while code is being written.
#pragma once

#include <xbyak/xbyak.h>

#include <algorithm>
#include <optional>

#include "sim/exec/compiled/machine_code.h"
#include "sim/exec/warp.h"

namespace warploom::exec::x86 {

using namespace Xbyak::util;
using Xbyak::Xmm;
using Xbyak::Ymm;

inline constexpr size_t kVectorBytes = 32;

// What the general registers hold. The banks are in r8 to r11, and rax is free.
inline constexpr Xbyak::Reg64 kFirstLane = rcx;  // of the eight
inline constexpr Xbyak::Reg32 kActive = esi;     // of the warp's lanes
inline constexpr Xbyak::Reg32 kActiveHere = edi;
inline constexpr Xbyak::Reg64 kFeeds = rdx;
inline constexpr Xbyak::Reg64 kTable = rbx;  // of constants
inline Xbyak::Reg64 bank_register(int bank) { return Xbyak::Reg64(8 + bank); }

// Two vector registers are for one formula's own use, one for loading and storing, and one has the active lanes.
inline constexpr Ymm kSpare = ymm12;
inline constexpr Ymm kOtherSpare = ymm13;
inline constexpr Ymm kInTransit = ymm14;
inline constexpr Ymm kActiveLanes = ymm15;

struct alignas(32) Constants {
  using Vector = std::array<uint64_t, 4>;
  static constexpr Vector all(uint64_t bits) { return {bits, bits, bits, bits}; }

  Lanes<LaneMask> lane_bits = kLaneBits;
  Vector ones = all(UINT64_MAX);
  Vector short_signs = all(0x8000'0000'8000'0000);
  Vector long_signs = all(0x8000'0000'0000'0000);
  Vector gpus_nans = all(0x7fff'ffff'7fff'ffff);
  Vector quiet_bits = all(uint64_t{1} << 51);
  uint32_t usual_floats = 0x1fbf;  // for MXCSR
  uint32_t flushing_floats = 0x9fff;
};
inline constexpr Constants kConstants;

template <typename T>
Xbyak::RegExp place_of(const T& constant) {
  return kTable + (reinterpret_cast<const char*>(&constant) - reinterpret_cast<const char*>(&kConstants));
}

// Eight lanes of 64 bits are two vectors, which are called halves. A predicate is all ones or all zeros in 32 bits.
inline int halves_of(Slot slot) { return slot.lane_bytes == 8 ? 2 : 1; }

class VectorRegisters {
 public:
  VectorRegisters(Xbyak::CodeGenerator& code, std::span<const Formula> formulas, bool has_all_lanes)
      : code_(code), formulas_(formulas), has_all_lanes_(has_all_lanes) {}

  // Turns the bits of a mask, which every lane of `to` has, into a predicate.
  void spread_bits(const Ymm& to) {
    const Xbyak::Address bits = ptr[place_of(kConstants.lane_bits) + kFirstLane * 4];
    code_.vpand(to, to, bits);
    code_.vpcmpeqd(to, to, bits);
  }

  // Four lanes of 32 bits. The upper ones are put in `spare`.
  Xmm half_of(const Ymm& whole, int half, const Ymm& spare) {
    if (half == 1) code_.vextracti128(Xmm(spare.getIdx()), whole, 1);
    return Xmm((half == 1 ? spare : whole).getIdx());
  }

  // Arithmetic takes any NaN for any other, so it alone is spared making the host's into the GPU's.
  Ymm read(Slot slot, int half, bool takes_any_nan) {
    auto* held = std::ranges::find_if(held_, [&](const Held& it) { return it.slot == slot && it.half == half; });
    if (held == held_.end()) {
      held = held_.begin() + take().getIdx();
      *held = {slot, half};
      load(*held);
    }
    held->is_in_use = true;
    if (!takes_any_nan) mend_nans(*held);
    return register_of(*held);
  }

  // For a result. It is none of the formula's sources.
  Ymm take() {
    const auto urgency = [&](const Held& it) {
      return it.is_in_use ? SIZE_MAX : !it.slot ? 0 : formulas_.size() - next_read(*it.slot, current_) + 1;
    };
    Held& held = *std::ranges::min_element(held_, {}, urgency);
    if (held.is_unsaved) store(held);
    held = {.is_in_use = true};
    return register_of(held);
  }

  // Ends the formula, whose result is in those registers.
  void finish(std::span<const Ymm> result, bool has_hosts_nans, int next_instruction) {
    const Formula& formula = formulas_[current_++];
    for (Held& it : held_) {
      if (it.slot == formula.to) it = {};
    }
    const bool is_kept = formula.last_use >= next_instruction &&
                         std::ranges::count(formulas_.subspan(current_), formula.to, &Formula::to) == 0;
    for (int half = 0; half < std::ssize(result); ++half) {
      Held& it = held_[result[half].getIdx()] = {formula.to, half, true, true, has_hosts_nans};
      if (is_kept) store(it);
    }
    for (Held& it : held_) {
      if (std::exchange(it.is_in_use, false) && it.slot && next_read(*it.slot, current_) == formulas_.size()) it = {};
    }
  }

 private:
  struct Held {
    std::optional<Slot> slot;
    int half = 0;
    bool is_in_use = false;  // by the current formula
    bool is_unsaved = false;
    bool has_hosts_nans = false;
  };

  Ymm register_of(const Held& it) const { return Ymm(int(&it - held_.data())); }

  // The number of formulas, if none reads the slot's present value.
  size_t next_read(Slot slot, size_t from) const {
    for (size_t i = from; i < formulas_.size(); ++i) {
      if (std::ranges::count(formulas_[i].sources(), slot) > 0) return i;
      if (formulas_[i].to == slot) break;
    }
    return formulas_.size();
  }

  static Xbyak::Address address_of(const Held& it) {
    const Xbyak::RegExp start = bank_register(it.slot->bank) + it.slot->offset;
    return ptr[it.slot->lane_bytes == 0 ? start : start + kFirstLane * it.slot->lane_bytes + kVectorBytes * it.half];
  }

  void mend_nans(Held& it) {
    if (!std::exchange(it.has_hosts_nans, false)) return;
    const Ymm value = register_of(it);
    code_.vcmpunordps(kInTransit, value, value);
    code_.vblendvps(value, value, ptr[place_of(kConstants.gpus_nans)], kInTransit);
  }

  void load(const Held& it) {
    if (it.slot->lane_bytes != 0) return code_.vmovdqu(register_of(it), address_of(it));
    code_.vpbroadcastd(register_of(it), address_of(it));
    spread_bits(register_of(it));
  }

  // Lanes that are not active keep what they have. In the common bank they have nothing.
  void store(Held& it) {
    it.is_unsaved = false;
    mend_nans(it);
    const Ymm value = register_of(it);
    if (it.slot->lane_bytes == 0) return store_predicate(value, address_of(it));
    if (has_all_lanes_ || it.slot->bank == Slot::common) return code_.vmovdqu(address_of(it), value);
    const bool is_long = it.slot->lane_bytes == 8;
    if (is_long) code_.vpmovsxdq(kInTransit, half_of(kActiveLanes, it.half, kInTransit));
    code_.vpxor(kInTransit, is_long ? kInTransit : kActiveLanes, ptr[place_of(kConstants.ones)]);
    code_.vblendvps(kInTransit, value, address_of(it), kInTransit);
    code_.vmovdqu(address_of(it), kInTransit);
  }

  void store_predicate(const Ymm& value, const Xbyak::Address& mask) {
    code_.vmovmskps(eax, value);
    code_.shl(eax, kFirstLane.cvt8());
    code_.xor_(eax, mask);
    code_.and_(eax, kActiveHere);
    code_.xor_(mask, eax);
  }

  Xbyak::CodeGenerator& code_;
  std::span<const Formula> formulas_;
  bool has_all_lanes_;
  size_t current_ = 0;
  std::array<Held, 12> held_{};
};

}  // namespace warploom::exec::x86
