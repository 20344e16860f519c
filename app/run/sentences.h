// Wording that the terminal's report and the window share. Each gives nothing where there is nothing to say.
#pragma once

#include <string>

#include "app/run/run.h"
#include "sim/analysis/roofline.h"

namespace warploom::app {

// "H100 model", or "NVIDIA H100 80GB HBM3, recorded 2026-01-31"
Message provenance(const Side& side);
// "The H100 model is calibrated on one NVIDIA H100 80GB HBM3."
Message describe_model(const Profile& gpu);

Message describe_time(const Sides& sides, const Side& side);
Message describe_probes(const Trace& trace);
Message describe_occupancy(const Trace& trace);
// The model's cycles as a probe would read them, against the GPU's.
Message compare_times(const Sides& sides);
// What the GPU is free to choose that would change the model's cycles.
Message describe_guesses(const Side& side);
Message describe_agreement(const Run& run);
Message describe_choice(const TileChoice& choice);

// "4,096 FLOP (FP32); 3.1 GFLOP/s, 0.1% of the peak of 66.9 TFLOP/s"
Message describe_roofline(const analysis::Roofline& roofline, Trace::Origin timed_by);
Message describe_intensity(const analysis::Roofline& roofline);
Message describe_ceiling(const analysis::Roofline& roofline);
std::string three_digits(double value);
std::string in_flops(double per_second);  // "66.9 TFLOP/s"

// "error: race (3 times)"
Message describe_kind(const Finding& finding);

// "8 / 4": for each request.
std::string against_ideal(uint64_t actual, uint64_t ideal, uint64_t requests);

}  // namespace warploom::app
