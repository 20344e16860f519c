#include "sim/sass/kinds.h"

#include <array>
#include <initializer_list>

namespace warploom::sass {
namespace {

// NVIDIA publishes the mnemonics but not their numbers. These were read from nvdisasm's listings
// of code for sm_75 to sm_120, and a test holds them against it.
constexpr std::array<Kind, 512> kKinds = [] {
  std::array<Kind, 512> kinds{};
  for (unsigned opcode = 0; opcode < kinds.size(); ++opcode) {
    kinds[opcode] = opcode < 0x80 ? Kind::integer : opcode < 0x100 ? Kind::uniform : Kind::other;
  }
  const auto sort = [&](Kind kind, std::initializer_list<unsigned> opcodes) {
    for (const unsigned opcode : opcodes) kinds[opcode] = kind;
  };
  sort(Kind::move, {0x002, 0x005, 0x01c});                                 // MOV CS2R PLOP3
  sort(Kind::multiply, {0x024, 0x025, 0x026, 0x027});                      // IMAD IMAD.WIDE IDP IMAD.HI
  sort(Kind::fp32, {0x020, 0x021, 0x036});                                 // FMUL FADD VIADD
  sort(Kind::fma32, {0x023});                                              // FFMA
  sort(Kind::fp16, {0x030, 0x031, 0x032, 0x033, 0x034});                   // HADD2 HFMA2 HMUL2 HSET2 HSETP2
  sort(Kind::fp16_on_tensor, {0x035});                                     // HFMA2.MMA
  sort(Kind::fp64, {0x028, 0x029, 0x02a});                                 // DMUL DADD DSETP
  sort(Kind::fma64, {0x02b});                                              // DFMA
  sort(Kind::tensor, {0x037, 0x03c, 0x03d, 0x03f});                        // IMMA HMMA BMMA DMMA
  sort(Kind::special, {0x100, 0x101, 0x102, 0x104, 0x105, 0x106});         // FLO BREV FCHK F2F F2I I2F
  sort(Kind::special, {0x107, 0x108, 0x109, 0x110, 0x111, 0x112, 0x113});  // FRND MUFU POPC, and 64-bit conversions
  sort(Kind::read_special_register, {0x119, 0x1c3});                       // S2R S2UR
  sort(Kind::load_constant, {0x182, 0x1ac});                               // LDC LDCU
  sort(Kind::load_shared, {0x184, 0x03b});                                 // LDS LDSM
  sort(Kind::store_shared, {0x188, 0x044});                                // STS STSM
  sort(Kind::atomic_shared, {0x18c, 0x18d});                               // ATOMS ATOMS.CAS
  sort(Kind::load, {0x180, 0x181, 0x183, 0x1ae});                          // LD LDG LDL LDGSTS
  sort(Kind::store, {0x185, 0x186, 0x187});                                // ST STG STL
  sort(Kind::atomic, {0x18a, 0x18b, 0x18e, 0x1a2, 0x1a3, 0x1a6, 0x1a8, 0x1a9});   // ATOM RED ATOMG
  sort(Kind::texture, {0x160, 0x161, 0x166, 0x167, 0x199, 0x19a, 0x19d, 0x19e});  // TEX TLD SULD SUST
  sort(Kind::shuffle, {0x189, 0x03a, 0x1a1, 0x1c4, 0x11c});                       // SHFL MOVM MATCH REDUX B2R
  sort(Kind::barrier, {0x11d});                                                   // BAR
  sort(Kind::fence, {0x192});                                                     // MEMBAR
  sort(Kind::branch, {0x147});                                                    // BRA
  sort(Kind::indirect_branch, {0x149, 0x158});                                    // BRX BRXU
  sort(Kind::call, {0x143, 0x144});                                               // CALL.ABS CALL.REL
  sort(Kind::leave, {0x150});                                                     // RET
  sort(Kind::exit, {0x14d});                                                      // EXIT
  sort(Kind::converge, {0x141, 0x142, 0x145, 0x146, 0x148});                      // BSYNC BREAK BSSY YIELD WARPSYNC
  return kinds;
}();

}  // namespace

Kind kind_of(const Instruction& instruction) {
  constexpr unsigned kZeroRegister = 0xff;
  const bool multiplies_zero = (instruction.low >> 24 & 0xff) == kZeroRegister;
  // To spare the ALU, ptxas spells many moves as 0 × 0 + x, on the integer or the half-precision multiplier.
  if ((instruction.opcode() == 0x024 || instruction.opcode() == 0x035) && multiplies_zero) return Kind::move;
  // It pads a cp.async with loads whose guard is never true.
  if (kKinds[instruction.opcode()] == Kind::load_shared && (instruction.low >> 12 & 0xf) == 0xf) return Kind::other;
  return kKinds[instruction.opcode()];
}

bool is_conditional(const Instruction& instruction) {
  const bool second_predicate = (instruction.high >> 23 & 0xf) != 7;
  const bool tests_divergence = kind_of(instruction) == Kind::branch && (instruction.low >> 32 & 3) != 0;
  return instruction.is_guarded() || second_predicate || tests_divergence;
}

}  // namespace warploom::sass
