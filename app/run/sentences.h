// Wording that the terminal's report and the window share. Each gives nothing where there is nothing to say.
#pragma once

#include <string>

#include "app/run/run.h"

namespace warploom::app {

std::string describe_time(const Sides& sides, const Side& side);
std::string describe_probes(const Trace& trace);
std::string describe_occupancy(const Trace& trace);
std::string compare_times(const Sides& sides);
std::string describe_agreement(const Run& run);
std::string describe_choice(const TileChoice& choice);

// "8 / 4": for each request.
std::string against_ideal(uint64_t actual, uint64_t ideal, uint64_t requests);

size_t sms_used(const Trace& trace);

}  // namespace warploom::app
