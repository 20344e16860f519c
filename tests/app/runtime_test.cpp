#include <cublasLt.h>
#include <cublas_v2.h>
#include <curand.h>
#include <vector_types.h>

#include "app/cuda/call_names.h"
#include "tests/support/local_program.h"

namespace warploom::test {
namespace {

constexpr const char* kSquaresPtx = R"(
.version 8.0
.target sm_90
.address_size 64
.visible .entry square(.param .u64 values) {
  .reg .b32 %r<3>;
  .reg .b64 %rd<2>;
  ld.param.u64 %rd0, [values];
  mov.u32 %r0, %tid.x;
  mad.wide.u32 %rd1, %r0, 4, %rd0;
  ld.global.u32 %r1, [%rd1];
  mul.lo.u32 %r2, %r1, %r1;
  st.global.u32 [%rd1], %r2;
  ret;
})";

cudaError_t launch_squares(LocalProgram& program, int* values, unsigned threads) {
  const std::array<void*, 1> arguments{static_cast<void*>(&values)};
  return program.call("cudaLaunchKernel", program.add_kernel(kSquaresPtx, "square"), dim3(1), dim3(threads),
                      arguments.data(), size_t{0}, cudaStream_t());
}

}  // namespace

TEST_CASE("The runtime serves a program in its own process") {
  LocalProgram program;
  std::array values{1, 2, 3, 4};
  int* device = nullptr;
  REQUIRE(program.call("cudaMalloc", &device, sizeof(values)) == cudaSuccess);
  program.call("cudaMemcpy", device, values.data(), sizeof(values), cudaMemcpyHostToDevice);
  CHECK(launch_squares(program, device, 4) == cudaSuccess);
  program.call("cudaMemcpy", values.data(), device, sizeof(values), cudaMemcpyDeviceToHost);
  CHECK(values == std::array{1, 4, 9, 16});
  CHECK(program.call("cudaFree", device) == cudaSuccess);
  CHECK(program.call("cudaFree", device) == cudaErrorInvalidValue);
  CHECK(program.call("cudaGetLastError") == cudaErrorInvalidValue);

  const runtime::Record record = program.finish();
  CHECK(record.kernels.at(0).cycles > 0);
  REQUIRE(record.findings.size() == 1);
  CHECK(record.findings[0].message.english() == "cudaFree failed: memory was freed at an unknown line.");
}

TEST_CASE("The runtime serves each library call with the arguments that NVIDIA's header gives it") {
  const runtime::Calls calls;
  WARPLOOM_FOR_EACH_LIBRARY_CALL(CHECK_CALL)
}

TEST_CASE("The runtime follows a buffer's bytes only until all are written, and only with checks on") {
  const bool checks = GENERATE(true, false);
  LocalProgram program({.simulation = {.checks = checks}});
  char* device = nullptr;
  program.call("cudaMalloc", &device, size_t{100});
  const std::optional<ByteSet>& written = program.device().near(uint64_t(device))->written;
  program.call("cudaMemset", device + 40, 0, size_t{60});
  CHECK((written ? written->size() : 0) == (checks ? 60 : 0));
  program.call("cudaMemset", device, 0, size_t{40});
  CHECK(!written);
}

TEST_CASE("The runtime gives the device the stack that the program asks for, until a reset") {
  LocalProgram program;
  CHECK(program.call("cudaDeviceSetLimit", cudaLimitStackSize, size_t{5000}) == cudaSuccess);
  CHECK(program.device().stack_bytes == 5008);
  CHECK(program.call("cudaDeviceSetLimit", cudaLimitStackSize, size_t{523'000}) == cudaErrorMemoryAllocation);
  CHECK(program.device().stack_bytes == 5008);
  program.call("cudaDeviceReset");
  CHECK(program.device().stack_bytes == 1024);
}

TEST_CASE("The runtime shares managed memory with a host that uses its addresses again") {
  LocalProgram program;
  for (int round = 2; round < 6; ++round) {
    int* managed = nullptr;
    REQUIRE(program.call("cudaMallocManaged", &managed, size_t{64}, cudaMemAttachGlobal) == cudaSuccess);
    *managed = round;
    launch_squares(program, managed, 1);
    program.call("cudaDeviceSynchronize");
    CHECK(*managed == round * round);
    program.call("cudaFree", managed);
  }
  CHECK(program.finish().findings.empty());
}

}  // namespace warploom::test
