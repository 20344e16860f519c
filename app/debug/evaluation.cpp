#include "app/debug/evaluation.h"

#include "app/debug/arithmetic.h"
#include "app/text/suggestion.h"

namespace warploom::debug {
namespace {

constexpr size_t kLongestText = 60;

Value as_value(const Scalar& it) { return {it.type, std::nullopt, {it.bits}}; }

// An array stands for a pointer to its first element.
Scalar scalar_of(const Value& value, const ThreadView& thread) {
  const DataType& type = *value.type;
  if (type.is(DataType::Kind::array) && value.address)
    return {&thread.atlas().types().pointer_to(*type.of), *value.address};
  if (!type.is_scalar()) refuse("watch.not_a_number"_id, {{"type", type.name}});
  const uint64_t bits = value.address ? thread.read(*value.address, type.bytes) : value.held[0];
  if (value.bits == 0) return {&type, bits};
  const uint64_t field = low_bits(bits >> value.shift, value.bits);
  return {&type, is_signed(type.element) ? uint64_t(sign_extend(field, value.bits)) : field};
}

Scalar scalar_of(const Formula& formula, const ThreadView& thread) {
  return scalar_of(evaluate(formula, thread), thread);
}

Value pointed_to(const Scalar& pointer) {
  if (!pointer.type->is(DataType::Kind::pointer)) refuse("watch.not_a_pointer"_id, {{"type", pointer.type->name}});
  return {pointer.type->of, pointer.bits};
}

Value evaluate_unary(const Formula& formula, const ThreadView& thread) {
  const Value operand = evaluate(formula.operands[0], thread);
  if (formula.text == "sizeof") return as_value({&number_type(Element::u64), operand.type->bytes});
  if (formula.text == "*") return pointed_to(scalar_of(operand, thread));
  if (formula.text != "&") return as_value(apply_unary(formula.text, scalar_of(operand, thread)));
  if (!operand.address) throw Absent{"absent.no_address"_id};
  return as_value({&thread.atlas().types().pointer_to(*operand.type), *operand.address});
}

Value evaluate_binary(const Formula& formula, const ThreadView& thread) {
  const Scalar left = scalar_of(formula.operands[0], thread);
  if (formula.text != "&&" && formula.text != "||")
    return as_value(apply_binary(formula.text, left, scalar_of(formula.operands[1], thread)));
  const bool is_settled = left.is_true() == (formula.text == "||");
  return as_value({&boolean_type(), uint64_t(is_settled ? left.is_true() : is_true(formula.operands[1], thread))});
}

// Its type is the one that both arms have in common, as far as the other can be worked out.
Value evaluate_choice(const Formula& formula, const ThreadView& thread) {
  const bool takes_first = is_true(formula.operands[0], thread);
  const Value taken = evaluate(formula.operands[takes_first ? 1 : 2], thread);
  const DataType* other = taken.type;
  try {
    other = evaluate(formula.operands[takes_first ? 2 : 1], thread).type;
  } catch (const Absent&) {
    return taken;
  }
  const bool differ = taken.type->is(DataType::Kind::number) && other->is(DataType::Kind::number) &&
                      taken.type->element != other->element;
  return differ ? as_value(convert(scalar_of(taken, thread), common_type(*taken.type, *other))) : taken;
}

// A thread's own arrays lie side by side, so only their types can show that an index is too large.
Value evaluate_index(const Formula& formula, const ThreadView& thread) {
  const Value array = evaluate(formula.operands[0], thread);
  const Scalar index = scalar_of(formula.operands[1], thread);
  const bool is_own = array.type->is(DataType::Kind::array) && (!array.address || is_local(*array.address));
  if (is_own && uint64_t(index.whole()) >= array.type->count) throw Absent{"absent.out_of_bounds"_id};
  if (is_own) return part_of(array, {"", array.type->of, index.whole() * array.type->of->bytes});
  const Scalar start = scalar_of(array, thread);
  pointed_to(start);
  return pointed_to(apply_binary("+", start, index));
}

Value evaluate_member(const Formula& formula, const ThreadView& thread) {
  Value record = evaluate(formula.operands[0], thread);
  if (record.type->is(DataType::Kind::pointer) || record.type->is(DataType::Kind::array))
    record = pointed_to(scalar_of(record, thread));
  if (const std::optional<Value> member = member_of(record, formula.text)) return thread.through_reference(*member);
  std::vector<std::string> names;
  names.reserve(record.type->members.size());
  for (const DataType::Member& it : record.type->members) names.push_back(it.name);
  refuse(sentences({{"watch.no_member"_id, {{"type", record.type->name}, {"name", formula.text}}},
                    app::did_you_mean(formula.text, names)}));
}

class Describer {
 public:
  Describer(const ThreadView& thread, size_t most_elements) : thread_(thread), left_(most_elements) {}

  Datum describe(const Value& value) try {
    const DataType& type = *value.type;
    // A member that is a reference is shown as where it leads, since that may be the record itself.
    if (type.is(DataType::Kind::reference))
      return pointer(thread_.through_reference(value).address.value_or(0), *type.of);
    if (type.is(DataType::Kind::array) || type.is(DataType::Kind::record)) return describe_parts(value);
    if (!type.is_scalar()) throw Absent{"absent.odd_type"_id};
    left_ -= size_t(left_ > 0);
    const uint64_t bits = scalar_of(value, thread_).bits;
    Datum it = type.is(DataType::Kind::pointer) ? pointer(bits, *type.of) : number_datum(type, bits);
    it.address = address_of(value);
    return it;
  } catch (const Absent& absent) {
    return {.why = absent.why, .address = value.type->is_scalar() ? address_of(value) : 0};
  }

 private:
  static uint64_t address_of(const Value& value) {
    return value.address && !is_local(*value.address) ? *value.address : 0;
  }
  Datum pointer(uint64_t address, const DataType& target) const {
    return {Datum::Kind::pointer, thread_.pointer_text(address, target), address};
  }

  void add_members(const Value& record, std::vector<Datum>& parts) {
    for (const DataType::Member& member : record.type->members) {
      if (member.name.empty()) {
        add_members(part_of(record, member), parts);
      } else {
        parts.emplace_back(describe(part_of(record, member))).name = member.name;
      }
    }
  }

  Datum describe_parts(const Value& value) {
    const DataType& type = *value.type;
    Datum it{.kind = type.is(DataType::Kind::array) ? Datum::Kind::array : Datum::Kind::record, .count = type.count};
    add_members(value, it.parts);
    for (uint64_t i = 0; i < type.count && left_ > 0 && type.of->bytes > 0; ++i)
      it.parts.push_back(describe(part_of(value, {"", type.of, i * type.of->bytes})));
    size_t shown = 0;
    for (; shown < it.parts.size() && it.text.size() < kLongestText; ++shown) {
      const Datum& part = it.parts[shown];
      it.text += fmt::format("{}{}{}{}", shown == 0 ? "" : ", ", part.name, part.name.empty() ? "" : " = ",
                             part.is(Datum::Kind::absent) ? "?" : part.text);
    }
    it.text = "{" + it.text + (shown < std::max<uint64_t>(it.count, it.parts.size()) ? ", …}" : "}");
    return it;
  }

  const ThreadView& thread_;
  size_t left_;
};

}  // namespace

Value evaluate(const Formula& formula, const ThreadView& thread) {
  switch (formula.kind) {
    case Formula::Kind::number: return as_value({formula.type, formula.bits});
    case Formula::Kind::name: return thread.look_up(formula.text);
    case Formula::Kind::unary: return evaluate_unary(formula, thread);
    case Formula::Kind::binary: return evaluate_binary(formula, thread);
    case Formula::Kind::choice: return evaluate_choice(formula, thread);
    case Formula::Kind::index: return evaluate_index(formula, thread);
    case Formula::Kind::member: return evaluate_member(formula, thread);
    case Formula::Kind::cast:
      if (!formula.type->is_scalar()) refuse("watch.not_a_number"_id, {{"type", formula.type->name}});
      return as_value(convert(scalar_of(formula.operands[0], thread), *formula.type));
    case Formula::Kind::call: break;
  }
  std::vector<Scalar> arguments;
  arguments.reserve(formula.operands.size());
  for (const Formula& operand : formula.operands) arguments.push_back(scalar_of(operand, thread));
  return as_value(apply_function(formula.text, arguments));
}

bool is_true(const Formula& formula, const ThreadView& thread) { return scalar_of(formula, thread).is_true(); }

Datum show(const Formula& formula, const ThreadView& thread, size_t most_elements) try {
  return Describer(thread, most_elements).describe(evaluate(formula, thread));
} catch (const Absent& absent) {
  return {.why = absent.why};
}

}  // namespace warploom::debug
