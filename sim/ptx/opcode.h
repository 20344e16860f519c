// PTX's opcodes, and what each means to the rest of the warp and to memory. The simulator does not run them all.
#pragma once

#include <cstdint>
#include <string_view>

namespace warploom::ptx {

// clang-format off
enum class Opcode : uint8_t {
  // Arithmetic
  add, addc, sub, subc, mul, mul24, mad, mad24, madc, fma, div, rem, abs, neg, min, max, sad, dp2a, dp4a, rcp, sqrt,
  rsqrt, sin, cos, lg2, ex2, tanh, copysign, testp,
  // Bits
  bit_and, bit_or, bit_xor, bit_not, cnot, lop3, shl, shr, shf, popc, clz, bfind, fns, brev, bfe, bfi, bmsk, szext,
  prmt,
  // Video
  vadd, vsub, vabsdiff, vmin, vmax, vshl, vshr, vmad, vset, vadd2, vsub2, vavrg2, vabsdiff2, vmin2, vmax2, vset2,
  vadd4, vsub4, vavrg4, vabsdiff4, vmin4, vmax4, vset4,
  // Comparing, choosing and converting
  set, setp, selp, slct, mov, cvt, cvta, isspacep, mapa, getctarank,
  // Memory
  ld, ldu, st, atom, red, multimem, cp, mbarrier, membar, fence, prefetch, prefetchu, createpolicy, applypriority,
  discard, tensormap, alloca, stacksave, stackrestore,
  // Textures and surfaces
  tex, tld4, txq, istypep, suld, sust, sured, suq,
  // Matrices
  wmma, mma, wgmma, tcgen05, ldmatrix, stmatrix, movmatrix,
  // Lanes and threads together
  shfl, vote, match, redux, elect, activemask, bar, barrier,
  // Control
  bra, brx, call, ret, exit, trap, brkpt, nanosleep, pmevent, griddepcontrol, setmaxnreg, clusterlaunchcontrol,
  unknown,
};
// clang-format on

enum class Control : uint8_t {
  none,
  branch,        // bra
  table_branch,  // brx.idx
  call,
  leave,       // ret
  exit,        // exit and trap
  barrier,     // bar.sync and its relatives
  warp_sync,   // waits for the lanes of a member mask: shfl, vote, match, redux, elect, bar.warp.sync
  phase_wait,  // for an mbarrier's phase: test_wait and try_wait
};

struct OpcodeTraits {
  enum class Memory : uint8_t { none, load, store, atomic, matrix };

  Opcode opcode;
  std::string_view name;
  Control control = Control::none;
  Memory memory = Memory::none;
  bool has_result = true;       // in its first operand, unless that is an address
  bool is_strong = false;       // whatever its modifiers say, it may be used to synchronise
  bool polls = false;           // a loop that holds it may be waiting for another thread
  bool is_approximate = false;  // PTX leaves its last bits to the hardware
};

const OpcodeTraits& traits_of(Opcode opcode);
Opcode opcode_named(std::string_view name);

}  // namespace warploom::ptx
