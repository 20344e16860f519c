// Colours and type. In pictures, a hue means one thing:
//   blue    instructions running        orange  memory being read, or waited for
//   pink    memory being written        red     waiting for other threads, and mistakes
//   series  which block it is, with a shade for each warp; these four mean nothing else
// Those of the first two rows are Okabe and Ito's, which stay apart for colour-blind viewers.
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
  Colour sand, brown;  // shared and constant memory, where they must be told from global
  Colour navy;         // waiting for an instruction's result
  std::array<Colour, 4> hues;

  static Theme dark();
  static Theme light();

  Colour series(uint64_t index) const { return hues[index % hues.size()]; }
  // Tells neighbours of one kind apart: a block's warps, or a request's passes.
  Colour shade(Colour colour, uint64_t index) const {
    return std::array{colour, mix(colour, panel, 0.45F), mix(colour, text, 0.5F)}[index % 3];
  }
  // Of what the trace does not know. shaders/cells.frag knows it by its alpha, and stripes it.
  Colour untraced() const { return (mix(empty, neutral, 0.15F) & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 254); }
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
