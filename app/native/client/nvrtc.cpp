// Stands before NVIDIA's own NVRTC, to ask for source lines, and to tell the runtime the source and PTX of each cubin.
#include <dlfcn.h>
#include <nvrtc.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "app/native/client/forward.h"

using warploom::runtime::client::ask;
using warploom::runtime::client::type_of;

namespace {

// It looks for its second library by name alone, and finds it if that is loaded already.
void* load_nvrtc() {
  std::array<char, PATH_MAX> path{};
  ask("warploom_find_nvrtc", path.data(), path.size() - 32);
  void* library = ::dlopen(path.data(), RTLD_LAZY);
  if (library == nullptr) std::fprintf(stderr, "warploom: %s\n", ::dlerror()), ::_exit(2);
  int major = 0;
  int minor = 0;
  reinterpret_cast<decltype(&nvrtcVersion)>(::dlsym(library, "nvrtcVersion"))(&major, &minor);
  std::sprintf(std::strrchr(path.data(), '/'), "/libnvrtc-builtins.so.%d.%d", major, minor);
  ::dlopen(path.data(), RTLD_LAZY);
  return library;
}

void* in_nvrtc(const char* name) {
  static void* library = nullptr;
  if (library == nullptr) library = load_nvrtc();
  return ::dlsym(library, name);
}

void add_source(const char* name, const char* text) {
  std::array<char, PATH_MAX> folder{};
  std::array<char, 2 * size_t{PATH_MAX}> path{};
  const bool is_whole = name[0] == '/' || ::getcwd(folder.data(), folder.size()) == nullptr;
  std::snprintf(path.data(), path.size(), "%s/%s", is_whole ? "" : folder.data(), name);
  ask("warploom_add_source", path.data(), text);
}

}  // namespace

#define NVIDIAS(name) reinterpret_cast<decltype(&(name))>(in_nvrtc(#name))
#define PASS_ON(name)                                                     \
  [[gnu::used]] static decltype(&(name)) find_##name() {                  \
    return [](auto... arguments) { return NVIDIAS(name)(arguments...); }; \
  }                                                                       \
  [[gnu::ifunc("find_" #name)]] decltype(type_of(name))::type name;

// NOLINTBEGIN(readability-redundant-declaration, readability-inconsistent-declaration-parameter-name,
// misc-use-anonymous-namespace)
extern "C" {

// clang-format off
PASS_ON(nvrtcGetErrorString) PASS_ON(nvrtcVersion) PASS_ON(nvrtcGetNumSupportedArchs) PASS_ON(nvrtcGetSupportedArchs)
PASS_ON(nvrtcDestroyProgram) PASS_ON(nvrtcGetPTXSize) PASS_ON(nvrtcGetPTX) PASS_ON(nvrtcGetCUBINSize)
PASS_ON(nvrtcGetProgramLogSize) PASS_ON(nvrtcGetProgramLog) PASS_ON(nvrtcAddNameExpression) PASS_ON(nvrtcGetLoweredName)
PASS_ON(nvrtcGetTileIRSize) PASS_ON(nvrtcGetTileIR)

nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source, const char* name, int count,
                               const char* const* headers, const char* const* header_names) {
  // clang-format on
  const nvrtcResult result = NVIDIAS(nvrtcCreateProgram)(program, source, name, count, headers, header_names);
  if (result != NVRTC_SUCCESS) return result;
  add_source(name == nullptr || *name == '\0' ? "default_program" : name, source);
  for (int i = 0; i < count; ++i) add_source(header_names[i], headers[i]);
  return result;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char* const* options) {
  const auto gives_lines = [](std::string_view it) {
    return it == "-G" || it.ends_with("-device-debug") || it.ends_with("lineinfo") || it.ends_with("line-info");
  };
  if (count < 0 || (count > 0 && options == nullptr) || std::any_of(options, options + count, gives_lines))
    return NVIDIAS(nvrtcCompileProgram)(program, count, options);
  auto** const all = static_cast<const char**>(std::calloc(count + 1, sizeof(char*)));
  *std::copy_n(options, count, all) = "-lineinfo";
  const nvrtcResult result = NVIDIAS(nvrtcCompileProgram)(program, count + 1, all);
  std::free(static_cast<void*>(all));
  return result;
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char* cubin) {
  const nvrtcResult result = NVIDIAS(nvrtcGetCUBIN)(program, cubin);
  size_t cubin_bytes = 0;
  size_t ptx_bytes = 0;
  nvrtcGetCUBINSize(program, &cubin_bytes);
  nvrtcGetPTXSize(program, &ptx_bytes);
  if (result != NVRTC_SUCCESS || cubin_bytes == 0 || ptx_bytes == 0) return result;
  auto* const ptx = static_cast<char*>(std::malloc(ptx_bytes));
  if (nvrtcGetPTX(program, ptx) == NVRTC_SUCCESS) ask("warploom_hand_over", cubin, ptx);
  std::free(ptx);
  return result;
}
}
// NOLINTEND(readability-redundant-declaration, readability-inconsistent-declaration-parameter-name,
// misc-use-anonymous-namespace)
