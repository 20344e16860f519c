// What `warploom inspect --json` prints. docs/debugging.md describes it.
#pragma once

#include "app/debug/tiles.h"

namespace warploom::app {

std::string to_json(const debug::Table& table, const LaunchShape& shape);
std::string to_json(const debug::History& history, const LaunchShape& shape);
std::string to_json(std::span<const TileEvent> tiles);

}  // namespace warploom::app
