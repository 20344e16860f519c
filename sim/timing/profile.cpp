#include "sim/timing/profile.h"

#include <vector>

namespace warploom::timing {

std::span<const Profile::Field> Profile::fields() {
  static const std::vector<Field> all{
      {"architecture", &Profile::architecture},
      {"sms", &Profile::sms},
      {"warps_per_sm", &Profile::warps_per_sm},
      {"blocks_per_sm", &Profile::blocks_per_sm},
      {"registers_per_sm", &Profile::registers_per_sm},
      {"shared_bytes_per_sm", &Profile::shared_bytes_per_sm},
      {"shared_bytes_per_block", &Profile::shared_bytes_per_block},
      {"shared_bytes_reserved", &Profile::shared_bytes_reserved},
      {"shared_bytes_granule", &Profile::shared_bytes_granule},
      {"l1_bytes", &Profile::l1_bytes},
      {"l2_bytes", &Profile::l2_bytes},
      {"fp32_lanes", &Profile::fp32_lanes},
      {"integer_lanes", &Profile::integer_lanes},
      {"fp16_lanes", &Profile::fp16_lanes},
      {"fp64_lanes", &Profile::fp64_lanes},
      {"special_lanes", &Profile::special_lanes},
      {"tensor_lanes", &Profile::tensor_lanes},
      {"load_store_lanes", &Profile::load_store_lanes},
      {"branch_latency", &Profile::branch_latency},
      {"divergence_latency", &Profile::divergence_latency},
      {"barrier_latency", &Profile::barrier_latency},
      {"fence_latency", &Profile::fence_latency},
      {"special_latency", &Profile::special_latency},
      {"special_register_latency", &Profile::special_register_latency},
      {"fp64_latency", &Profile::fp64_latency},
      {"constant_latency", &Profile::constant_latency},
      {"constant_miss_latency", &Profile::constant_miss_latency},
      {"shared_latency", &Profile::shared_latency},
      {"l1_latency", &Profile::l1_latency},
      {"texture_latency", &Profile::texture_latency},
      {"l2_latency", &Profile::l2_latency},
      {"l2_far_latency", &Profile::l2_far_latency},
      {"dram_latency", &Profile::dram_latency},
      {"translation_latency", &Profile::translation_latency},
      {"fetch_latency", &Profile::fetch_latency},
      {"launch_latency", &Profile::launch_latency},
      {"retire_latency", &Profile::retire_latency},
      {"warp_launch_cycles", &Profile::warp_launch_cycles},
      {"block_dispatch_cycles", &Profile::block_dispatch_cycles},
      {"constant_pass_cycles", &Profile::constant_pass_cycles},
      {"l1_line_cycles", &Profile::l1_line_cycles},
      {"shared_atomic_cycles", &Profile::shared_atomic_cycles},
      {"l2_atomic_cycles", &Profile::l2_atomic_cycles},
      {"sm_read_bytes", &Profile::sm_read_bytes},
      {"sm_write_bytes", &Profile::sm_write_bytes},
      {"l2_read_bytes", &Profile::l2_read_bytes},
      {"l2_far_bytes", &Profile::l2_far_bytes},
      {"l2_write_bytes", &Profile::l2_write_bytes},
      {"clock_mhz", &Profile::clock_mhz},
      {"dram_gb_per_second", &Profile::dram_gb_per_second},
      {"dram_efficiency", &Profile::dram_efficiency},
  };
  return all;
}

}  // namespace warploom::timing
