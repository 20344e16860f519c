#include <cuda_occupancy.h>

#include "app/files/scenario_file.h"
#include "app/run/calibration.h"
#include "sim/device/occupancy.h"
#include "tests/support/support.h"

namespace warploom::test {

TEST_CASE("Occupancy agrees with the toolkit's calculator") {
  const Profile gpu = app::load_profile(GENERATE("h100", "a100", "T4", "RTX 3090", "rtx4090", "rtx-5090"));
  cudaOccDeviceProp device;
  device.computeMajor = gpu.architecture / 10;
  device.computeMinor = gpu.architecture % 10;
  device.maxThreadsPerBlock = kMostThreadsInBlock;
  device.maxThreadsPerMultiprocessor = gpu.warps_per_sm * kWarpSize;
  device.regsPerBlock = device.regsPerMultiprocessor = gpu.registers_per_sm;
  device.warpSize = kWarpSize;
  device.sharedMemPerBlock = 48 << 10;
  device.sharedMemPerMultiprocessor = gpu.shared_bytes_per_sm;
  device.numSms = gpu.sms;
  device.sharedMemPerBlockOptin = gpu.shared_bytes_per_block;
  device.reservedSharedMemPerBlock = gpu.shared_bytes_reserved;
  const auto [carveout, barriers] = GENERATE(table<int, int>({{kNoCarveout, 1}, {0, 1}, {25, 1}, {60, 3}, {100, 16}}));
  cudaOccDeviceState state;
  state.carveoutConfig = carveout;
  for (const int threads : {1, 32, 96, 100, 256, 640, 1024}) {
    for (const int registers : {8, 33, 40, 72, 128, 255}) {
      for (const int shared : {0, 100, 5000, 12288, 40000, gpu.shared_bytes_per_block}) {
        cudaOccFuncAttributes kernel;
        kernel.maxThreadsPerBlock = kMostThreadsInBlock;
        kernel.numRegs = registers;
        kernel.numBlockBarriers = barriers;
        kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
        kernel.maxDynamicSharedSizeBytes = gpu.shared_bytes_per_block;
        cudaOccResult wanted{};
        CAPTURE(gpu.name, threads, registers, shared, carveout, barriers);
        REQUIRE(cudaOccMaxActiveBlocksPerMultiprocessor(&wanted, &device, &kernel, &state, threads, shared) ==
                CUDA_OCC_SUCCESS);
        CHECK(occupancy_of(gpu, {threads, registers, shared, barriers, carveout}).blocks_per_sm ==
              wanted.activeBlocksPerMultiprocessor);
      }
    }
  }
}

TEST_CASE("Every cycle of a warp is an issue or a wait, on every model") {
  for (const std::string& model : app::profile_names()) {
    CAPTURE(model);
    const app::Run run = run_file(in_tests("reference/cases/until_all_done.toml"), {.keeps_detail = true}, model);
    const Trace& trace = trace_of(run);
    CHECK(trace.buffers[0].crc32 ==
          trace_of(run_file(in_tests("reference/cases/until_all_done.toml"))).buffers[0].crc32);
    for (int warp = 0; warp < trace.shape.warps_per_block(); ++warp) {
      uint32_t at = trace.run_of(0, warp)->start;
      for (const Span& span : trace.detail_of(0, warp)->spans) REQUIRE(std::exchange(at, span.end) == span.start);
      CHECK(at == trace.run_of(0, warp)->end);
    }
  }
}

TEST_CASE("A latency costs exactly its cycles for each use") {
  const auto cycles = [](const char* benchmark, double Profile::* latency, double more) {
    Profile gpu = app::load_profile("h100");
    gpu.*latency += more;
    return int64_t(
        *trace_of(runner().simulate(app::load_scenario(os::data_folder() / "assets/calibration" / benchmark), gpu, {}))
             .cycles);
  };
  const auto cost_of = [&](const char* benchmark, double Profile::* latency) {
    return cycles(benchmark, latency, 1) - cycles(benchmark, latency, 0);
  };
  CHECK(cost_of("shared_latency.toml", &Profile::shared_latency) == 1024);
  CHECK(cost_of("l2_latency.toml", &Profile::l2_latency) == 2048);
  CHECK(cost_of("branch_latency.toml", &Profile::branch_latency) == 1999);
  CHECK(cost_of("print_latency.toml", &Profile::print_latency) == 4);
}

TEST_CASE("Cold caches cost a trip to DRAM") {
  const os::Path path = in_tests("reference/cases/vec_add_1000.toml");
  const app::Run cold = run_file(path, {.simulation = {.cold_caches = true}});
  CHECK(*trace_of(cold).cycles > *trace_of(run_file(path)).cycles + 300);
  CHECK(trace_of(cold).timing->dram_bytes >= 8000);
}

TEST_CASE("Calibration finds a figure again from its benchmark's time") {
  const Profile real = app::load_profile("h100");
  const app::Benchmark benchmark(os::data_folder() / "assets/calibration/l1_latency.toml", real, runner().compiler(),
                                 nullptr);
  Profile guess = real;
  guess.l1_latency = 90;
  app::fit_figure(guess, benchmark.figure(), benchmark.simulate(real),
                  [&](const Profile& trial) { return benchmark.simulate(trial); });
  CHECK(guess.l1_latency == real.l1_latency);
}

TEST_CASE("A GPU that is not listed gets its own sizes and the nearest timings") {
  const Profile gpu =
      app::profile_for("NVIDIA GeForce RTX 4060 Laptop GPU",
                       {13000, 89, 24, 48, 24, 65536, 102400, 101376, 1024, 32 << 20, 1890000, 8001000, 128});
  CHECK(gpu.sms == 24);
  CHECK(std::lround(gpu.dram_gb_per_second) == 256);
  CHECK_THAT(gpu.standing, ContainsSubstring("RTX 4090") && ContainsSubstring("not checked"));
}

}  // namespace warploom::test
