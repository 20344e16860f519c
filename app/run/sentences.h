// Wording that the terminal's report and the window share. Each gives nothing where there is nothing to say.
#pragma once

#include <string>

#include "app/run/run.h"

namespace warploom::app {

// "H100 model", or "NVIDIA H100 80GB HBM3, recorded 2026-01-31"
Message provenance(const Side& side);
// "The H100 model is calibrated on one NVIDIA H100 80GB HBM3."
Message describe_model(const Profile& gpu);

Message describe_time(const Sides& sides, const Side& side);
Message describe_probes(const Trace& trace);
Message describe_occupancy(const Trace& trace);
Message compare_times(const Sides& sides);
Message describe_agreement(const Run& run);
Message describe_choice(const TileChoice& choice);

// "error: race (3 times)"
Message describe_kind(const Finding& finding);

// "8 / 4": for each request.
std::string against_ideal(uint64_t actual, uint64_t ideal, uint64_t requests);

}  // namespace warploom::app
