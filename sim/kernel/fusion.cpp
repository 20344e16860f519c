#include "sim/kernel/fusion.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "sim/ptx/operands.h"

namespace warploom {
namespace {

using ptx::Opcode;

// Floating-point machine instructions, counted by what they really do.
struct Arithmetic {
  int sums = 0;
  int products = 0;
  int scaled_products = 0;
  int fused = 0;

  void count(const sass::Instruction& it, int architecture) {
    switch (it.opcode()) {
      case 0x021:                     // FADD
      case 0x029:                     // DADD
      case 0x030: ++sums; break;      // HADD2
      case 0x028:                     // DMUL
      case 0x032: ++products; break;  // HMUL2
      case 0x020:                     // FMUL, whose product is scaled unless a field holds 4
        ++((it.high >> 20 & 7) == 4 ? products : scaled_products);
        break;
      case 0x023:                         // FFMA
      case 0x02b: ++fused; break;         // DFMA
      case 0x031: count_half(it); break;  // HFMA2
      case 0x035:                         // HFMA2 on the tensor cores' pipe; later GPUs give this number to IADD
        if (architecture < 100) count_half(it);
        break;
      default: break;
    }
  }

  // HFMA2 also stands for a move (0 × 0 + c), a sum (a × 1 + c) and a product (a × b - 0).
  void count_half(const sass::Instruction& it) {
    constexpr unsigned kZeroRegister = 0xff;
    const unsigned form = it.low >> 9 & 7;
    const bool c_is_a_register = form == 1 || form == 4 || form == 5 || form == 6;
    const bool b_is_one = form == 4 && (it.low >> 32 == 0x3c003c00 || it.low >> 32 == 0x3f803f80);
    if ((it.low >> 24 & 0xff) == kZeroRegister) return;
    ++(c_is_a_register && (it.high & 0xff) == kZeroRegister ? products : b_is_one ? sums : fused);
  }
};

std::optional<float> single_constant(const ptx::Operand& operand) {
  if (!operand.is(ptx::Operand::Kind::f32) && !operand.is(ptx::Operand::Kind::f64)) return std::nullopt;
  return std::bit_cast<float>(uint32_t(ptx::bits_as(operand, ptx::Type::f32)));
}

// Floating point, with no rounding mode.
bool is_free_to_fuse(const ptx::Instruction& it) {
  return it.types.size() == 1 && it.operands.size() == 3 && it.types[0] >= ptx::Type::f16 &&
         it.types[0] != ptx::Type::u16x2 && it.types[0] != ptx::Type::s16x2 && !it.has("rn") && !it.has("rz") &&
         !it.has("rm") && !it.has("rp");
}

bool is_free_sum(const ptx::Instruction& it) {
  return (it.is(Opcode::add) || it.is(Opcode::sub)) && is_free_to_fuse(it);
}

// The machine negates an operand for nothing, unless that is a pair of bfloat16.
bool passes_value_on(const ptx::Instruction& it) {
  const bool is_free =
      it.is(Opcode::mov) || (it.is(Opcode::neg) && std::ranges::count(it.types, ptx::Type::bf16x2) == 0);
  return is_free && !it.guard && it.operands.size() == 2 && it.operands[0].is(ptx::Operand::Kind::reg) &&
         it.operands[1].is(ptx::Operand::Kind::reg);
}

class FusionFinder {
 public:
  FusionFinder(const ptx::Module& module, const ptx::Flow& flow, const sass::Code& code)
      : module_(module), flow_(flow) {
    for (const sass::Instruction& it : code.instructions) on_line_[it.ptx_line].count(it, code.architecture);
    flow.for_each_instruction([&](int i) {
      const ptx::Instruction& it = at(i);
      it.for_each_written([&](int reg) { writers_[reg].push_back(i); });
      const bool is_fma = it.is(Opcode::fma) || (it.is(Opcode::mad) && !it.types.empty() && !is_integer(it.types[0]));
      if (is_fma) --on_line_[it.ptx_line].fused;
    });
    flow.for_each_instruction([&](int i) {
      if (is_free_sum(at(i)) || passes_value_on(at(i))) return;
      at(i).for_each_read([&](int reg) {
        if (const Fusion source = product_in(reg, i); source.multiply >= 0) is_needed_rounded_[source.multiply] = true;
      });
    });
  }

  std::map<int, Fusion> run() {
    std::map<int, Fusion> fusions;
    flow_.for_each_instruction([&](int i) {
      const bool scales = at(i).is(Opcode::mul) && is_free_to_fuse(at(i));
      const Fusion fusion = is_free_sum(at(i)) ? taken_by_sum(i) : scales ? taken_by_scaling(i) : Fusion{};
      if (fusion.multiply >= 0) fusions[i] = fusion;
    });
    return fusions;
  }

 private:
  const ptx::Instruction& at(int index) const { return module_.instructions[index]; }
  const Arithmetic& became(int index) { return on_line_[at(index).ptx_line]; }

  // The one earlier instruction whose result `reader` can see in the register, or -1 if there may be several.
  int last_writer(int reg, int reader) {
    const std::vector<int>& writers = writers_[reg];
    const auto after = std::ranges::lower_bound(writers, reader);
    if (after == writers.begin()) return -1;
    return writers.size() == 1 || flow_.segment_of[after[-1]] == flow_.segment_of[reader] ? after[-1] : -1;
  }

  Fusion product_in(int reg, int reader) {
    constexpr int kLongestRoad = 16;
    bool negates = false;
    int writer = last_writer(reg, reader);
    for (int step = 0; step < kLongestRoad && writer >= 0 && passes_value_on(at(writer)); ++step) {
      negates ^= at(writer).is(Opcode::neg);
      writer = last_writer(at(writer).operands[1].index, writer);
    }
    if (writer < 0) return {};
    const ptx::Instruction& it = at(writer);
    const bool multiplies = it.is(Opcode::mul) || reciprocal_in_place_of(it);
    return multiplies && is_free_to_fuse(it) && !it.has("sat") ? Fusion{.multiply = writer, .negates = negates}
                                                               : Fusion{};
  }

  Fusion product_at(int reader, int operand) {
    const ptx::Instruction& it = at(reader);
    if (!it.operands[operand].is(ptx::Operand::Kind::reg)) return {};
    Fusion fusion = product_in(it.operands[operand].index, reader);
    fusion.operand = operand;
    if (fusion.multiply < 0) return {};
    const ptx::Instruction& multiply = at(fusion.multiply);
    const bool runs_for_the_same_lanes = !multiply.guard || (it.guard && it.guard->index == multiply.guard->index &&
                                                             it.guard->negated == multiply.guard->negated);
    return multiply.types == it.types && runs_for_the_same_lanes ? fusion : Fusion{};
  }

  // Of two products, ptxas takes in the one that leaves no multiplication behind, and otherwise the first.
  Fusion taken_by_sum(int sum) {
    const auto traces_left = [&](const Fusion& it) {
      return it.multiply < 0 ? 4 : 2 * int(became(it.multiply).products > 0) + int(is_needed_rounded_[it.multiply]);
    };
    const Fusion best = std::ranges::min({product_at(sum, 1), product_at(sum, 2)}, {}, traces_left);
    // Two sums of halves may become one instruction on a pair, which only one of their lines is credited with.
    const bool both_vanished = became(sum).sums == 0 && traces_left(best) == 0 && is_half(at(sum).types[0]);
    return became(sum).fused > 0 || both_vanished ? best : Fusion{};
  }

  Fusion taken_by_scaling(int multiply) {
    const std::optional<float> scale = single_constant(at(multiply).operands[2]);
    int power = 0;
    const bool is_power_of_two = scale && std::abs(std::frexp(*scale, &power)) == 0.5F;
    return is_power_of_two && became(multiply).scaled_products > 0 ? product_at(multiply, 1) : Fusion{};
  }

  const ptx::Module& module_;
  const ptx::Flow& flow_;
  std::map<int64_t, Arithmetic> on_line_;  // less the fused ones that the PTX itself asks for
  std::map<int, std::vector<int>> writers_;
  std::map<int, bool> is_needed_rounded_;  // by multiplication: something but a sum reads it
};

}  // namespace

std::map<int, Fusion> find_fusions(const ptx::Module& module, const ptx::Flow& flow, const sass::Code& code) {
  return FusionFinder(module, flow, code).run();
}

std::optional<float> reciprocal_in_place_of(const ptx::Instruction& division) {
  const bool is_fast = division.is(Opcode::div) && (division.has("approx") || division.has("full"));
  const std::optional<float> divisor =
      is_fast && division.operands.size() == 3 ? single_constant(division.operands[2]) : std::nullopt;
  return divisor && std::isnormal(*divisor) && std::isnormal(1 / *divisor) ? std::optional(1 / *divisor) : std::nullopt;
}

}  // namespace warploom
