#include "sim/exec/compiled/machine_code.h"

#include "sim/core/vectors.h"

#if defined(__x86_64__) && defined(__linux__)
#include <deque>

#include "sim/exec/compiled/vector_registers.h"

namespace warploom::exec::x86 {
namespace {

using ptx::Type;

constexpr size_t kBytesForAKernel = 16 << 20;  // only those that are used cost memory

// Writes the code for one half of each formula's result.
class Writer {
 public:
  Writer(Xbyak::CodeGenerator& code, std::span<const Formula> formulas, Circumstances circumstances)
      : c_(code),
        formulas_(formulas),
        circumstances_(circumstances),
        registers_(code, formulas, circumstances.has_all_lanes()) {}

  void write_function(int next_instruction) {
    const bool flushes = std::ranges::any_of(formulas_, &Formula::flushes);
    Xbyak::Label again;
    Xbyak::Label next;
    c_.push(kTable);
    c_.mov(kTable, reinterpret_cast<uintptr_t>(&kConstants));
    for (int bank = 0; bank < Slot::kBanks; ++bank) c_.mov(bank_register(bank), ptr[rdi + sizeof(void*) * bank]);
    if (flushes) c_.vldmxcsr(ptr[place_of(kConstants.flushing_floats)]);
    c_.xor_(kFirstLane, kFirstLane);
    c_.L(again);
    find_active_lanes(next);
    for (const Formula& formula : formulas_) write(formula, next_instruction);
    c_.L(next);
    c_.add(kFirstLane, kLanesAtOnce);
    c_.cmp(kFirstLane, kWarpSize);
    c_.jb(again);
    if (flushes) c_.vldmxcsr(ptr[place_of(kConstants.usual_floats)]);
    c_.vzeroupper();
    c_.pop(kTable);
    c_.ret();
    for (NanDetour& detour : detours_) write(detour);
  }

 private:
  // A double keeps the payload of one of its operands' NaNs. That is rare, so its code stands aside.
  struct NanDetour {
    Ymm result;
    std::vector<Ymm> operands;  // the last wins
    Xbyak::Label there;
    Xbyak::Label back;
  };

  void find_active_lanes(const Xbyak::Label& if_none) {
    c_.mov(kActiveHere, lanes_below(kLanesAtOnce));
    c_.shl(kActiveHere, kFirstLane.cvt8());
    if (circumstances_.has_all_lanes()) return;
    c_.and_(kActiveHere, kActive);
    c_.jz(if_none);
    c_.vmovd(Xmm(kActiveLanes.getIdx()), kActive);
    c_.vpbroadcastd(kActiveLanes, Xmm(kActiveLanes.getIdx()));
    registers_.spread_bits(kActiveLanes);
  }

  void write(const Formula& formula, int next_instruction) {
    const bool is_arithmetic = formula.has_floats() && formula.kind != Formula::convert;
    is_long_ = formula.from[0].lane_bytes == 8;
    for (size_t i = 0; i < formula.source_count; ++i) {
      for (int half = 0; half < halves_of(formula.from[i]); ++half)
        in_[i][half] = registers_.read(formula.from[i], half, is_arithmetic && !is_long_);
    }
    std::vector<Ymm> result;
    for (half_ = 0; half_ < halves_of(formula.to); ++half_) write_half(formula, result.emplace_back(registers_.take()));
    registers_.finish(result, is_arithmetic && formula.result_type == Type::f32, next_instruction);
  }

  Ymm in(size_t source) const { return in_[source][half_]; }
  // Of a source of 32 bits, for a result of 64.
  Xmm narrow_in(size_t source, const Ymm& spare) { return registers_.half_of(in_[source][0], half_, spare); }
  Xbyak::Address signs() const { return ptr[place_of(is_long_ ? kConstants.long_signs : kConstants.short_signs)]; }

  void write_half(const Formula& it, const Ymm& out) {
    switch (it.kind) {
      case Formula::copy: return c_.vmovdqa(out, in(0));
      case Formula::load: return load(it, out);
      case Formula::convert: return convert(it, out);
      case Formula::high_half: return pack(out, in_[0][0], in_[0][1], true);
      case Formula::join_halves: return join(out);
      case Formula::bit_and: return c_.vpand(out, in(0), in(1));
      case Formula::bit_or: return c_.vpor(out, in(0), in(1));
      case Formula::bit_xor: return c_.vpxor(out, in(0), in(1));
      case Formula::bit_not: return c_.vpxor(out, in(0), ptr[place_of(kConstants.ones)]);
      case Formula::compare: return compare(it, out);
      case Formula::select: return select(out);
      default: break;
    }
    if (!it.has_floats()) return integer_arithmetic(it, out);
    float_arithmetic(it, out);
    if (is_long_) keep_payload(it, out);
  }

  void load(const Formula& it, const Ymm& out) {
    const bool is_long = it.to.lane_bytes == 8;
    const Xbyak::RegExp feed = kFeeds + sizeof(Feed) * it.batch;
    const Feed::Lie lie = circumstances_.lie_of(it.batch);
    if (lie == Feed::scattered) {
      c_.mov(rax, ptr[feed + offsetof(Feed, distances)]);
      const Xbyak::RegExp distances = rax + kFirstLane * sizeof(int32_t);
      is_long ? c_.vmovdqu(xmm12, ptr[distances + kVectorBytes / 2 * half_]) : c_.vmovdqu(kSpare, ptr[distances]);
    }
    static_assert(sizeof(void*) == kLanesAtOnce, "so the first lane's number leads to its start");
    c_.mov(rax, ptr[feed + kFirstLane]);
    const Xbyak::RegExp start = rax + it.offset;
    if (lie == Feed::runs) return c_.vmovdqu(out, ptr[start + kVectorBytes * half_]);
    if (lie == Feed::repeats) return is_long ? c_.vpbroadcastq(out, ptr[start]) : c_.vpbroadcastd(out, ptr[start]);
    c_.vpcmpeqd(kOtherSpare, kOtherSpare, kOtherSpare);
    c_.vpxor(out, out, out);
    is_long ? c_.vpgatherdq(out, ptr[start + xmm12], kOtherSpare)
            : c_.vpgatherdd(out, ptr[start + kSpare], kOtherSpare);
  }

  // The low or the high words of eight lanes of 64 bits.
  void pack(const Ymm& out, const Ymm& first, const Ymm& second, bool takes_high) {
    c_.vshufps(out, first, second, takes_high ? 0b11'01'11'01 : 0b10'00'10'00);
    c_.vpermq(out, out, 0b11'01'10'00);
  }

  void join(const Ymm& out) {
    c_.vpmovzxdq(out, narrow_in(1, kSpare));
    c_.vpsllq(out, out, 32);
    c_.vpmovzxdq(kSpare, narrow_in(0, kSpare));
    c_.vpor(out, out, kSpare);
  }

  void convert(const Formula& it, const Ymm& out) {
    if (it.source_type == Type::f64) {
      c_.vcvtpd2ps(Xmm(out.getIdx()), in_[0][0]);
      c_.vcvtpd2ps(xmm12, in_[0][1]);
      return c_.vinsertf128(out, out, xmm12, 1);
    }
    if (is_long_) return pack(out, in_[0][0], in_[0][1], false);
    if (it.result_type == Type::f32) return c_.vcvtdq2ps(out, in(0));
    const Xmm from = narrow_in(0, kSpare);
    if (it.source_type == Type::f32) return c_.vcvtps2pd(out, from);
    if (it.result_type == Type::f64) return c_.vcvtdq2pd(out, from);
    is_signed(it.source_type) ? c_.vpmovsxdq(out, from) : c_.vpmovzxdq(out, from);
  }

  void select(const Ymm& out) {
    if (is_long_) c_.vpmovsxdq(kSpare, narrow_in(2, kSpare));
    c_.vblendvps(out, in(1), in(0), is_long_ ? kSpare : in(2));
  }

  void compare(const Formula& it, const Ymm& out) {
    compare(it, out, in_[0][0], in_[1][0]);
    if (!is_long_) return;
    compare(it, kSpare, in_[0][1], in_[1][1]);
    pack(out, out, kSpare, false);
  }

  void compare(const Formula& it, const Ymm& out, const Ymm& a, const Ymm& b) {
    // The processor's own numbers, for each set of relations.
    constexpr std::array<uint8_t, 16> kTests{11, 17, 0, 18, 30, 12, 29, 7, 3, 25, 8, 26, 22, 4, 21, 15};
    if (it.has_floats())
      return is_long_ ? c_.vcmppd(out, a, b, kTests[it.detail]) : c_.vcmpps(out, a, b, kTests[it.detail]);
    const auto is_greater = [&](const Ymm& left, const Ymm& right) {
      is_long_ ? c_.vpcmpgtq(out, left, right) : c_.vpcmpgtd(out, left, right);
    };
    if (it.detail == equal || it.detail == (less | greater)) {
      is_long_ ? c_.vpcmpeqq(out, a, b) : c_.vpcmpeqd(out, a, b);
    } else if (is_signed(it.source_type)) {
      is_greater(b, a);
    } else {
      c_.vpxor(kOtherSpare, a, signs());
      c_.vpxor(out, b, signs());
      is_greater(out, kOtherSpare);
    }
    if (it.detail != equal && it.detail != less) c_.vpxor(out, out, ptr[place_of(kConstants.ones)]);
  }

  void add(const Ymm& out, const Ymm& a, const Ymm& b) { is_long_ ? c_.vpaddq(out, a, b) : c_.vpaddd(out, a, b); }
  void subtract(const Ymm& out, const Ymm& a, const Ymm& b) { is_long_ ? c_.vpsubq(out, a, b) : c_.vpsubd(out, a, b); }

  void integer_arithmetic(const Formula& it, const Ymm& out) {
    const bool has_sign = is_signed(it.source_type);
    switch (it.kind) {
      case Formula::add: return add(out, in(0), in(1));
      case Formula::subtract: return subtract(out, in(0), in(1));
      case Formula::multiply: return multiply(it, out);
      case Formula::multiply_add: multiply(it, out); return add(out, out, in(2));
      case Formula::negate: c_.vpxor(out, out, out); return subtract(out, out, in(0));
      case Formula::minimum: return has_sign ? c_.vpminsd(out, in(0), in(1)) : c_.vpminud(out, in(0), in(1));
      case Formula::maximum: return has_sign ? c_.vpmaxsd(out, in(0), in(1)) : c_.vpmaxud(out, in(0), in(1));
      default: return shift(it.kind == Formula::shift_left, has_sign, out);
    }
  }

  // The processor multiplies words of 32 bits only.
  void multiply(const Formula& it, const Ymm& out) {
    if (it.to.lane_bytes == 4) return c_.vpmulld(out, in(0), in(1));
    if (!is_long_) {
      c_.vpmovzxdq(out, narrow_in(0, kSpare));
      c_.vpmovzxdq(kSpare, narrow_in(1, kSpare));
      return is_signed(it.source_type) ? c_.vpmuldq(out, out, kSpare) : c_.vpmuludq(out, out, kSpare);
    }
    c_.vpmuludq(out, in(0), in(1));
    for (const int high : {0, 1}) {
      c_.vpsrlq(kSpare, in(high), 32);
      c_.vpmuludq(kSpare, kSpare, in(1 - high));
      c_.vpsllq(kSpare, kSpare, 32);
      add(out, out, kSpare);
    }
  }

  // As in PTX, a shift by the width or more leaves nothing but the sign.
  void shift(bool is_left, bool has_sign, const Ymm& out) {
    if (!is_long_ && is_left) return c_.vpsllvd(out, in(0), in(1));
    if (!is_long_) return has_sign ? c_.vpsravd(out, in(0), in(1)) : c_.vpsrlvd(out, in(0), in(1));
    c_.vpmovzxdq(kSpare, narrow_in(1, kSpare));
    if (is_left) return c_.vpsllvq(out, in(0), kSpare);
    c_.vpxor(kOtherSpare, kOtherSpare, kOtherSpare);
    if (has_sign) c_.vpcmpgtq(kOtherSpare, kOtherSpare, in(0));
    c_.vpxor(out, in(0), kOtherSpare);
    c_.vpsrlvq(out, out, kSpare);
    c_.vpxor(out, out, kOtherSpare);
  }

  void float_arithmetic(const Formula& it, const Ymm& out) {
    const Ymm a = in(0);
    const Ymm b = in(it.source_count - 1);
    switch (it.kind) {
      case Formula::add: return is_long_ ? c_.vaddpd(out, a, b) : c_.vaddps(out, a, b);
      case Formula::subtract: return is_long_ ? c_.vsubpd(out, a, b) : c_.vsubps(out, a, b);
      case Formula::multiply: return is_long_ ? c_.vmulpd(out, a, b) : c_.vmulps(out, a, b);
      case Formula::divide: return is_long_ ? c_.vdivpd(out, a, b) : c_.vdivps(out, a, b);
      case Formula::multiply_add: return fuse(it.detail, out);
      case Formula::negate: return c_.vxorps(out, a, signs());
      case Formula::absolute: c_.vmovaps(out, signs()); return c_.vandnps(out, out, a);
      default: return extreme(it.kind == Formula::maximum, out);
    }
  }

  void fuse(uint8_t signs, const Ymm& out) {
    c_.vmovaps(out, in(2));
    const Ymm a = in(0);
    const Ymm b = in(1);
    switch (signs) {
      case 0: return is_long_ ? c_.vfmadd231pd(out, a, b) : c_.vfmadd231ps(out, a, b);
      case Formula::negates_product: return is_long_ ? c_.vfnmadd231pd(out, a, b) : c_.vfnmadd231ps(out, a, b);
      case Formula::negates_addend: return is_long_ ? c_.vfmsub231pd(out, a, b) : c_.vfmsub231ps(out, a, b);
      default: return is_long_ ? c_.vfnmsub231pd(out, a, b) : c_.vfnmsub231ps(out, a, b);
    }
  }

  // The processor gives the second if they are equal or either is NaN. The GPU passes over a NaN, and puts -0 below +0.
  void extreme(bool is_max, const Ymm& out) {
    is_max ? c_.vmaxps(out, in(0), in(1)) : c_.vminps(out, in(0), in(1));
    is_max ? c_.vandps(kSpare, in(0), in(1)) : c_.vorps(kSpare, in(0), in(1));
    c_.vcmpeqps(kOtherSpare, in(0), in(1));
    c_.vblendvps(out, out, kSpare, kOtherSpare);
    c_.vcmpunordps(kOtherSpare, in(1), in(1));
    c_.vblendvps(out, out, in(0), kOtherSpare);
  }

  void keep_payload(const Formula& it, const Ymm& out) {
    NanDetour& detour = detours_.emplace_back(out, std::vector{in(0)});
    for (size_t source = it.source_count - 1; source > 0; --source) detour.operands.push_back(in(source));
    c_.vcmpunordpd(kSpare, out, out);
    c_.vtestpd(kSpare, kSpare);
    c_.jnz(detour.there);
    c_.L(detour.back);
  }

  void write(NanDetour& detour) {
    c_.L(detour.there);
    for (const Ymm& operand : detour.operands) {
      c_.vcmpunordpd(kSpare, operand, operand);
      c_.vorpd(kOtherSpare, operand, ptr[place_of(kConstants.quiet_bits)]);
      c_.vblendvpd(detour.result, detour.result, kOtherSpare, kSpare);
    }
    c_.jmp(detour.back);
  }

  Xbyak::CodeGenerator& c_;
  std::span<const Formula> formulas_;
  Circumstances circumstances_;
  VectorRegisters registers_;
  std::deque<NanDetour> detours_;

  // Of the formula in hand.
  std::array<std::array<Ymm, 2>, 3> in_;
  bool is_long_ = false;  // its first source has 64 bits
  int half_ = 0;
};

}  // namespace
}  // namespace warploom::exec::x86

namespace warploom::exec {

struct MachineCode::Memory {
  Memory() { code.setDefaultJmpNEAR(true); }
  Xbyak::CodeGenerator code{x86::kBytesForAKernel};
};

bool MachineCode::suits_this_host() { return uses_wide_vectors(); }

MachineCode::Function MachineCode::compile(std::span<const Formula> formulas, int next_instruction,
                                           Circumstances circumstances) try {
  if (!memory_) memory_ = std::make_shared<Memory>();
  memory_->code.align(x86::kVectorBytes);
  const auto function = memory_->code.getCurr<Function>();
  x86::Writer(memory_->code, formulas, circumstances).write_function(next_instruction);
  return function;
} catch (const Xbyak::Error& error) {
  if (error != Xbyak::ERR_CODE_IS_TOO_BIG && error != Xbyak::ERR_CANT_ALLOC && error != Xbyak::ERR_CANT_PROTECT) throw;
  return nullptr;
}

}  // namespace warploom::exec
#else
bool warploom::exec::MachineCode::suits_this_host() { return false; }
auto warploom::exec::MachineCode::compile(std::span<const Formula>, int, Circumstances) -> Function { return nullptr; }
#endif

namespace warploom::exec {

bool MachineCode::knows(const Formula& formula) {
  const auto is_whole_word = [](ptx::Type type) { return type == ptx::Type::pred || bytes_of(type) >= 4; };
  if (!is_whole_word(formula.result_type) || !is_whole_word(formula.source_type)) return false;
  switch (formula.kind) {
    case Formula::unknown: return false;
    case Formula::convert: return formula.source_type != ptx::Type::u32 || !formula.has_floats();
    case Formula::minimum:
    case Formula::maximum: return formula.to.lane_bytes == 4 && !formula.flushes;
    case Formula::negate:
    case Formula::absolute: return !formula.flushes;
    default: return true;
  }
}

}  // namespace warploom::exec
