// Colours and type. The hues are Okabe and Ito's, which stay apart for colour-blind viewers.
#pragma once

#include <imgui.h>

#include <array>
#include <cstdint>

#include "sim/trace/trace.h"

namespace warploom::ui {

using Colour = ImU32;

Colour mix(Colour from, Colour to, float share);

struct Theme {
  Colour background, panel, control, accent, highlight;
  Colour text, dim, empty, neutral, selection;
  Colour blue, green, pink, violet, orange, red;

  static Theme dark();
  static Theme light();

  // Tells neighbours apart: blocks, warps or passes.
  Colour series(uint64_t index) const { return std::array{blue, green, pink, violet}[index % 4]; }
  Colour faded(Colour colour) const { return mix(panel, colour, 0.35F); }
  // Of a warp whose waits are not known, as on a real GPU. No stall has it.
  Colour unexplained() const { return mix(neutral, text, 0.6F); }
  Colour of(Stall stall) const;
  Colour of(Severity severity) const { return std::array{red, orange, dim}[int(severity)]; }

  void apply(float scale) const;
};

struct Fonts {
  ImFont* regular;
  ImFont* bold;
  ImFont* mono;
  bool has_chinese;

  // Takes what the machine has, and adds a font for Chinese if there is one.
  static Fonts load();
};

}  // namespace warploom::ui
