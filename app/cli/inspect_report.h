// What `warploom inspect` prints for people.
#pragma once

#include "app/debug/tiles.h"
#include "app/terminal/request.h"

namespace warploom::app {

std::string report_on(const debug::Table& table, const LaunchShape& shape, const Request& request);
std::string report_on(const debug::History& history, const debug::Subject& subject, const Request& request);
std::string report_on(std::span<const TileEvent> tiles);

}  // namespace warploom::app
