// A tile kernel has no threads to show. Each line of it makes whole tiles instead.
#pragma once

#include "app/debug/debugger.h"

namespace warploom::debug {

// One pass of a block through one line: the events from `first` up to `end`.
struct TilePass {
  int line = 0;
  int first = 0;
  int end = 0;
};
std::vector<TilePass> passes_in(const std::vector<TileEvent>& events);

// A cell of a store that its mask kept from memory.
inline bool is_left_out(const TileEvent& tile, size_t cell) {
  return tile.kind >= TileEvent::Kind::store && !tile.places.empty() && tile.places[cell].region == Place::kUnknown;
}

// Null unless the subject is a tile kernel. Throws InputError.
std::shared_ptr<const app::Code> tile_code_of(const Subject& subject, const gpu::Compiler& compiler,
                                              Progress* progress);

// These run the launch, and throw InputError and Cancelled. `code` is a tile kernel's.
BlockDetail tiles_of_block(const Subject& subject, const app::Code& code, uint64_t block, Progress* progress);
// It has the stores to the element, but not what fed them. Each one's `stop` is its pass through its line, from 1.
History tile_history(const Subject& subject, const app::Code& code, size_t buffer, uint64_t index, Progress* progress);

}  // namespace warploom::debug
