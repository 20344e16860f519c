#include "sim/exec/decoder.h"

#include <algorithm>
#include <numeric>

#include "sim/exec/context.h"
#include "sim/exec/instructions/families.h"
#include "sim/exec/lanewise.h"
#include "sim/ptx/operands.h"

namespace warploom::exec {

using ptx::Type;

void copy(Decoder& decoder, Slot to, Slot from) {
  if (to.lane_bytes == 0) {
    decoder.emit([=](Warp& warp) { warp.write_mask(to, warp.mask(from)); });
    decoder.works_on(Type::pred, Type::pred, to, {from});
  } else if (to.lane_bytes == 4) {
    compute(decoder, to, [](uint32_t a) { return a; }, from);
  } else {
    compute(decoder, to, [](uint64_t a) { return a; }, from);
  }
  decoder.means(Formula::copy);
}

void Decoder::decode(int instruction_index, SegmentCode& segment) {
  index_ = instruction_index;
  segment_ = &segment;
  ops_ = &segment.body;
  modifiers_.assign(instruction().modifiers.begin(), instruction().modifiers.end());
  guard_ = {};
  program_.guards[index_] = guard_;
  // Code that never runs may hold anything, so an instruction is refused only when a lane reaches it.
  const size_t earlier_ops = segment.body.size();
  try {
    if (instruction().guard) guard_ = guard_of(instruction());
    segment.guard = guard_;

    const Family& family = family_for(instruction());
    const auto entry = family.find(instruction().opcode);
    if (entry == family.end()) unsupported();
    entry->second(*this);
    if (!modifiers_.empty()) unsupported({"unsupported.modifier"_id, {{"modifier", modifiers_.front()}}});

  } catch (const InputError& error) {
    segment.body.resize(earlier_ops);
    std::erase_if(segment.formulas, [&](const Formula& it) { return size_t(it.op) >= earlier_ops; });
    segment.on_release.clear();
    ops_ = &segment.body;
    guard_ = program_.guards[index_];
    program_.shown[index_].clear();
    widenings_.clear();
    emit([error](Warp& /*warp*/) { throw InputError(error); });
  }
  for (const Widening& it : std::exchange(widenings_, {})) {
    it.is_signed ? compute(
                       *this, it.to, [](int32_t a) { return int64_t{a}; }, it.from)
                 : compute(*this, it.to, [](uint32_t a) { return uint64_t{a}; }, it.from);
    means(Formula::convert);
  }
  layout_.end_instruction(index_);
}

// An instruction may overwrite its own guard before its last operation has run.
Guard Decoder::guard_of(const ptx::Instruction& guarded) {
  const ptx::Operand& predicate = *guarded.guard;
  Slot slot = of_register(predicate, Type::pred);
  const LaneMask flip = predicate.negated ? kAllLanes : 0;
  program_.guards[index_] = {slot, flip, false};
  bool overwritten = false;
  guarded.for_each_written([&](int reg) { overwritten |= reg == predicate.index; });
  if (overwritten) {
    const Slot kept = layout_.temporary(0);
    copy(*this, kept, std::exchange(slot, kept));
  }
  return {slot, flip, false};
}

void Decoder::add(void (*run)(Warp&, const void*), std::shared_ptr<const void> closure) {
  ops_->push_back({run, closure.get(), guard_, index_});
  program_.closures.push_back(std::move(closure));
}

Formula& Decoder::works_on(Type result_type, Type source_type, Slot to, std::initializer_list<Slot> from) {
  if (ops_ != &segment_->body || from.size() > unused_.from.size()) return unused_;
  Formula& formula = segment_->formulas.emplace_back(int(ops_->size()) - 1, std::max(index_, layout_.last_use_of(to)),
                                                     result_type, source_type, to);
  std::ranges::copy(from, formula.from.begin());
  formula.source_count = uint8_t(from.size());
  formula.flushes = source_type == Type::f32 && instruction().has("ftz");
  return formula;
}

void Decoder::means(Formula::Kind kind, unsigned detail) {
  std::vector<Formula>& formulas = segment_->formulas;
  if (ops_ != &segment_->body || formulas.empty() || formulas.back().op + 1 != std::ssize(*ops_)) return;
  formulas.back().kind = kind;
  formulas.back().detail = uint8_t(detail);
}

void Decoder::wait_for_others() {
  ops_ = &segment_->on_release;
  guard_ = {};
}

void Decoder::unsupported(const Message& why) const {
  const ptx::Module& module = *kernel_.module;
  module.refuse_at(index_,
                   {why.empty() ? "unsupported.instruction"_id : "unsupported.because"_id,
                    {{"spelling", module.spelling(index_)}, {"why", why}, {"ptx_line", instruction().ptx_line}}});
}

bool Decoder::take(std::string_view modifier) {
  const auto found = std::ranges::find(modifiers_, modifier);
  if (found == modifiers_.end()) return false;
  modifiers_.erase(found);
  return true;
}

int Decoder::take_one_of(std::initializer_list<std::string_view> choices) {
  const auto found = std::ranges::find_first_of(modifiers_, choices);
  if (found == modifiers_.end()) return -1;
  const int choice = int(std::ranges::find(choices, *found) - choices.begin());
  modifiers_.erase(found);
  return choice;
}

int Decoder::require_one_of(std::initializer_list<std::string_view> choices) {
  const int choice = take_one_of(choices);
  if (choice < 0) unsupported();
  return choice;
}

void Decoder::ignore(std::initializer_list<std::string_view> modifiers) {
  for (const std::string_view modifier : modifiers) take(modifier);
}

void Decoder::ignore_starting(std::string_view prefix) {
  std::erase_if(modifiers_, [&](std::string_view modifier) { return modifier.starts_with(prefix); });
}

std::optional<Rounding> Decoder::take_rounding() {
  const int choice = take_one_of({"rn", "rz", "rm", "rp", "rna"});
  return choice < 0 ? std::nullopt : std::optional(Rounding(choice));
}

Type Decoder::type(size_t position) const {
  if (position >= instruction().types.size()) unsupported("unsupported.type"_id);
  return instruction().types[position];
}

const ptx::Operand& Decoder::operand(size_t position) const {
  if (position >= operand_count()) unsupported("unsupported.operand_count"_id);
  return instruction().operands[position];
}

std::span<const ptx::Operand> Decoder::items(size_t position) const {
  const ptx::Operand& whole = operand(position);
  if (whole.is(ptx::Operand::Kind::list) && whole.items.empty()) unsupported("unsupported.empty_list"_id);
  return whole.is(ptx::Operand::Kind::list) ? std::span(whole.items) : std::span(&whole, 1);
}

Slot Decoder::of_register(const ptx::Operand& operand, Type type) {
  if (!operand.is(ptx::Operand::Kind::reg) || !operand.name.empty()) unsupported("unsupported.operand"_id);
  const Slot slot = layout_.of_register(operand.index);
  if ((slot.lane_bytes == 0) != (type == Type::pred) || slot.lane_bytes < lane_bytes_of(type)) {
    unsupported({"unsupported.register"_id, {{"name", kernel_.module->registers[operand.index].name}}});
  }
  return slot;
}

Slot Decoder::resized(Slot slot, int lane_bytes) {
  if (slot.lane_bytes == lane_bytes) return slot;
  if (slot.lane_bytes == 0 || lane_bytes == 0) unsupported("unsupported.operand"_id);
  const Slot other = layout_.temporary(lane_bytes);
  if (lane_bytes == 4) {
    compute(*this, other, [](uint64_t a) { return uint32_t(a); }, slot);
  } else {
    compute(*this, other, [](uint32_t a) { return uint64_t{a}; }, slot);
  }
  means(Formula::convert);
  return other;
}

Slot Decoder::address_of(const ptx::Operand& variable, int lane_bytes) {
  if (layout_.is_on_the_device(variable.index)) return layout_.relocated(variable.index, variable.value, lane_bytes);
  const uint64_t address = layout_.address_of(variable.index) + variable.value;
  const bool in_frame = layout_.is_in_frame(variable.index);
  if (!in_frame && !layout_.is_kernel_parameter(variable.index)) return layout_.constant(address, lane_bytes);
  const Slot slot = layout_.temporary(8);
  emit_vectorised([=](Warp& warp) {
    const uint64_t base = in_frame ? Program::kLocalBase + warp.frame : warp.context->state.parameters_address;
    warp.lanes<uint64_t>(slot).fill(base + address);
  });
  return resized(slot, lane_bytes);
}

Slot Decoder::source(const ptx::Operand& operand, Type type) {
  const int lane_bytes = lane_bytes_of(type);
  switch (operand.kind) {
    case ptx::Operand::Kind::integer:
    case ptx::Operand::Kind::f32:
    case ptx::Operand::Kind::f64: return layout_.constant(ptx::bits_as(operand, type), lane_bytes);
    case ptx::Operand::Kind::variable: return address_of(operand, lane_bytes);
    case ptx::Operand::Kind::function: return layout_.constant(function_address(operand.index), lane_bytes);
    case ptx::Operand::Kind::special: return resized(special_register(*this, operand.name), lane_bytes);
    default: break;
  }
  const Slot slot = resized(of_register(operand, type), lane_bytes);
  if (!operand.negated) return slot;
  if (type != Type::pred) unsupported("unsupported.operand"_id);
  const Slot opposite = layout_.temporary(0);
  emit([=](Warp& warp) { warp.mask(opposite) = ~warp.mask(slot); });
  return opposite;
}

Slot Decoder::result(const ptx::Operand& operand, Type type) {
  if (operand.is(ptx::Operand::Kind::sink)) return layout_.temporary(lane_bytes_of(type));
  const Slot slot = of_register(operand, type);
  if (program_.shown[index_].empty()) program_.shown[index_] = {slot};
  if (slot.lane_bytes == lane_bytes_of(type)) return slot;
  return widenings_.emplace_back(layout_.temporary(4), slot, is_signed(type)).from;
}

void Decoder::assign(const ptx::Operand& operand, Type type, Slot from) {
  if (operand.is(ptx::Operand::Kind::reg) && !instruction().guard) layout_.try_to_share(operand.index, from);
  if (const Slot to = result(operand, type); to != from) copy(*this, to, from);
}

std::vector<Slot> Decoder::sources(size_t position, Type type) {
  std::vector<Slot> slots;
  for (const ptx::Operand& item : items(position)) slots.push_back(source(item, type));
  return slots;
}

std::vector<Slot> Decoder::results(size_t position, Type type) {
  std::vector<Slot> slots;
  for (const ptx::Operand& item : items(position)) slots.push_back(result(item, type));
  return slots;
}

Slot Decoder::lane_numbers() {
  Lanes<uint32_t> numbers;
  std::iota(numbers.begin(), numbers.end(), 0);
  if (!lane_numbers_) lane_numbers_ = layout_.constant(numbers);
  return *lane_numbers_;
}

Slot Decoder::carry_flag() {
  if (!carry_flag_) carry_flag_ = layout_.lasting(0);
  return *carry_flag_;
}

Slot Decoder::stack_taken() {
  if (!stack_taken_) {
    stack_taken_ = layout_.lasting(4);
    // A return gives back all that the function took.
    for (const int function : kernel_.flow.functions) program_.functions[function].saved.push_back(*stack_taken_);
    program_.local_bytes = round_up(program_.local_bytes, kLargestAllocaAlignment) + kAllocaBytes;
  }
  return *stack_taken_;
}

const std::array<Slot, 2>* Decoder::kept_factors(int multiply) {
  if (factors_.empty()) {
    for (const Lowered& lowered : kernel_.lowering.instructions) factors_.try_emplace(lowered.fusion.multiply);
  }
  const auto entry = factors_.find(multiply);
  if (multiply < 0 || entry == factors_.end()) return nullptr;
  const int lane_bytes = lane_bytes_of(type());
  if (!entry->second) entry->second = {layout_.lasting(lane_bytes), layout_.lasting(lane_bytes)};
  if (entry->second->front().lane_bytes != lane_bytes) unsupported("unsupported.product"_id);
  return &*entry->second;
}

}  // namespace warploom::exec
