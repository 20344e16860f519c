// A GPU as numbers. Profiles are data: see assets/gpus/ and docs/accuracy.md.
#pragma once

#include <span>
#include <string>
#include <variant>

namespace warploom {

struct Profile {
  std::string name;
  std::string standing;  // how far its figures can be trusted, in a few words

  // What fits
  int architecture = 0;  // 90 for sm_90
  int sms = 0;
  int warps_per_sm = 0;
  int blocks_per_sm = 0;
  int registers_per_sm = 0;
  int shared_bytes_per_sm = 0;
  int shared_bytes_per_block = 0;
  int shared_bytes_reserved = 0;  // by the driver, for each block
  int shared_bytes_granule = 0;
  int l1_bytes = 0;  // shared memory is carved out of it
  int l2_bytes = 0;
  int sm_write_buffer_bytes = 0;  // on their way to L2 before the SM must wait

  // Lanes that an SM's pipes take in each cycle
  double fp32_lanes = 0;
  double integer_lanes = 0;
  double fp16_lanes = 0;
  double fp64_lanes = 0;
  double special_lanes = 0;
  double tensor_lanes = 0;
  double index_lanes = 0;  // reading special registers
  double load_store_lanes = 0;

  // Cycles from issue to result, with nothing in the way
  double branch_latency = 0;
  double divergence_latency = 0;  // to switch between a warp's paths
  double barrier_latency = 0;
  double fence_latency = 0;
  double print_latency = 0;  // of a short printf
  double special_latency = 0;
  double special_register_latency = 0;
  double fp64_latency = 0;
  double constant_latency = 0;
  double constant_miss_latency = 0;
  double shared_latency = 0;
  double l1_latency = 0;
  double texture_latency = 0;
  double l2_latency = 0;
  double l2_far_latency = 0;       // more for the other side of L2; 0 if it has only one
  double dram_latency = 0;         // more than L2
  double translation_latency = 0;  // added to an SM's first global access
  double fetch_latency = 0;        // for instructions that the SM has not run before
  double launch_latency = 0;       // from a block's arrival to its first instruction
  double retire_latency = 0;       // from a block's last instruction until its room is free

  // Cycles for each unit of work
  double warp_launch_cycles = 0;     // in one SM
  double block_dispatch_cycles = 0;  // over the whole GPU
  double first_dispatch_cycles = 0;  // the same while it fills, and no block has to end first
  double barrier_arrival_cycles = 0;
  double jump_cycles = 0;  // that a scheduler loses to each branch that is taken
  double constant_pass_cycles = 0;
  double l1_line_cycles = 0;
  double l1_miss_cycles = 0;
  double l2_request_cycles = 0;
  double shared_atomic_cycles = 0;
  double l2_atomic_cycles = 0;  // for a sector, in one slice
  double l2_float_atomic_cycles = 0;

  // Bytes in each cycle
  double sm_read_bytes = 0;
  double sm_write_bytes = 0;
  double l2_bytes_per_cycle = 0;
  double l2_far_bytes = 0;  // between its two sides

  // Finer points. A file may leave these out, and then has the H100's.
  int instruction_cache_bytes = 32768;
  int l2_slices = 80;
  int dram_channels = 80;
  double rejoin_latency = 5;           // to find that all of a warp's lanes are there
  double reduce_latency = 15;          // across a warp or a block, more than a shuffle
  double match_latency = 12;           // for each different value
  double target_latency = 23;          // of a return, or a jump through a table, more than a branch's
  double target_cycles = 10;           // for each target of such a jump after the first
  double constant_line_latency = 45;   // for a line of constants that only the cache behind the SM's has
  double constant_line_cycles = 0.22;  // in that cache, over the whole GPU
  double swap_latency = 97;            // of each try at a float atomic in shared memory
  double swap_cycles = 58;             // for which one such atomic keeps others from its address
  double l2_atomic_latency = 35;       // more than a load's
  double l2_spread_latency = 20;       // by which a slice may be nearer or further than the average
  double l2_unfairness = 0.2;          // how much longer most SMs queue there than the luckiest
  double l2_keeps_share = 0.55;        // an upload of up to this share of L2 stays there
  double dram_least_bytes = 80;        // that any request costs
  double dram_refresh_cycles = 600;    // in each period, in each channel
  double dram_refresh_period = 7700;
  int blocks_ready_per_sm = 19;    // when a launch begins
  int l2_links = 40;               // between its sides, counting each direction
  int l2_run_lines = 32;           // in a row that are on one side
  int sms_on_a_way = 4;            // that share a way to L2 and back
  int scheduler_queue = 10;        // instructions that can wait for the units that an SM's schedulers share
  int load_store_queue = 8;        // and requests that can then stand in line for L1 and shared memory
  int joining_lines = 28;          // of stores that wait in an SM, so that others can join them
  int narrow_joining_lines = 12;   // the same, if they have parts of words
  double probe_latency = 50;       // that the light probes' own instructions add to what they count
  double shared_read_cost = 0.7;   // of a bulk read on its way back, if another SM has just asked for its line
  double write_queue_cycles = 32;  // that L1 can be ahead of the atomics that leave it

  // Waits, asynchronous work and clusters. A file may leave these out, and then has the H100's.
  double mbarrier_latency = 36;         // from the last arrival until a waiting warp goes on
  double cluster_barrier_latency = 55;  // the same
  double block_fence_latency = 9;
  double fence_cycles = 29;         // in one SM, for a fence that reaches beyond the block
  double async_copy_latency = 6;    // of a cp.async, more than a load's
  double bulk_load_latency = 0;     // more than the way from L2
  double bulk_store_latency = 32;   // after its last bytes have set out
  double tensor_map_latency = 100;  // for one that the SM has not used before
  double bulk_copy_cycles = 10;
  double bulk_line_cycles = 1;
  double bulk_read_bytes = 102;
  double wgmma_latency = 50;  // after the tensor core is done with it
  double wgmma_column_cycles = 0.5;
  double remote_shared_latency = 173;
  double remote_shared_bytes = 20;
  double remote_line_cycles = 1.5;
  double cluster_share = 0.91;  // of the SMs, that clusters of more than two blocks can use
  int gpc_sms = 16;

  double clock_mhz = 0;
  double dram_gb_per_second = 0;
  double dram_efficiency = 0;  // the share of that peak which a stream reaches

  // The figures by the names that they have in a file.
  struct Field {
    const char* key;
    std::variant<int Profile::*, double Profile::*> member;
    bool is_optional = false;  // newer than format 1, so that a file without it gets the default
  };
  static std::span<const Field> fields();
};

}  // namespace warploom
