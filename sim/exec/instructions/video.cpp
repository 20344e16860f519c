// Arithmetic on the bytes or halves of a word, as behind __vabsdiffu4 and its relatives.
#include <algorithm>

#include "sim/core/bytes.h"
#include "sim/exec/instructions/families.h"
#include "sim/exec/lanewise.h"

namespace warploom::exec {
namespace {

// With `.add` the parts are summed onto the third operand, and otherwise packed.
template <int kParts, int (*kOperation)(int, int)>
void in_parts(Decoder& d) {
  constexpr int kBits = 32 / kParts;
  const bool sums = d.take("add");
  const bool saturates = d.take("sat");
  const int least = is_signed(d.type(0)) ? -(1 << (kBits - 1)) : 0;
  const auto part_of = [](uint32_t word, int shift, bool has_sign) {
    return int(has_sign ? sign_extend(word >> shift, kBits) : low_bits(word >> shift, kBits));
  };
  each_lane(
      d, [=, a_has_sign = is_signed(d.type(1)), b_has_sign = is_signed(d.type(2))](uint32_t a, uint32_t b, uint32_t c) {
        uint32_t result = sums ? c : 0;
        for (int shift = 0; shift < 32; shift += kBits) {
          int value = kOperation(part_of(a, shift, a_has_sign), part_of(b, shift, b_has_sign));
          if (saturates) value = std::clamp(value, least, least + (1 << kBits) - 1);
          result += sums ? value : low_bits(value, kBits) << shift;
        }
        return result;
      });
}

int sum(int a, int b) { return a + b; }
int difference(int a, int b) { return a - b; }
int distance(int a, int b) { return std::abs(a - b); }
int average(int a, int b) { return (a + b + (a + b >= 0)) >> 1; }
int lesser(int a, int b) { return std::min(a, b); }
int greater(int a, int b) { return std::max(a, b); }

}  // namespace

const Family& video_family() {
  static const Family family{{Opcode::vadd2, in_parts<2, sum>},          {Opcode::vadd4, in_parts<4, sum>},
                             {Opcode::vsub2, in_parts<2, difference>},   {Opcode::vsub4, in_parts<4, difference>},
                             {Opcode::vabsdiff2, in_parts<2, distance>}, {Opcode::vabsdiff4, in_parts<4, distance>},
                             {Opcode::vavrg2, in_parts<2, average>},     {Opcode::vavrg4, in_parts<4, average>},
                             {Opcode::vmin2, in_parts<2, lesser>},       {Opcode::vmin4, in_parts<4, lesser>},
                             {Opcode::vmax2, in_parts<2, greater>},      {Opcode::vmax4, in_parts<4, greater>}};
  return family;
}

}  // namespace warploom::exec
