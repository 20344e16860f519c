// Arithmetic on the bytes or halves of words: on one of each word, or on all at once as behind __vabsdiffu4.
// Today's GPUs lack most of these, and ptxas builds them from other instructions. Where that gives something else than
// PTX's manual says, so does this.
#include <algorithm>
#include <functional>

#include "sim/core/bytes.h"
#include "sim/exec/instructions/families.h"

namespace warploom::exec {
namespace {

using ptx::Type;
using Operation = std::function<int64_t(int64_t a, int64_t b)>;

struct Field {
  int bits = 32;
  int shift = 0;
  bool has_sign = false;

  int64_t read(uint64_t word) const {
    return has_sign ? sign_extend(word >> shift, bits) : int64_t(low_bits(word >> shift, bits));
  }
  int64_t clamp(int64_t value) const {
    const int64_t least = has_sign ? -(int64_t{1} << (bits - 1)) : 0;
    return std::clamp(value, least, least + (int64_t{1} << bits) - 1);
  }
  uint32_t merge(int64_t value, uint32_t into) const {
    const uint64_t mask = low_bits(~uint64_t{0}, bits) << shift;
    return (into & ~mask) | (uint64_t(value) << shift & mask);
  }
};

// The parts that an operand names, as in %r1.b3210, lowest first.
std::vector<Field> fields_of(const Decoder& d, const std::string& name, Type type, int word_bits) {
  std::vector<Field> fields;
  const int bits = name.starts_with('b') ? 8 : 16;
  for (size_t i = name.size(); i-- > 1;) {
    const int shift = (name[i] - '0') * bits;
    if (shift < 0 || shift >= word_bits) d.unsupported("unsupported.operand"_id);
    fields.push_back({bits, shift, is_signed(type)});
  }
  return fields;
}

// A comparison names no type for its result, which has that of its first source.
Type type_of(const Decoder& d, size_t position) {
  return d.type(d.instruction().types.size() == 2 && position > 0 ? position - 1 : position);
}

Field field_of(const Decoder& d, size_t position) {
  const std::vector<Field> named = fields_of(d, d.operand(position).name, type_of(d, position), 32);
  return named.empty() ? Field{.has_sign = is_signed(type_of(d, position))} : named.front();
}

// The first operand = function(the other three), each as a whole register.
void on_words(Decoder& d, const std::function<uint32_t(uint32_t a, uint32_t b, uint32_t c)>& function) {
  const auto whole = [&](size_t position) {
    ptx::Operand operand = d.operand(position);
    if (operand.is(ptx::Operand::Kind::reg)) operand = {.kind = operand.kind, .index = operand.index};
    return operand;
  };
  const Slot c = d.operand_count() > 3 ? d.source(whole(3), Type::b32) : d.layout().constant(0, 4);
  d.emit([=, a = d.source(whole(1), Type::b32), b = d.source(whole(2), Type::b32),
          to = d.result(whole(0), Type::b32)](Warp& warp) {
    for (const int lane : LanesOf(warp.active))
      warp.set(to, lane, function(warp.get(a, lane), warp.get(b, lane), warp.get(c, lane)));
  });
}

Operation comparison(Decoder& d) {
  return [test = d.require_one_of({"eq", "ne", "lt", "le", "gt", "ge"})](int64_t a, int64_t b) {
    return std::array{a == b, a != b, b > a, b >= a, a > b, a >= b}[test];
  };
}

Operation shift(Decoder& d, bool left) {
  return [=, clamps = d.require_one_of({"wrap", "clamp"}) == 1](int64_t a, int64_t b) {
    const int64_t by = clamps ? std::min<int64_t>(b, 32) : b % 32;
    return left ? int64_t(uint64_t(a) << by) : a >> by;
  };
}

Operation operation_of(Decoder& d) {
  const std::string_view name = d.instruction().traits().name;
  if (name.starts_with("vadd")) return std::plus();
  if (name.starts_with("vsub")) return std::minus();
  if (name.starts_with("vabsdiff")) return [](int64_t a, int64_t b) { return std::abs(a - b); };
  if (name.starts_with("vavrg")) return [](int64_t a, int64_t b) { return (a + b + int(a + b >= 0)) >> 1; };
  if (name.starts_with("vmin")) return [](int64_t a, int64_t b) { return std::min(a, b); };
  if (name.starts_with("vmax")) return [](int64_t a, int64_t b) { return std::max(a, b); };
  return name.starts_with("vset") ? comparison(d) : shift(d, name == "vshl");
}

bool adds(Opcode opcode) { return opcode == Opcode::vadd || opcode == Opcode::vsub; }
bool shifts(Opcode opcode) { return opcode == Opcode::vshl || opcode == Opcode::vshr; }

int64_t saturated(int64_t value, Opcode opcode, const Field& to) {
  if (shifts(opcode)) return Field{.has_sign = to.has_sign}.clamp(sign_extend(value, 34));
  if (to.bits < 32) return to.clamp(value < 0 ? INT64_MAX : value);
  return to.has_sign ? to.clamp(value) : std::max<int64_t>(value, 0);
}

// The result goes through a second operation with c, or into one part of c.
void on_one_part(Decoder& d) {
  enum Second : int8_t { none = -1, add, min, max };
  const Opcode opcode = d.instruction().opcode;
  const bool saturates = d.take("sat");
  const bool is_cut = adds(opcode) || (saturates && shifts(opcode));
  on_words(d, [=, operation = operation_of(d), second = d.take_one_of({"add", "min", "max"}), to = field_of(d, 0),
               left = field_of(d, 1), right = field_of(d, 2)](uint32_t a, uint32_t b, uint32_t c) {
    int64_t value = operation(left.read(a), right.read(b));
    if (saturates) value = saturated(value, opcode, to);
    if (second == none) return to.merge(value, c);
    if (is_cut) value = int32_t(value);
    const bool is_less = to.has_sign ? value < int32_t(c) : uint64_t(value) < c;
    return uint32_t(second == add ? value + c : is_less == (second == min) ? value : c);
  });
}

// .po adds one more, for averages. Whole words are multiplied and added with a sign, whatever their types.
void multiply_add(Decoder& d) {
  const bool negates_product = d.operand(1).negated != d.operand(2).negated;
  const bool negates_c = d.operand(3).negated;
  const Field left = field_of(d, 1);
  const Field right = field_of(d, 2);
  const Field whole{.has_sign = left.has_sign || right.has_sign || negates_product || negates_c};
  const int one_more = int(d.take("po"));
  const int scale = std::array{0, 7, 15}[1 + d.take_one_of({"shr7", "shr15"})];
  on_words(d, [=, saturates = d.take("sat")](uint32_t a, uint32_t b, uint32_t c) {
    const int64_t product = int64_t{int32_t(left.read(a))} * int32_t(right.read(b));
    const int64_t addend = int32_t(c);
    const int64_t sum = (negates_product ? -product : product) + (negates_c ? -addend : addend) + one_more;
    const int64_t scaled = whole.has_sign ? sum >> scale : int64_t(uint64_t(sum) >> scale);
    return uint32_t(saturates ? whole.clamp(scaled) : scaled);
  });
}

// The sources choose their parts from the two words together. The results that the first operand names are put
// into c, or with .add are summed onto it.
template <int kParts>
void on_all_parts(Decoder& d) {
  const auto fields = [&](size_t position, const char* usual) {
    const std::string& name = d.operand(position).name;
    return fields_of(d, name.empty() ? usual : name, type_of(d, position), position == 0 ? 32 : 64);
  };
  const std::vector<Field> results = fields(0, kParts == 2 ? "h10" : "b3210");
  const std::vector<Field> left = fields(1, kParts == 2 ? "h10" : "b3210");
  const std::vector<Field> right = fields(2, kParts == 2 ? "h32" : "b7654");
  if (left.size() != kParts || right.size() != kParts) d.unsupported("unsupported.operand"_id);
  on_words(d, [=, operation = operation_of(d), sums = d.take("add"), saturates = d.take("sat")](uint32_t a, uint32_t b,
                                                                                                uint32_t c) {
    const uint64_t both = uint64_t{b} << 32 | a;
    for (const Field& to : results) {
      const int part = to.shift * kParts / 32;
      int64_t value = operation(left[part].read(both), right[part].read(both));
      if (saturates) value = to.clamp(value);
      c = sums ? c + value : to.merge(value, c);
    }
    return c;
  });
}

}  // namespace

const Family& video_family() {
  static const Family family = [] {
    using enum Opcode;
    Family all{{vmad, multiply_add}};
    for (const Opcode it : {vadd, vsub, vabsdiff, vmin, vmax, vshl, vshr, vset}) all[it] = on_one_part;
    for (const Opcode it : {vadd2, vsub2, vavrg2, vabsdiff2, vmin2, vmax2, vset2}) all[it] = on_all_parts<2>;
    for (const Opcode it : {vadd4, vsub4, vavrg4, vabsdiff4, vmin4, vmax4, vset4}) all[it] = on_all_parts<4>;
    return all;
  }();
  return family;
}

}  // namespace warploom::exec
