// What can be said of a tile kernel from outside: whether it agrees with its SIMT twin, and what its
// compiler does with it.
#pragma once

#include "app/run/run.h"

namespace warploom::app {

inline constexpr int kFirstTileArchitecture = 80;

// Buffers are matched by name, and agree where |tiles - threads| <= atol + rtol * |threads|.
std::vector<TwinBuffer> compare_twins(const std::vector<Buffer>& buffers, const PlacedInputs& threads,
                                      const std::vector<Buffer>& tile_buffers, const PlacedInputs& tiles, double rtol,
                                      double atol);

// For Ampere, Hopper and Blackwell, and for the architecture in use.
std::vector<TileChoice> ask_tile_compiler(const Code& code, int architecture, const gpu::Compiler& compiler,
                                          Progress* progress);

}  // namespace warploom::app
