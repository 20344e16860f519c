// What an instruction family uses to turn one PTX instruction into operations. A family takes the
// modifiers that it understands; any that is left over gets the instruction refused, if a lane reaches it.
#pragma once

#include <initializer_list>
#include <map>
#include <string_view>

#include "sim/core/small_float.h"
#include "sim/exec/layout.h"
#include "sim/exec/warp.h"

namespace warploom::exec {

class Decoder;
using ptx::Opcode;
using Family = std::map<Opcode, void (*)(Decoder&)>;

class Decoder {
 public:
  Decoder(const Kernel& kernel, Layout& layout, Program& program)
      : kernel_(kernel), layout_(layout), program_(program) {}

  void decode(int instruction, SegmentCode& segment);

  const Kernel& kernel() const { return kernel_; }
  const ptx::Instruction& instruction() const { return kernel_.instruction(index_); }
  int index() const { return index_; }
  Layout& layout() { return layout_; }
  Program& program() { return program_; }
  SegmentCode& segment() { return *segment_; }

  [[noreturn]] void unsupported(const Message& why = {}) const;

  bool take(std::string_view modifier);
  // The position in `choices` of the one that is present, or -1.
  int take_one_of(std::initializer_list<std::string_view> choices);
  int require_one_of(std::initializer_list<std::string_view> choices);
  void ignore(std::initializer_list<std::string_view> modifiers);
  void ignore_starting(std::string_view prefix);
  std::optional<Rounding> take_rounding();

  ptx::Type type(size_t position = 0) const;
  size_t operand_count() const { return instruction().operands.size(); }
  const ptx::Operand& operand(size_t position) const;
  // The items of a list, or the operand alone.
  std::span<const ptx::Operand> items(size_t position) const;

  // Slots for reading and writing an operand as `type`. A register may be wider than the type.
  Slot source(const ptx::Operand& operand, ptx::Type type);
  Slot source(size_t position, ptx::Type type) { return source(operand(position), type); }
  Slot result(const ptx::Operand& operand, ptx::Type type);
  Slot result(size_t position, ptx::Type type) { return result(operand(position), type); }
  std::vector<Slot> sources(size_t position, ptx::Type type);
  std::vector<Slot> results(size_t position, ptx::Type type);
  // operand = from, which is no work at all if the two can share a slot.
  void assign(const ptx::Operand& operand, ptx::Type type, Slot from);
  Slot lane_numbers();
  Slot carry_flag();
  // The bytes that alloca has taken, counted back from the end of each lane's local memory.
  Slot stack_taken();
  static constexpr uint32_t kAllocaBytes = 64 << 10;
  static constexpr uint32_t kLargestAllocaAlignment = 1024;
  // Where a mul keeps its factors for an add that was fused with it; null if there is none.
  const std::array<Slot, 2>* kept_factors(int multiply);

  // Adds an operation, a function of the Warp, which runs if any lane passes the instruction's guard.
  template <typename Operation>
  void emit(Operation operation) {
    add(&call<Operation>, std::make_shared<const Operation>(std::move(operation)));
  }
  // The same, compiled a second time with vector instructions for hosts that have them.
  template <typename Operation>
  void emit_vectorised(Operation operation) {
    add(Vectorised<&call<Operation>>::best(), std::make_shared<const Operation>(std::move(operation)));
  }
  // These two say what the last operation does, so that it can be compiled. means() does nothing without the first.
  Formula& works_on(ptx::Type result_type, ptx::Type source_type, Slot to, std::initializer_list<Slot> from);
  void means(Formula::Kind kind, unsigned detail = 0);
  // Later operations run only once the lanes that this instruction waits for have come.
  void wait_for_others();

 private:
  template <typename Operation>
  static void call(Warp& warp, const void* closure) {
    (*static_cast<const Operation*>(closure))(warp);
  }

  struct Widening {
    Slot from;
    Slot to;
    bool is_signed;
  };

  void add(void (*run)(Warp&, const void*), std::shared_ptr<const void> closure);
  Guard guard_of(const ptx::Instruction& instruction);
  Slot of_register(const ptx::Operand& operand, ptx::Type type);
  Slot address_of(const ptx::Operand& variable, int lane_bytes);
  Slot resized(Slot slot, int lane_bytes);

  const Kernel& kernel_;
  Layout& layout_;
  Program& program_;
  int index_ = 0;
  SegmentCode* segment_ = nullptr;
  std::vector<Op>* ops_ = nullptr;
  Guard guard_;
  std::vector<std::string_view> modifiers_;
  std::vector<Widening> widenings_;
  Formula unused_;
  std::optional<Slot> lane_numbers_;
  std::optional<Slot> carry_flag_;
  std::optional<Slot> stack_taken_;
  std::map<int, std::optional<std::array<Slot, 2>>> factors_;
};

}  // namespace warploom::exec
