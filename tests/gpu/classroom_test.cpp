// The worker and `doctor` on the GPUs and drivers that classrooms have, as tests/gpu/mock plays them.
#include <nlohmann/json.hpp>

#include "app/files/scenario_file.h"
#include "sim/os/surroundings.h"
#include "tests/support/folder.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

using Mock = std::vector<std::string>;

os::Process::Ending with_mock(Mock mock, const std::vector<std::string>& arguments) {
  mock.push_back("LD_LIBRARY_PATH=" + (os::program_folder().parent_path() / "mock").string());
  return warploom(arguments, mock);
}

os::Process::Ending run_on(const Mock& mock, const std::string& seconds = "20") {
  return with_mock(mock,
                   {"run", in_tests("reference/cases/vec_add_1000.toml"), "--gpu", "--json", "--gpu-seconds", seconds});
}

double measured_microseconds(const Mock& mock) {
  const auto ending = run_on(mock);
  REQUIRE(ending.errors.empty());
  return nlohmann::json::parse(ending.output).at("measured").at("microseconds");
}

// What the user is told. The kernel must have been simulated all the same.
std::string refusal_on(const Mock& mock) {
  const auto ending = run_on(mock);
  const auto report = nlohmann::json::parse(ending.output);
  CHECK(ending.status == 3);
  CHECK(report.at("measured").is_null());
  CHECK(report.at("simulated").at("counters").at("global_load_requests") == 64);
  return ending.errors;
}

std::string doctor_on(const Mock& mock) { return with_mock(mock, {"doctor"}).output; }

}  // namespace

TEST_CASE("Classroom: launches that block do not stop the worker, and CUDA_LAUNCH_BLOCKING does not change its times") {
  const double alone = measured_microseconds({});
  CHECK(measured_microseconds({"CUDA_LAUNCH_BLOCKING=1"}) == alone);
  CHECK(measured_microseconds({"MOCK_BLOCKING=1"}) > alone);
}

TEST_CASE("Classroom: a kernel is blamed only for its own fault") {
  CHECK_THAT(run_on({"MOCK_ENDLESS=1"}, "0.3").errors, ContainsSubstring("the kernel did not finish on the GPU"));
  CHECK_THAT(refusal_on({"MOCK_KERNEL_RESULT=700"}), ContainsSubstring("an address outside its memory"));
  CHECK_THAT(refusal_on({"MOCK_KERNEL_RESULT=999"}),
             ContainsSubstring("the mock's own words (CUDA_ERROR_OF_THE_MOCK from cuStreamSynchronize)"));
}

TEST_CASE("Classroom: a GPU or a driver that cannot serve is refused by name, and the kernel is still simulated") {
  CHECK_THAT(refusal_on({"MOCK_GPU=GTX 1080", "MOCK_ARCHITECTURE=61"}), ContainsSubstring("the GTX 1080 is sm_61"));
  CHECK_THAT(refusal_on({"MOCK_ARCHITECTURE=70"}), ContainsSubstring("sm_70") && ContainsSubstring("CUDA 12's"));
  CHECK_THAT(refusal_on({"MOCK_ARCHITECTURE=990"}), ContainsSubstring("sm_990") && ContainsSubstring("newer"));
  CHECK_THAT(refusal_on({"MOCK_DRIVER_VERSION=12040"}), ContainsSubstring("the driver is for CUDA 12.4"));
}

TEST_CASE("Classroom: doctor names the part that does not suit, and a cure only where there is one") {
  const auto cuda_12 = ContainsSubstring("'nvidia-cuda-cccl-cu12==12.9.*'\nexport WARPLOOM_CUDA=");
  const auto fetch = ContainsSubstring("pip install");
  CHECK_THAT(doctor_on({}), ContainsSubstring("GPU        found    Mock H100, sm_90, 132 SMs") && !fetch);
  CHECK_THAT(doctor_on({"MOCK_DRIVER_VERSION=12040"}), ContainsSubstring("driver     too old") && cuda_12);
  CHECK_THAT(doctor_on({"MOCK_DRIVER_VERSION=11080"}), ContainsSubstring("driver     too old") && !fetch);
  CHECK_THAT(doctor_on({"MOCK_ARCHITECTURE=70"}), ContainsSubstring("GPU        unusable") && cuda_12);
  CHECK_THAT(doctor_on({"MOCK_ARCHITECTURE=61"}), ContainsSubstring("GPU        too old") && !fetch);
  CHECK_THAT(doctor_on({"MOCK_DRIVER_VERSION=12040", "WARPLOOM_CUDA=/nowhere"}), cuda_12);
  CHECK_THAT(doctor_on({"MOCK_INIT_RESULT=100"}),
             ContainsSubstring("driver     found") && ContainsSubstring("CUDA_VISIBLE_DEVICES"));
  CHECK_THAT(doctor_on({"MOCK_INIT_RESULT=803"}), ContainsSubstring("restart the computer"));
  CHECK_THAT(doctor_on({"MOCK_INIT_RESULT=34"}), ContainsSubstring("driver     missing"));
}

TEST_CASE("Classroom: pip's layouts are found from the folder that it installed in, and from NVIDIA's inside that") {
  const Folder folder;
  const std::string nvrtc = folder.write("12/nvidia/cuda_nvrtc/lib/libnvrtc.so.12", "");
  const std::string ptxas = folder.write("12/nvidia/cuda_nvcc/bin/ptxas", "");
  folder.write("12/nvidia/cuda_runtime/include/cuda_fp16.h", "");
  const std::string newer = folder.write("13/nvidia/cu13/lib/libnvrtc.so.13", "");
  const std::string inside = GENERATE("", "/nvidia");
  const gpu::Toolkit toolkit = gpu::Toolkit::at(folder.path("12" + inside), "");
  CHECK(toolkit.nvrtc == nvrtc);
  CHECK(toolkit.ptxas == ptxas);
  CHECK(exists(toolkit.headers / toolkit.include_folders.front() / "cuda_fp16.h"));
  CHECK(gpu::Toolkit::at(folder.path("13" + inside), "").nvrtc == newer);
}

TEST_CASE("Classroom: a model that the compiler cannot serve is refused by name") {
  CHECK_THROWS_WITH(runner().compiler().compile({{{"k.cu", "__global__ void k() {}"}}, 61}, nullptr),
                    ContainsSubstring("no longer compiles for sm_61"));
}

// The compiler that the tests have makes no such code, so a newer GPU's is marked as Pascal's.
TEST_CASE("Classroom: machine code below sm_70 is not read, and the kernel is counted as its PTX stands") {
  constexpr size_t kArchitectureInElfHeader = 49;
  const os::Path path = in_tests("reference/cases/vec_add_1000.toml");
  const app::Run usual = run_file(path);
  auto code = std::make_shared<app::Code>(*usual.main.simulated->code);
  code->cubin[kArchitectureInElfHeader] = 61;
  code->machine = sass::read_cubin(code->cubin).at(code->symbol);
  CHECK(code->machine.instructions.empty());
  code->read();

  app::Runner pascal(runner().compiler());
  pascal.adopt(code);
  const app::Run run = pascal.simulate(app::load_scenario(path), usual.gpu, {});
  CHECK(trace_of(run).totals == trace_of(usual).totals);
  CHECK_FALSE(trace_of(run).cycles);
  REQUIRE(run.findings().size() == 1);
  CHECK_THAT(run.findings().front().message.english(), ContainsSubstring("sm_61"));
}

TEST_CASE("Classroom: the GPU's own driver makes tensor maps and launches clusters") {
  const Folder folder;
  const Mock logging{"MOCK_LOG=" + folder.path("log")};
  folder.write("k.cu", "__global__ __cluster_dims__(2, 3) void k() {}");
  with_mock(logging,
            {"run", folder.write("k.toml", "format = 1\nsource = 'k.cu'\ngrid = [2, 3]\nblock = 32"), "--gpu"});
  with_mock(logging, {"run", in_tests("reference/tile/cases/matmul_f16.toml"), "--gpu", "--tile-threads"});
  CHECK_THAT(folder.read("log"), ContainsSubstring("clusters of 2 by 3") &&
                                     ContainsSubstring("a map of 50 by 72, rows 144 apart, box 32 by 32, swizzle 2") &&
                                     ContainsSubstring("a map of 50 by 40, rows 160 apart, box 32 by 32, swizzle 3"));
}

}  // namespace warploom::test
