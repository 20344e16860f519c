// Layout by cutting: each cut takes a strip off a rectangle and returns it.
#pragma once

#include <imgui.h>

#include <algorithm>

namespace warploom::ui {

struct Rect {
  float x = 0;
  float y = 0;
  float w = 0;
  float h = 0;

  float right() const { return x + w; }
  float bottom() const { return y + h; }
  ImVec2 min() const { return {x, y}; }
  ImVec2 max() const { return {x + w, y + h}; }
  ImVec2 centre() const { return {x + w / 2, y + h / 2}; }
  bool contains(ImVec2 point) const { return point.x >= x && point.x < right() && point.y >= y && point.y < bottom(); }

  Rect inset(float dx, float dy) const {
    return {x + dx, y + dy, std::max(w - 2 * dx, 0.0F), std::max(h - 2 * dy, 0.0F)};
  }
  Rect inset(float both) const { return inset(both, both); }
  // One of `count` equal parts.
  Rect column(float index, float count, float gap = 0) const {
    return {x + index * (w + gap) / count, y, (w + gap) / count - gap, h};
  }
  Rect row(float index, float count, float gap = 0) const {
    return {x, y + index * (h + gap) / count, w, (h + gap) / count - gap};
  }

  Rect cut_top(float size, float gap = 0) { return {x, cut_start(y, h, size, gap), w, size}; }
  Rect cut_left(float size, float gap = 0) { return {cut_start(x, w, size, gap), y, size, h}; }
  Rect cut_bottom(float size, float gap = 0) { return {x, cut_end(y, h, size, gap), w, size}; }
  Rect cut_right(float size, float gap = 0) { return {cut_end(x, w, size, gap), y, size, h}; }

 private:
  static float cut_start(float& start, float& length, float& size, float gap) {
    size = std::clamp(size, 0.0F, std::max(length, 0.0F));
    const float taken = std::min(size + gap, length);
    length -= taken;
    return (start += taken) - taken;
  }
  static float cut_end(float start, float& length, float& size, float gap) {
    size = std::clamp(size, 0.0F, std::max(length, 0.0F));
    const float at = start + length - size;
    length -= std::min(size + gap, length);
    return at;
  }
};

}  // namespace warploom::ui
