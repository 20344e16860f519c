#include "app/scenario/generators/samples.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "app/scenario/data/picture.h"
#include "app/scenario/generators/random.h"

namespace warploom::app {
namespace {

constexpr std::string_view kProse =
    "A loom holds many threads side by side, and the weaver calls them the warp. When she presses a pedal, all of "
    "them move at once. Some rise and some sink, the shuttle flies between them, and one more row of the cloth is "
    "done. No thread is quick, and none of them knows the pattern. Yet by evening there are 12 yards of blue linen on "
    "the beam, with a zigzag along the edge. \"How do you keep them in order?\" asked a boy who had come in from the "
    "rain. \"I do not,\" she said. \"I tie each one to its own place, just once, and after that I only have to "
    "count.\" "
    "He watched for an hour, and then he went home to explain it to his sister, who had six questions that he could "
    "not answer.\n";

// Its slope is less than 1 either way.
double wobble(int64_t index, int64_t wavelength, int64_t seed) {
  const auto height = [&](int64_t knot) { return random_at(knot, seed * 256 + wavelength); };
  const int64_t past = index % wavelength;
  return height(index / wavelength) * double(wavelength - past) + height(index / wavelength + 1) * double(past);
}

// Both run from 0 to 1, from the top left.
std::array<double, 3> scene_at(double x, double y) {
  const auto is_within = [&](double left, double right, double top, double bottom) {
    return x >= left && x < right && y >= top && y < bottom;
  };
  if (is_within(0.24, 0.33, 0.66, 0.84)) return {70, 40, 25};
  if (is_within(0.39, 0.48, 0.6, 0.7)) return {40, 70, 130};
  if (is_within(0.17, 0.55, 0.52, 0.84)) return {240, 230, 210};
  if (y < 0.52 && y > 0.28 + std::abs(x - 0.36)) return {180, 45, 35};
  if (y > 0.62 + 0.5 * (x - 0.8) * (x - 0.8)) return {60 - 30 * y, 210 - 130 * y, 50};
  if ((x - 0.78) * (x - 0.78) + (y - 0.2) * (y - 0.2) < 0.012) return {250, 230, 80};
  return {50 + 170 * y, 110 + 150 * y, 230};
}

}  // namespace

int64_t sorted_at(int64_t index, int64_t seed) {
  double value = 4 * double(index) + 4 * random_at(-1, seed);
  for (const int64_t wavelength : {1, 4, 16, 64})
    value += wobble(index, wavelength, seed) - wobble(0, wavelength, seed);
  return int64_t(value);
}

int64_t text_at(int64_t index) { return kProse[index % kProse.size()]; }

int64_t image_at(int64_t index, int64_t rows, int64_t columns, int64_t channels) {
  const int64_t pixel = index / channels;
  const int64_t row = pixel / columns % rows;
  const int64_t channel = index % channels;
  if (channels % 2 == 0 && channel == channels - 1) return 255;
  const std::array<double, 3> scene =
      scene_at((double(pixel % columns) + 0.5) / double(columns), (double(row) + 0.5) / double(rows));
  const double grain = 12 * random_at(pixel, 0) - 6;
  const auto level = [&](int64_t which) { return int64_t(std::clamp(scene[which] + grain, 0.0, 255.0)); };
  return channels < 3 ? grey_of(level(0), level(1), level(2)) : level(channel);
}

}  // namespace warploom::app
