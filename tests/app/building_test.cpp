// Programs as repositories have them: with their own builds, with older CUDA, and with any name.
#include "sim/os/surroundings.h"
#include "tests/support/folder.h"
#include "tests/support/programs.h"

namespace warploom::test {
namespace {

constexpr const char* kKernelFile = R"(#include <cstdio>
__device__ int twice(int value);
__global__ void show(int value) { printf("%d\n", twice(value)); }
void run(int value) { show<<<1, 1>>>(value); }
)";
constexpr const char* kFunctionFile = "__device__ int twice(int value) { return 2 * value; }\n";
constexpr const char* kHostFile = R"(#include <cuda_runtime.h>
#include <cublas_v2.h>
void run(int value);
int main(int count, char**) {
  if (count > 5) cublasZscal(nullptr, 0, nullptr, nullptr, 0);
  run(count);
  return cudaDeviceSynchronize();
}
)";

struct Repository {
  Repository() {
    os::write_file(folder.path() / "show.cu", kKernelFile);
    os::write_file(folder.path() / "twice.cu", kFunctionFile);
    os::write_file(folder.path() / "main.cpp", kHostFile);
  }

  // With `warploom` on the PATH.
  os::Process::Ending shell(const std::string& command) const {
    const std::string path = "PATH=" + os::program_folder().string() + ":" + os::environment("PATH").value_or("");
    os::Process process({"sh", "-c", command}, {.folder = folder.path(), .environment = {path}, .cpu_seconds = 100});
    return process.wait();
  }

  os::ScratchFolder folder;
};

}  // namespace

TEST_CASE("warploom nvcc: it stands in for nvcc step by step, and exec runs what it built") {
  const Repository repository;
  const os::Process::Ending built = repository.shell(
      "warploom nvcc -arch=sm_60 -dc show.cu twice.cu --default-stream per-thread && warploom nvcc -g -c main.cpp && "
      "warploom nvcc -gencode arch=compute_80,code=sm_80 main.o show.o twice.o -L/nowhere -lcublas -o program");
  INFO(built.errors);
  REQUIRE(built.status == 0);
  const os::Process::Ending run = repository.shell("warploom exec ./program a -- b --report r.json");
  CHECK(run.output == "10\n");
  CHECK(repository.shell("warploom exec ./program --save t.wlt").output == "2\n");
  const app::ProgramTrace trace = app::load_program(repository.folder.path() / "t.wlt");
  CHECK(trace.record.events.at(0).file == "show.cu");
  CHECK(trace.record.events[0].line == 4);
  CHECK(trace.files.at("main.cpp") == kHostFile);

  CHECK(repository.shell("./program a b").output == "6\n");
  CHECK_THAT(repository.shell("PATH= ./program").errors, ContainsSubstring("runs only under `warploom exec`"));
  CHECK_THAT(repository.shell("warploom exec ./program -DN=1").errors, ContainsSubstring("is built already"));
  CHECK(repository.shell("warploom nvcc -c absent.cu").status != 0);
}

TEST_CASE("warploom nvcc: a C compiler can link its objects, and a handle of cuBLASLt's does no harm") {
  const Repository repository;
  if (repository.shell("command -v gcc").status != 0) SKIP("this machine has no gcc");
  os::write_file(repository.folder.path() / "plain.cu", R"(#include <cublasLt.h>
    __global__ void nothing() {}
    int main() { cublasLtHandle_t it; nothing<<<1, 1>>>(); return 7 + cublasLtCreate(&it) + cublasLtDestroy(it); })");
  const os::Process::Ending run = repository.shell(
      "warploom nvcc -c plain.cu && gcc plain.o -L\"$(warploom nvcc --toolkit)/lib64\" -lcudart -o plain && ./plain");
  INFO(run.errors);
  CHECK(run.status == 7);
}

// CUB refuses to launch unless this is one of those that it was compiled for.
TEST_CASE("warploom nvcc: a kernel's PTX version is the one that it was compiled for") {
  const Repository repository;
  os::write_file(repository.folder.path() / "version.cu", R"(__global__ void nothing() {}
    int main() { cudaFuncAttributes it; cudaFuncGetAttributes(&it, nothing); return it.ptxVersion; })");
  CHECK(repository.shell("warploom nvcc -arch=sm_80 version.cu -o version && ./version").status == 80);
}

TEST_CASE("warploom nvcc: it serves as CMake's compiler, and its toolkit as CMake's") {
  const Repository repository;
  os::write_file(repository.folder.path() / "CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
    project(Example CXX CUDA)
    find_package(CUDAToolkit REQUIRED)
    add_executable(program main.cpp show.cu twice.cu)
    set_target_properties(program PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES "80;90")
    target_link_libraries(program CUDA::cublas CUDA::cudart)
  )");
  const os::Process::Ending built = repository.shell(
      "cmake -G Ninja -B out -DCMAKE_CUDA_COMPILER=\"$(warploom nvcc --toolkit)/bin/nvcc\" && cmake --build out -j 1");
  INFO(built.output << built.errors);
  REQUIRE(built.status == 0);
  CHECK(repository.shell("warploom exec out/program").output == "2\n");
}

TEST_CASE("A static kernel keeps its name when device code is compiled separately") {
  CHECK(ptx::readable_name("__nv_static_26__0a1b2c3d_7_scan_cu_4e5f6a7b__Z5sweepPii") == "sweep");
}

TEST_CASE("exec refuses a program that was built for a real GPU") {
  const Folder folder;
  const std::string program = folder.write("program", "\177ELF, which loads libcuda.so.1");
  CHECK_THAT(warploom({"exec", program}).errors, ContainsSubstring("Build it again with `warploom nvcc`"));
}

TEST_CASE("Older CUDA runs, with a note on each thing that was removed") {
  const app::ProgramTrace trace = run_program(in_tests("programs/older.cu"));
  CHECK(trace.record.output == "1 0 0 7\n");
  std::map<int, std::string> notes;
  for (const Finding& it : trace.findings()) {
    CHECK((it.kind == FindingKind::older_cuda && it.file == "older.cu"));
    notes[it.line] = it.message.english();
  }
  CHECK(notes.size() == 5);
  CHECK_THAT(notes[3], ContainsSubstring("nvtx3/nvToolsExt.h"));
  CHECK_THAT(notes[13], ContainsSubstring("cudaDevAttrClockRate"));
  CHECK_THAT(notes[17], ContainsSubstring("cudaMemAdvise takes a location"));
  CHECK_THAT(notes[18], ContainsSubstring("cudaMemPrefetchAsync takes a location"));
  CHECK_THAT(notes[20], ContainsSubstring("Today it is cudaDeviceSynchronize"));

  const Folder folder;
  CHECK(warploom({"exec", folder.write("b.cu", "#include <cuda/std/cstddef>\nint main() { return 7; }"), "-std=c++11"})
            .status == 7);
  CHECK_THAT(warploom({"exec", folder.write("a.cu", "texture<float> image;\nint main() {}")}).errors,
             ContainsSubstring("cudaCreateTextureObject"));
}

TEST_CASE("A source may have any name, and be in UTF-16") {
  const Folder folder;
  folder.write("size.h", "const int kSize = 4;");
  std::string text =
      "#include \"size.h\"\n__global__ void k(int* out) { out[kSize] = 1; }\n"
      "int main() {\n  int* out;\n  cudaMalloc(&out, 16);\n  k<<<1, 1>>>(out);\n}\n";
  const std::string name = GENERATE("加法 Ü$b.cu", "wide.cu");
  if (name == "wide.cu") {
    std::string wide = "\xff\xfe";
    for (const char letter : text) wide += {letter, '\0'};
    text = wide;
  }
  const os::Process::Ending ending = warploom({"exec", folder.write(name, text)});
  CHECK_THAT(ending.errors, ContainsSubstring(name + ":2: error") && ContainsSubstring(name + ":5: warning"));
}

TEST_CASE("SIGTERM ends the compiler, and leaves no temporary folder") {
  const Repository repository;
  // The compiler waits for ever at a header that is a pipe, once it has opened that.
  os::write_file(repository.folder.path() / "stuck.cu", "#include \"pipe.h\"\nint main() {}");
  const os::Process::Ending ending = repository.shell(
      "mkdir tmp; mkfifo pipe.h; TMPDIR=$PWD/tmp warploom exec stuck.cu & exec 3>pipe.h; kill $!; wait $!; "
      "echo $?; ls tmp; while (echo >&3) 2>/dev/null; do sleep 0.01; done; echo no reader");
  CHECK(ending.output == "130\nno reader\n");
}

}  // namespace warploom::test
