#include "gpu/compile/host_headers.h"

#include <algorithm>
#include <array>

#include "gpu/compile/stand_ins.h"
#include "sim/core/source_text.h"
#include "sim/core/text.h"

namespace warploom::gpu {
namespace {

// nvcc includes some of the standard library unasked, and one standard header brings others.
constexpr const char* kImplied = R"(
#include <cmath>
typedef unsigned short ushort;
typedef unsigned long ulong;
typedef unsigned long long uintptr_t;
typedef long long intptr_t;
typedef long ssize_t, off_t, time_t;
typedef unsigned char u_char, u_int8_t;
typedef unsigned short u_short, u_int16_t;
typedef unsigned int u_int, u_int32_t;
typedef unsigned long u_long, u_int64_t;
namespace std {
using ::size_t; using ::ptrdiff_t; using ::uintptr_t; using ::int8_t; using ::int16_t; using ::int32_t; using ::int64_t;
using ::uint8_t; using ::uint16_t; using ::uint32_t; using ::uint64_t; using ::printf; using ::memcpy; using ::memset;
using ::acos; using ::asin; using ::atan; using ::atan2; using ::cbrt; using ::copysign; using ::cosh; using ::erf;
using ::exp2; using ::expm1; using ::fmod; using ::hypot; using ::isfinite; using ::log10; using ::log1p; using ::log2;
using ::rint; using ::round; using ::sinh; using ::tan; using ::trunc; using ::expf; using ::fabsf; using ::fmaf;
using ::logf; using ::powf; using ::sqrtf; using ::sinf; using ::cosf; using ::tanf; using ::tanhf; using ::floorf;
using ::ceilf; using ::fmaxf; using ::fminf; using ::fmodf; using ::roundf; using ::lround; using ::lrint;
using ::llround; using ::signbit; using ::erfc; using ::tgamma; using ::lgamma; using ::ldexp; using ::frexp;
using ::modf; using ::nearbyint; using ::remainder; using ::fdim; using ::nextafter; using ::asinh; using ::acosh;
using ::atanh;
}
)";

// The C library's macros, with the values that they have on Linux. nvcc also still takes `register`.
constexpr auto kImpliedMacros = std::to_array<std::array<std::string_view, 2>>({
    {"RAND_MAX", " 2147483647"},
    {"EXIT_SUCCESS", " 0"},
    {"EXIT_FAILURE", " 1"},
    {"EOF", " (-1)"},
    {"HUGE_VALF", " INFINITY"},
    {"HUGE_VAL", " ((double)INFINITY)"},
    {"MAXFLOAT", " 3.40282347e+38F"},
    {"M_PI_2", " 1.57079632679489661923"},
    {"M_PI_4", " 0.78539816339744830962"},
    {"M_1_PI", " 0.31830988618379067154"},
    {"M_2_PI", " 0.63661977236758134308"},
    {"M_LN2", " 0.69314718055994530942"},
    {"M_LN10", " 2.30258509299404568402"},
    {"M_LOG2E", " 1.4426950408889634074"},
    {"M_LOG10E", " 0.43429448190325182765"},
    {"PRId32", " \"d\""},
    {"PRIu32", " \"u\""},
    {"PRIx32", " \"x\""},
    {"PRId64", " \"lld\""},
    {"PRIu64", " \"llu\""},
    {"PRIx64", " \"llx\""},
    {"offsetof", "(type, member) ((size_t)&((type*)0)->member)"},
    {"register", ""},
});

bool mentions(std::string_view text, std::string_view word) { return text.find(word) != std::string_view::npos; }

bool starts_with_any(std::string_view name, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return name.starts_with(start); });
}

// A source must not learn this way which other files the machine has.
bool toolkit_has(const Toolkit& toolkit, std::string_view name) {
  if (toolkit.headers.empty() || name.starts_with('/') || mentions(name, "..")) return false;
  return std::ranges::any_of(toolkit.include_folders, [&](const std::string& folder) {
    std::error_code ignored;
    return is_regular_file(toolkit.headers / folder / name, ignored);
  });
}

// The larger headers take a while to compile, so each comes only if it is wanted.
std::string prelude_for(std::string_view text) {
  std::string prelude = std::ranges::find(stand_in_headers(), kPreludeName, &SourceFile::name)->text + kImplied;
  if (mentions(text, "_MAX") || mentions(text, "_MIN") || mentions(text, "_EPSILON") || mentions(text, "CHAR_BIT") ||
      mentions(text, "FLT_") || mentions(text, "DBL_"))
    prelude += "#include <cfloat>\n#include <climits>\n#include <stdint.h>\n";
  if (mentions(text, "numeric_limits")) prelude += "#include <limits>\n";
  const std::string code = only_code(text);
  for (const auto& [name, meaning] : kImpliedMacros) {
    const bool is_users = mentions(text, fmt::format("define {} ", name));
    if (mentions(name == "register" ? code : text, name) && !is_users)
      prelude += fmt::format("#ifndef {0}\n#define {0}{1}\n#endif\n", name, meaning);
  }
  return prelude;
}

// cub::BlockReduce is in cub/block/block_reduce.cuh.
std::string cub_parts_in(std::string_view text, const Toolkit& toolkit) {
  std::string includes;
  for (const std::string_view level : {"Block", "Warp"}) {
    for (size_t at = text.find(level); at != std::string_view::npos; at = text.find(level, at + 1)) {
      std::string name;
      for (size_t i = at; i < text.size() && is_name_letter(text[i]); ++i)
        name += (i > at && text[i] <= 'Z' ? "_" : "") + lower_case(text.substr(i, 1));
      const std::string header = fmt::format("cub/{}/{}.cuh", lower_case(level), name);
      if (toolkit_has(toolkit, header)) includes += fmt::format("#include <{}>\n", header);
    }
  }
  return includes;
}

// Nothing if the header is to be used as it is, or to be reported as missing.
std::optional<std::string> stand_in_for(std::string_view name, bool is_quoted, std::string_view code,
                                        const Toolkit& toolkit) {
  if (name == "cub/cub.cuh") return cub_parts_in(code, toolkit);
  if (name == "inttypes.h" || name == "cinttypes") return "#include <cstdint>\n";
  if (name.starts_with("cub/device/")) return "";
  if (name.starts_with("thrust/")) {
    const bool is_for_kernels = starts_with_any(name.substr(7), {"complex", "functional", "pair", "swap", "tuple"});
    if (is_for_kernels && mentions(code, "thrust")) return std::nullopt;
    return mentions(code, "thrust::get") || mentions(code, "thrust::tuple") ? "#include <thrust/tuple.h>\n" : "";
  }
  if (name == "curand_kernel.h" && !mentions(code, "curand")) return "";
  const bool is_for_the_device = name.ends_with(".cuh") || name.ends_with(".cu") || name.ends_with("_kernel.h");
  const bool is_a_librarys =
      starts_with_any(name, {"cublas", "cudnn", "cufft", "curand", "cusolver", "cusparse", "nvToolsExt", "nvtx",
                             "helper_", "cuda_profiler", "omp.h", "bits/", "opencv2/"});
  if (is_for_the_device || toolkit_has(toolkit, name) || (is_quoted && !is_a_librarys)) return std::nullopt;
  return "";
}

}  // namespace

std::vector<SourceFile> stand_ins_for_host_headers(const std::vector<SourceFile>& files, const Toolkit& toolkit) {
  std::string text;
  for (const SourceFile& file : files) text += file.text + '\n';
  const std::string code = only_code(text);
  std::vector<SourceFile> stand_ins{{kPreludeName, prelude_for(text)}};
  for (const TextRun& run : runs_of(text)) {
    const std::string_view line = std::string_view(text).substr(run.first, run.end - run.first);
    const size_t open = line.find_first_of("<\"");
    if (run.kind != TextRun::Kind::directive || open == std::string_view::npos ||
        trimmed(line.substr(1, open - 1)) != "include")
      continue;
    const std::string_view name = line.substr(open + 1, line.find_first_of(">\"", open + 1) - open - 1);
    if (std::ranges::count(stand_in_headers(), name, &SourceFile::name) > 0) continue;
    if (const auto stand_in = stand_in_for(name, line[open] == '"', code, toolkit))
      stand_ins.emplace_back(std::string(name), *stand_in);
  }
  return stand_ins;
}

}  // namespace warploom::gpu
