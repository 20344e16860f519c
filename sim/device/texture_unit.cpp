#include "sim/device/texture_unit.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "sim/core/bytes.h"

namespace warploom {
namespace {

// Wrapping and mirroring need normalised coordinates; without them the hardware clamps.
int64_t texel_at(int64_t index, int64_t size, const Sampling& sampling, int axis) {
  using Edge = Sampling::Edge;
  const Edge edge = sampling.edges ? (*sampling.edges)[axis] : sampling.edge;
  if (edge == Edge::border) return index;
  if (edge == Edge::clamp || !sampling.normalized) return std::clamp<int64_t>(index, 0, size - 1);
  const int64_t period = edge == Edge::wrap ? size : 2 * size;
  const int64_t phase = (index % period + period) % period;
  return phase < size ? phase : period - 1 - phase;
}

struct Axis {
  int64_t low;
  int64_t high;
  int weight;  // of the higher texel, in 256ths: the hardware keeps eight bits of the fraction
};

Axis locate(float coordinate, int64_t size, const Sampling& sampling, int axis) {
  double at = std::isnan(coordinate) ? 0 : std::clamp<double>(coordinate, -1e9, 1e9);
  if (sampling.normalized) at *= double(size);
  const auto fixed = int64_t(sampling.linear ? std::floor((at - 0.5) * 256 + 0.5) : std::floor(at) * 256);
  return {texel_at(fixed >> 8, size, sampling, axis), texel_at((fixed >> 8) + 1, size, sampling, axis),
          int(fixed & 255)};
}

bool gives_floats(const Texture& texture) { return is_float(texture.element) || texture.sampling.as_fraction; }

double fraction_of(Element element, double value) {
  const bool is_signed = element == Element::i8 || element == Element::i16;
  return std::max(value / double(low_bits(~uint64_t{0}, 8 * bytes_of(element) - int(is_signed))), -1.0);
}

}  // namespace

Texture::Texel TextureUnit::fetch(const std::byte* data, int64_t x, int64_t y, int64_t z) const {
  if (x < 0 || x >= width || y < 0 || y >= height || z < 0 || z >= depth) return sampling.border;
  Texel texel{};
  for (int channel = 0; channel < channels; ++channel) {
    double value = load_element(element, data + offset_of_row(y, z) + (x * channels + channel) * bytes_of(element));
    if (sampling.as_fraction) value = fraction_of(element, value);
    texel[channel] = gives_floats(*this) ? std::bit_cast<uint32_t>(float(value)) : uint32_t(int64_t(value));
  }
  return texel;
}

Texture::Texel TextureUnit::sample(const std::byte* data, const std::array<float, 3>& point, int axes,
                                   int64_t layer) const {
  layer = std::clamp<int64_t>(layer, 0, depth - 1);
  const Axis across = locate(point[0], width, sampling, 0);
  const Axis down = axes > 1 ? locate(point[1], height, sampling, 1) : Axis{0, 0, 0};
  const Axis deep = axes > 2 ? locate(point[2], depth, sampling, 2) : Axis{layer, layer, 0};
  if (!sampling.linear || !gives_floats(*this)) return fetch(data, across.low, down.low, deep.low);

  // The corners' weights also have eight bits, and add up to exactly one.
  const int far = (across.weight * down.weight + 128) >> 8;
  const std::array weights{256 - across.weight - down.weight + far, across.weight - far, down.weight - far, far};
  std::array<double, 4> blend{};
  for (int corner = 0; corner < 8; ++corner) {
    const int weight = weights[corner % 4] * (corner & 4 ? deep.weight : 256 - deep.weight);
    if (weight == 0) continue;
    const Texel texel = fetch(data, corner & 1 ? across.high : across.low, corner & 2 ? down.high : down.low,
                              corner & 4 ? deep.high : deep.low);
    for (int channel = 0; channel < channels; ++channel)
      blend[channel] += weight * double(std::bit_cast<float>(texel[channel]));
  }
  Texel texel{};
  std::ranges::transform(blend, texel.begin(), [](double it) { return std::bit_cast<uint32_t>(float(it / 65536)); });
  return texel;
}

// The faces are +x, -x, +y, -y, +z and -z, and the direction's longest part chooses one.
Texture::Texel TextureUnit::sample_cube(const std::byte* data, const std::array<float, 3>& direction,
                                        int64_t layer) const {
  const auto [x, y, z] = direction;
  const int axis = std::abs(z) >= std::max(std::abs(x), std::abs(y)) ? 2 : std::abs(y) >= std::abs(x) ? 1 : 0;
  const int face = 2 * axis + int(direction[axis] < 0);
  const std::array<std::array<float, 2>, 6> on_face{{{-z, -y}, {z, -y}, {x, z}, {x, -z}, {x, -y}, {-x, -y}}};
  const auto share = [&](float part) { return (part / std::abs(direction[axis]) + 1) / 2; };
  TextureUnit flat = *this;
  flat.sampling = {.linear = sampling.linear, .normalized = true, .as_fraction = sampling.as_fraction};
  return flat.sample(data, {share(on_face[face][0]), share(on_face[face][1])}, 2, 6 * layer + face);
}

}  // namespace warploom
