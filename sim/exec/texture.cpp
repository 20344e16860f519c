#include "sim/exec/texture.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "sim/core/bytes.h"

namespace warploom::exec {
namespace {

// Wrapping and mirroring need normalised coordinates; without them the hardware clamps.
int64_t texel_at(int64_t index, int64_t size, const Sampling& sampling) {
  using Edge = Sampling::Edge;
  if (sampling.edge == Edge::border) return index;
  if (sampling.edge == Edge::clamp || !sampling.normalized) return std::clamp<int64_t>(index, 0, size - 1);
  const int64_t period = sampling.edge == Edge::wrap ? size : 2 * size;
  const int64_t phase = (index % period + period) % period;
  return phase < size ? phase : period - 1 - phase;
}

struct Axis {
  int64_t low;
  int64_t high;
  int weight;  // of the higher texel, in 256ths: the hardware keeps eight bits of the fraction
};

Axis locate(float coordinate, int64_t size, const Sampling& sampling) {
  double at = std::isnan(coordinate) ? 0 : std::clamp<double>(coordinate, -1e9, 1e9);
  if (sampling.normalized) at *= double(size);
  const auto fixed = int64_t(sampling.linear ? std::floor((at - 0.5) * 256 + 0.5) : std::floor(at) * 256);
  return {texel_at(fixed >> 8, size, sampling), texel_at((fixed >> 8) + 1, size, sampling), int(fixed & 255)};
}

}  // namespace

Texture::Texel Texture::fetch(const std::byte* data, int64_t x, int64_t y) const {
  Texel texel{};
  if (x < 0 || x >= width || y < 0 || y >= height) return texel;
  for (int channel = 0; channel < channels; ++channel) {
    const double value = load_element(element, data + y * row_bytes() + (x * channels + channel) * bytes_of(element));
    texel[channel] = is_float(element) ? std::bit_cast<uint32_t>(float(value)) : uint32_t(int64_t(value));
  }
  return texel;
}

Texture::Texel Texture::sample(const std::byte* data, float x, float y, bool is_2d) const {
  const Axis across = locate(x, width, sampling);
  const Axis down = is_2d ? locate(y, height, sampling) : Axis{0, 0, 0};
  Texel texel = fetch(data, across.low, down.low);
  if (!sampling.linear || !is_float(element)) return texel;

  // The corners' weights also have eight bits, and add up to exactly one.
  const int far = (across.weight * down.weight + 128) >> 8;
  const std::array weights{256 - across.weight - down.weight + far, across.weight - far, down.weight - far, far};
  const std::array corners{texel, fetch(data, across.high, down.low), fetch(data, across.low, down.high),
                           fetch(data, across.high, down.high)};
  for (int channel = 0; channel < channels; ++channel) {
    double blend = 0;
    for (int i = 0; i < 4; ++i)
      blend += weights[i] == 0 ? 0 : weights[i] * double(std::bit_cast<float>(corners[i][channel]));
    texel[channel] = std::bit_cast<uint32_t>(float(blend / 256));
  }
  return texel;
}

}  // namespace warploom::exec
