#include "sim/core/kernel_printf.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>
#include <vector>

#include "sim/core/bytes.h"
#include "sim/core/printf.h"

namespace warploom {
namespace {

// What the host's printf finds in place of an argument that it was not given differs from run to run.
constexpr uint64_t kLeftOver = 0xdeadbeef'deadbeef;

// One conversion, as C reads it.
struct Conversion {
  std::string_view text;
  size_t end = 0;           // in the format
  std::string_view layout;  // flags, width and precision
  std::string_view length;
  char letter = ' ';

  bool is_one_of(std::string_view letters) const { return letters.find(letter) != std::string_view::npos; }
  bool is_real() const { return is_one_of("fFeEgGaA"); }
  bool driver_knows() const {
    const bool has_plain_layout =
        layout.find_first_of("$'") == std::string_view::npos && layout.find(".*") == std::string_view::npos;
    const bool has_plain_length = length.empty() || length == "h" || length == "hh" || length == "l" || length == "ll";
    return (is_real() || is_one_of("diouxXcsp")) && has_plain_layout && has_plain_length;
  }
  bool gpu_knows() const { return driver_knows() && length != "hh"; }
  bool works() const { return gpu_knows() && !(is_one_of("cs") && length == "l") && !(is_real() && length == "ll"); }
  bool is_in_c() const { return is_real() || is_one_of("diouxXcspnb"); }
  bool takes_width() const { return layout.find('*') != std::string_view::npos; }
  int bytes() const { return is_real() || is_one_of("sp") || length.starts_with('l') ? 8 : 4; }
};

std::vector<Conversion> conversions_in(std::string_view format) {
  std::vector<Conversion> all;
  for (size_t start = format.find('%'); start != std::string_view::npos; start = format.find('%', all.back().end)) {
    const size_t length = std::min(format.find_first_not_of("-+ #'$*.0123456789", start + 1), format.size());
    const size_t letter = std::min(format.find_first_not_of("hlzjtqL", length), format.size());
    const std::string_view text = format.substr(start, letter + 1 - start);
    all.push_back({text, start + text.size(), format.substr(start + 1, length - start - 1),
                   format.substr(length, letter - length), letter < format.size() ? format[letter] : ' '});
  }
  return all;
}

// The arguments stand in the GPU's buffer eight bytes apart, and the format follows them.
class PrintBuffer {
 public:
  explicit PrintBuffer(std::string_view format) : format_(format) {}

  void add(uint64_t value) { values_.push_back(value); }
  uint64_t take() {
    if (taken_ < values_.size()) return values_[taken_++];
    const std::string_view bytes = format_.substr(std::min(8 * (taken_++ - values_.size()), format_.size()), 8);
    return read_bits(bytes.data(), bytes.size());
  }

 private:
  std::string_view format_;
  std::vector<uint64_t> values_;
  size_t taken_ = 0;
};

// The piece ends with the conversion. Earlier ones in it, which the driver did not know, get at its argument first.
std::string print_piece(std::string_view piece, const Conversion& last, PrintBuffer& buffer,
                        const std::function<std::string(uint64_t)>& text_at) {
  std::vector<uint64_t> integers;
  if (last.takes_width()) integers.push_back(buffer.take());
  const uint64_t value = low_bits(buffer.take(), 8 * last.bytes());
  if (!last.is_real()) integers.push_back(value);
  size_t used = 0;
  bool has_real = last.is_real() && last.works();
  return format_printf(piece,
                       {[&](int /*bytes*/) { return used < integers.size() ? integers[used++] : kLeftOver; },
                        [&] { return std::exchange(has_real, false) ? std::bit_cast<double>(value) : NAN; }, text_at});
}

}  // namespace

KernelPrintf print_as_a_gpu_does(std::string_view format, const std::function<uint64_t(int bytes)>& next,
                                 const std::function<std::string(uint64_t)>& text_at) {
  KernelPrintf result;
  PrintBuffer buffer(format);
  const auto copy_out = [&](int bytes) {
    if (++result.arguments <= kMostPrintfArguments) buffer.add(next(bytes));
  };
  const std::vector<Conversion> conversions = conversions_in(format);
  for (const Conversion& it : conversions) {
    if (result.unsupported.empty() && it.is_in_c() && !it.works()) result.unsupported = it.text;
    if (it.gpu_knows() && it.takes_width()) copy_out(4);
    if (it.gpu_knows()) copy_out(it.bytes());
  }
  size_t printed = 0;
  for (const Conversion& it : conversions) {
    if (!it.driver_knows()) continue;
    result.text += print_piece(format.substr(printed, it.end - printed), it, buffer, text_at);
    printed = it.end;
  }
  // In the rest, only %% means anything.
  for (; printed < format.size(); printed += format.substr(printed, 2) == "%%" ? 2 : 1) result.text += format[printed];
  return result;
}

}  // namespace warploom
