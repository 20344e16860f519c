#include "sim/device/texture_unit.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "sim/core/bytes.h"
#include "sim/core/small_float.h"

namespace warploom {
namespace {

using Edge = Sampling::Edge;
using Weights = std::array<int, 8>;  // in 256ths, by corner: bit 0 is across, bit 1 down and bit 2 deep
using Corners = std::array<double, 8>;

bool is_signed_integer(Element element) {
  return element == Element::i8 || element == Element::i16 || element == Element::i32;
}
double largest_of(Element element) {
  return double(low_bits(~uint64_t{0}, 8 * bytes_of(element) - int(is_signed_integer(element))));
}
FloatFormat texel_format(Element element) {
  return element == Element::f16 ? kF16 : element == Element::bf16 ? kBf16 : kF32;
}

double value_of(uint32_t bits, Element element) {
  return load_element(element, reinterpret_cast<const std::byte*>(&bits));
}

// As the bits of a float. A NaN keeps its own.
uint32_t widened(uint32_t bits, const FloatFormat& format) {
  const double value = format.decode(bits);
  if (!std::isnan(value)) return std::bit_cast<uint32_t>(float(value));
  return kF32.encode(std::copysign(HUGE_VAL, value)) | low_bits(bits, format.fraction_bits)
                                                           << (kF32.fraction_bits - format.fraction_bits);
}

int64_t texel_at(int64_t index, int64_t size, Edge edge) {
  if (edge == Edge::border) return index;
  if (edge == Edge::clamp) return std::clamp<int64_t>(index, 0, size - 1);
  const int64_t period = edge == Edge::wrap ? size : 2 * size;
  const int64_t phase = (index % period + period) % period;
  return phase < size ? phase : period - 1 - phase;
}

// The faces are +x, -x, +y, -y, +z and -z, and the direction's longest part chooses one.
TexturePlace on_a_face(const TexturePlace& place) {
  const auto [x, y, z] = place.point;
  const int axis = std::abs(z) >= std::max(std::abs(x), std::abs(y)) ? 2 : std::abs(y) >= std::abs(x) ? 1 : 0;
  const int face = 2 * axis + int(place.point[axis] < 0);
  const std::array<std::array<float, 2>, 6> parts{{{-z, -y}, {z, -y}, {x, z}, {x, -z}, {x, -y}, {-x, -y}}};
  const float reciprocal = 1 / std::abs(place.point[axis]);
  const auto share = [&](float part) { return float(std::floor((double{part * reciprocal} + 1) * 0x1p22) * 0x1p-23); };
  return {.point = {share(parts[face][0]), share(parts[face][1])}, .layer = uint32_t(face)};
}

// The corners' weights also have eight bits, and add up to exactly one.
Weights weights_of(int across, int down, int deep) {
  const auto times = [](int a, int b) { return (a * b + 128) >> 8; };
  Weights weights{};
  for (const int slice : {0, 4}) {
    const int whole = slice == 0 ? 256 - deep : deep;
    const int right = times(whole, across);
    weights[slice + 3] = times(right, down);
    weights[slice + 1] = right - weights[slice + 3];
    weights[slice] = times(whole - right, 256 - down);
    weights[slice + 2] = whole - right - weights[slice];
  }
  return weights;
}

// The blend is a 16-bit fraction, whatever the texels' size.
double blend_fractions(const Corners& texels, const Weights& weights, Element element) {
  int64_t sum = 0;
  for (size_t i = 0; i < texels.size(); ++i) sum += weights[i] * int64_t(texels[i]);
  if (element == Element::u8) sum *= 257;
  const int64_t rounded = element == Element::i8 ? sum + ((sum + (sum >> 12 << 4) + 64) >> 7) : (sum + 128) >> 8;
  return std::max(double(rounded) / (is_signed_integer(element) ? INT16_MAX : UINT16_MAX), -1.0);
}

// Single precision has no subnormal numbers here.
double flushed_texel(double value, const FloatFormat& format) {
  return format == kF32 && std::abs(value) < 0x1p-126 ? value * 0 : value;
}

struct SliceSum {
  double value = -0.0;
  int top = 0;  // the exponent of the largest texel that has weight
};

// A slice's texels are lined up on the largest, and cut four bits below its last one.
SliceSum blend_slice(const double* texels, const int* weights, const FloatFormat& format) {
  SliceSum sum{.top = 1 - format.bias()};
  for (int i = 0; i < 4; ++i) {
    if (weights[i] != 0 && texels[i] != 0) sum.top = std::max(sum.top, std::ilogb(texels[i]));
  }
  const double step = std::ldexp(1.0, sum.top - format.fraction_bits - 4);
  for (int i = 0; i < 4; ++i) {
    if (weights[i] != 0) sum.value += weights[i] * std::trunc(flushed_texel(texels[i], format) / step) * step / 256;
  }
  return sum;
}

// The adder of a volume's two slices shifts by four bits at a time, and what it shifts out is lost.
double add_slices(const SliceSum& near, const SliceSum& far, const FloatFormat& format) {
  const int top = ((std::max(near.top, far.top) + format.bias()) & ~3) - format.bias();
  const double step = std::ldexp(1.0, top - format.fraction_bits - 4 - 8);
  return (std::floor(near.value / step) + std::floor(far.value / step)) * step;
}

// The blend has the texels' format. An infinity or a NaN counts even if its weight was rounded to nothing.
uint32_t blend_floats(const Corners& texels, const Weights& weights, const FloatFormat& format) {
  double blend = std::accumulate(texels.begin(), texels.end(), 0.0);
  if (std::isfinite(blend))
    blend = add_slices(blend_slice(texels.data(), weights.data(), format), blend_slice(&texels[4], &weights[4], format),
                       format);
  return widened(format.encode(flushed_texel(blend, format), Rounding::nearest_away), format);
}

}  // namespace

// The two texels on either side of a coordinate.
struct TextureUnit::Span {
  std::array<int64_t, 2> texels{};
  int weight = 0;  // of the second, in 256ths
};

TextureUnit::Span TextureUnit::span_along(int axis, float coordinate, int offset, bool blends,
                                          bool is_normalized) const {
  const int64_t size = std::array{texture_.width, texture_.height, texture_.depth}[axis];
  Edge edge = texture_.sampling.edges ? (*texture_.sampling.edges)[axis] : texture_.sampling.edge;
  // Wrapping and mirroring need normalised coordinates; without them the hardware clamps.
  if (edge != Edge::border && !is_normalized) edge = Edge::clamp;

  // A float of this size is even, as all larger ones are, so it wraps and mirrors as they do.
  constexpr double kFar = 0x1p30;
  double at = std::abs(coordinate) >= 0x1p-126 ? std::clamp<double>(coordinate, -kFar, kFar) : 0;
  if (is_normalized) at = std::floor(at * 0x1p21) * 0x1p-21 * double(size);
  int64_t fixed = int64_t(blends ? std::floor((at - 0.5) * 256 + 0.5) : std::floor(at) * 256) + 256 * offset;
  if (edge == Edge::clamp && (fixed < 0 || fixed >> 8 >= size - 1)) fixed &= ~255;
  return {{texel_at(fixed >> 8, size, edge), texel_at((fixed >> 8) + 1, size, edge)}, int(fixed & 255)};
}

// A line is sampled as a plane at y = 0, unless it is a layer. With a border above it, that has half the weight.
std::array<TextureUnit::Span, 3> TextureUnit::spans_of(const TexturePlace& place, bool blends) const {
  const bool is_cube = place.geometry == TexturePlace::Geometry::cube;
  const TexturePlace flat = is_cube ? on_a_face(place) : place;
  const auto along = [&](int axis) {
    return span_along(axis, flat.point[axis], place.offset[axis], blends, is_cube || texture_.sampling.normalized);
  };
  if (place.geometry == TexturePlace::Geometry::volume) return {along(0), along(1), along(2)};
  const int64_t slices = is_cube ? 6 : 1;
  const int64_t layer = std::min<int64_t>(place.layer.value_or(0), std::max<int64_t>(texture_.depth / slices, 1) - 1);
  const int64_t slice = layer * slices + (is_cube ? flat.layer.value_or(0) : 0);
  const bool has_rows = place.geometry != TexturePlace::Geometry::line || !place.layer;
  return {along(0), has_rows ? along(1) : Span{}, Span{{slice, slice}}};
}

bool TextureUnit::holds(const std::array<int64_t, 3>& index) const {
  const auto [x, y, z] = index;
  return x >= 0 && x < texture_.width && y >= 0 && y < texture_.height && z >= 0 && z < texture_.depth;
}

// A channel's raw bits. The border's colour is kept in the texels' format too.
uint32_t TextureUnit::stored(const std::array<int64_t, 3>& index, int channel) const {
  const Element element = texture_.element;
  const int bytes = bytes_of(element);
  if (holds(index))
    return read_bits(
        data_ + texture_.offset_of_row(index[1], index[2]) + (index[0] * texture_.channels + channel) * bytes, bytes);
  const uint32_t border = texture_.sampling.border[channel];
  const auto colour = std::bit_cast<float>(border);
  if (!gives_floats() || element == Element::f32) return border;
  if (is_float(element)) return texel_format(element).encode(colour, Rounding::zero);
  const float fraction = std::isnan(colour) ? 0 : std::clamp(colour, is_signed_integer(element) ? -1.0F : 0.0F, 1.0F);
  return uint32_t(std::lrint(fraction * float(largest_of(element))));
}

Texture::Texel TextureUnit::returned(const std::array<int64_t, 3>& index) const {
  const Element element = texture_.element;
  Texture::Texel texel{};
  for (int channel = 0; channel < texture_.channels; ++channel) {
    const uint32_t bits = stored(index, channel);
    const double value = value_of(bits, element);
    texel[channel] = is_float(element) ? widened(bits, texel_format(element))
                     : gives_floats()  ? kF32.encode(std::max(value / largest_of(element), -1.0))
                                       : uint32_t(int64_t(value));
  }
  return texel;
}

Texture::Texel TextureUnit::fetch(const std::array<int64_t, 3>& index) const {
  return holds(index) ? returned(index) : Texture::Texel{};
}

Texture::Texel TextureUnit::sample(const TexturePlace& place) const {
  const bool blends = texture_.sampling.linear && gives_floats();
  const auto [across, down, deep] = spans_of(place, blends);
  if (!blends) return returned({across.texels[0], down.texels[0], deep.texels[0]});

  const Element element = texture_.element;
  const Weights weights = weights_of(across.weight, down.weight, deep.weight);
  const int unused = int(across.weight == 0) | int(down.weight == 0) << 1 | int(deep.weight == 0) << 2;
  Texture::Texel texel{};
  for (int channel = 0; channel < texture_.channels; ++channel) {
    Corners corners{};
    for (int i = 0; i < 8; ++i) {
      if ((i & unused) == 0)
        corners[i] =
            value_of(stored({across.texels[i & 1], down.texels[i >> 1 & 1], deep.texels[i >> 2]}, channel), element);
    }
    texel[channel] = is_float(element) ? blend_floats(corners, weights, texel_format(element))
                                       : kF32.encode(blend_fractions(corners, weights, element));
  }
  return texel;
}

// Anticlockwise from the lower left, with y running down.
Texture::Texel TextureUnit::gather(const TexturePlace& place, int channel) const {
  const std::array<Span, 3> spans = spans_of(place, true);
  const auto corner = [&](int x, int y) {
    return returned({spans[0].texels[x], spans[1].texels[y], spans[2].texels[0]})[channel];
  };
  return {corner(0, 1), corner(1, 1), corner(1, 0), corner(0, 0)};
}

}  // namespace warploom
