#include "sim/timing/dram.h"

namespace warploom::timing {
namespace {

constexpr uint64_t kLinesInAChannelsRun = 4;

// The efficiency allows for refreshes, so between them a channel is that much faster.
double cycles_for_a_byte(const Profile& gpu) {
  const double awake = std::max(1 - gpu.dram_refresh_cycles / gpu.dram_refresh_period, 0.5);
  return awake * gpu.dram_channels * gpu.clock_mhz / (1000 * gpu.dram_gb_per_second * gpu.dram_efficiency);
}

}  // namespace

Dram::Dram(const Profile& gpu, double share)
    : gpu_(gpu),
      channels_(gpu.dram_channels, share),
      cycles_for_a_byte_(cycles_for_a_byte(gpu) * channels_.slowness()) {
  for (size_t i = 0; i < channels_.size(); ++i)
    channels_[i].next_refresh = gpu.dram_refresh_period * (double(i) + 0.5) / double(channels_.size());
}

double Dram::move(double now, uint64_t line, double bytes) {
  bytes_ += bytes;
  // Each stretch of addresses uses every channel once, starting from any.
  const uint64_t run = line / kLinesInAChannelsRun;
  Channel& channel = channels_[run % channels_.size() + hashed(run / channels_.size()) % 4096];
  const double period = std::max(gpu_.dram_refresh_period, 100.0);
  for (; channel.next_refresh <= std::max(now, channel.free_at()); channel.next_refresh += period)
    channel.hold_until(std::max(channel.next_refresh, channel.free_at()) +
                       std::min(gpu_.dram_refresh_cycles, period / 2));
  return channel.serve(now, std::max(bytes, gpu_.dram_least_bytes) * cycles_for_a_byte_);
}

}  // namespace warploom::timing
