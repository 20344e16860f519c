#include "gpu/compile/stand_ins.h"

#include <algorithm>

namespace warploom::gpu {
namespace {

constexpr const char* kPrelude = R"(#pragma once
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long long int64_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned int uint32_t;
typedef unsigned long long uint64_t;
typedef unsigned int uint;
namespace std {}
#define INFINITY (__builtin_bit_cast(float, 0x7f800000))
#define NAN (__builtin_bit_cast(float, 0x7fc00000))
#define M_PI 3.14159265358979323846
#define M_E 2.7182818284590452354
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
#define M_2_SQRTPI 1.12837916709551257390
)";

constexpr const char* kMath = R"(#pragma once
namespace std {
using ::abs; using ::ceil; using ::cos; using ::exp; using ::fabs; using ::floor; using ::fma; using ::fmax; using ::fmin;
using ::isinf; using ::isnan; using ::log; using ::max; using ::min; using ::pow; using ::sin; using ::sqrt; using ::tanh;
}
)";

constexpr const char* kIntegers = R"(#pragma once
#include <cuda/std/cstdint>
namespace std {
using ::int8_t; using ::int16_t; using ::int32_t; using ::int64_t; using ::size_t;
using ::uint8_t; using ::uint16_t; using ::uint32_t; using ::uint64_t;
}
)";

}  // namespace

std::vector<SourceFile> driver_header_for(const std::vector<SourceFile>& files) {
  const auto needs_it = [](const SourceFile& file) { return file.text.find("CUtensorMap") != std::string::npos; };
  if (std::ranges::none_of(files, needs_it)) return {};
  return {
      {"cuda.h", "#pragma once\ntypedef struct CUtensorMap_st { alignas(128) uint64_t opaque[16]; } CUtensorMap;\n"}};
}

const std::vector<SourceFile>& stand_in_headers() {
  static const std::vector<SourceFile> headers = [] {
    std::vector<SourceFile> all{
        {kPreludeName, kPrelude},
        {"cmath", kMath},
        {"algorithm", "#include <cmath>\n"},
        {"cstdint", kIntegers},
        {"stdint.h", "#include <cuda/std/cstdint>\n"},
        {"float.h", "#include <cuda/std/cfloat>\n"},
        {"cfloat", "#include <cuda/std/cfloat>\n"},
        {"limits.h", "#include <cuda/std/climits>\n"},
        {"climits", "#include <cuda/std/climits>\n"},
    };
    for (const std::string name : {"array", "limits", "tuple", "type_traits", "utility"}) {
      all.push_back({name, "#include <cuda/std/" + name + ">\nnamespace std { using namespace cuda::std; }\n"});
    }
    for (const char* empty : {"assert.h",
                              "cassert",
                              "chrono",
                              "cstddef",
                              "cstdio",
                              "cstdlib",
                              "cstring",
                              "ctime",
                              "cuda.h",
                              "cuda_runtime.h",
                              "cuda_runtime_api.h",
                              "device_launch_parameters.h",
                              "fstream",
                              "iomanip",
                              "iostream",
                              "math.h",
                              "numeric",
                              "random",
                              "stdbool.h",
                              "stddef.h",
                              "stdio.h",
                              "stdlib.h",
                              "string",
                              "string.h",
                              "sys/time.h",
                              "time.h",
                              "unistd.h",
                              "vector"}) {
      all.push_back({empty, ""});
    }
    return all;
  }();
  return headers;
}

}  // namespace warploom::gpu
