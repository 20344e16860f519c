#include "app/native/nvcc_flags.h"

#include "sim/core/text.h"
#include "tests/support/folder.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

using Words = std::vector<std::string>;

Words words_of(std::string_view line) {
  const std::vector<std::string_view> words = split(line, ' ');
  return {words.begin(), words.end()};
}

std::string target_of(std::string_view flags, int architecture = 90) {
  return runtime::read_nvcc_flags(words_of(flags), architecture).target.name();
}

}  // namespace

TEST_CASE("nvcc's flags: they are told from exec's own, however they are spelt") {
  CHECK(runtime::as_options_of_exec(words_of("exec -std c++17 a.cu -lineinfo -lcuda --define-macro N=4 -O3 --threads 2 "
                                             "--nvcc -w --gpu-architecture=sm_90a -UX")) ==
        words_of("exec --nvcc=-std=c++17 a.cu --nvcc=-lineinfo -lcuda -DN=4 -O3 --threads 2 "
                 "--nvcc=-w --nvcc=-arch=sm_90a --nvcc=-U=X"));
  CHECK_THROWS_WITH(runtime::as_options_of_exec({"a.cu", "-arch"}), ContainsSubstring("-arch needs a value"));
  CHECK(runtime::read_nvcc_flags(words_of("-o out -arch=sm_80 -rdc=true -Xcompiler -Wall -dopt=on"), 90).rest ==
        words_of("-Xcompiler=-Wall -dopt=on"));
  CHECK(runtime::read_nvcc_flags(words_of("-dc a.cu"), 90).is_separate);
  CHECK(!runtime::read_nvcc_flags(words_of("-rdc false"), 90).is_separate);
}

TEST_CASE("nvcc's flags: the target is the one that the GPU would take") {
  CHECK(target_of("-w") == "90");
  CHECK(target_of("-arch=native", 86) == "86");
  CHECK(target_of("-arch=sm_35") == "75");
  CHECK(target_of("-arch=sm_80") == "80");
  CHECK(target_of("-arch=compute_90a -code=sm_90a") == "90a");
  const char* several =
      "-gencode arch=compute_80,code=sm_80 -gencode=arch=compute_90a,code=[sm_90a,compute_90a] "
      "--generate-code arch=compute_120f,code=sm_120";
  CHECK(target_of(several) == "90a");
  CHECK(target_of(several, 100) == "80");
  CHECK(target_of(several, 121) == "120f");
  CHECK_THROWS_WITH(target_of("-arch=sm_90a", 120), ContainsSubstring("code for sm_90a cannot run"));
  CHECK_THROWS_WITH(target_of("-arch=hopper"), ContainsSubstring("names no architecture"));
}

TEST_CASE("nvcc's flags: the stand-in changes only what code is made") {
  const auto read = [](std::string_view flags) { return runtime::read_stand_in_flags(words_of(flags), 90); };
  const runtime::StandInFlags usual =
      read("-c a.cu -gencode arch=compute_80,code=sm_80 -o a.o -arch sm_120 -L lib -dlto");
  CHECK(usual.rest == words_of("-c a.cu -o a.o -L lib"));
  CHECK(usual.target->name() == "80");
  CHECK(read("a.cu").target->name() == "75");
  CHECK(read("a.cu -arch=sm_120").target->name() == "120");
  CHECK(read("-fatbin a.cu -arch=sm_80").target);
  CHECK(read("-cubin a.cu -arch=sm_80").rest == words_of("-cubin a.cu -arch=sm_80"));
  CHECK(runtime::with_at_least("c++20", words_of("-std c++17 a.cu")) == words_of("a.cu -std=c++20"));
  CHECK(runtime::with_at_least("c++20", words_of("--std=c++23")) == words_of("-std=c++23"));
}

TEST_CASE("nvcc's flags: a program that traps only for want of the a is told so") {
  const Folder folder;
  const std::string source = folder.write("main.cu", R"(__global__ void k(int arguments) {
  if (arguments > 1) __trap();
#ifndef __CUDA_ARCH_FEAT_SM90_ALL
  asm volatile("brkpt;");
#endif
}
int main(int count, char**) { k<<<1, 1>>>(count); return cudaDeviceSynchronize() != cudaSuccess; })");
  CHECK(warploom({"exec", source, "-arch=sm_90a"}).status == 0);
  CHECK_THAT(warploom({"exec", source}).errors, ContainsSubstring("Add -arch=sm_90a"));
  CHECK_THAT(warploom({"exec", source, "--", "trap"}).errors,
             ContainsSubstring("reaches a trap") && !ContainsSubstring("sm_90a"));
}

}  // namespace warploom::test
