// warploom-nvrtc LIBRARY: compiles one request with NVRTC, which can run away or abort its caller.
#include <nvrtc.h>

#include <algorithm>

#include "sim/os/confinement.h"
#include "sim/os/files.h"
#include "sim/os/library.h"
#include "sim/os/packed_message.h"
#include "sim/os/parcel.h"
#include "sim/os/reason.h"
#include "sim/os/system.h"
#include "sim/ptx/module.h"

namespace warploom::gpu {
namespace {

using os::Parcel;

std::vector<const char*> pointers_to(const std::vector<std::string_view>& items) {
  std::vector<const char*> pointers;
  pointers.reserve(items.size());
  for (const std::string_view& item : items)
    pointers.push_back(item.data());  // NOLINT(bugprone-suspicious-stringview-data-usage): each is a whole std::string
  return pointers;
}

std::string output_of(const os::Library& nvrtc, nvrtcProgram program, const std::string& what) {
  if (!nvrtc.has(("nvrtcGet" + what).c_str())) return {};
  size_t size = 0;
  nvrtc.find<nvrtcResult(nvrtcProgram, size_t*)>(("nvrtcGet" + what + "Size").c_str())(program, &size);
  std::string bytes(size, '\0');
  if (size > 0) nvrtc.find<nvrtcResult(nvrtcProgram, char*)>(("nvrtcGet" + what).c_str())(program, bytes.data());
  return bytes;
}

std::string text_of(const os::Library& nvrtc, nvrtcProgram program, const std::string& what) {
  const std::string bytes = output_of(nvrtc, program, what);
  return bytes.substr(0, bytes.find('\0'));
}

// NVRTC opens whatever file a source names, and its own second library once it has begun.
[[maybe_unused]] void confine(const os::Path& headers, const os::Path& nvrtc) {
  std::vector<os::Path> readable{headers};
  for (const auto& entry : std::filesystem::directory_iterator(nvrtc.parent_path())) {
    if (entry.path().filename().string().starts_with("libnvrtc-builtins")) readable.push_back(entry.path());
  }
  if (!os::Confinement(readable).enter()) refuse("system.no_confinement"_id, {{"reason", os::reason_for()}});
}

void compile(const os::Library& nvrtc, const Parcel& request, Parcel& answer) {
  const auto check = [&](nvrtcResult result) {
    if (result != NVRTC_SUCCESS)
      refuse("compile.nvrtc_failed"_id, {{"words", WARPLOOM_FIND(nvrtc, nvrtcGetErrorString)(result)}});
  };
  int major = 0;
  int minor = 0;
  check(WARPLOOM_FIND(nvrtc, nvrtcVersion)(&major, &minor));
  answer["compiler"] = fmt::format("NVRTC {}.{}", major, minor);
  answer.put("version", 1000 * major + 10 * minor);
  int count = 0;
  check(WARPLOOM_FIND(nvrtc, nvrtcGetNumSupportedArchs)(&count));
  std::vector<int> architectures(count);
  check(WARPLOOM_FIND(nvrtc, nvrtcGetSupportedArchs)(architectures.data()));
  answer.put_all("architectures", architectures);
  const std::vector<const char*> names = pointers_to(request.list("name"));
  const std::vector<const char*> texts = pointers_to(request.list("text"));
  const std::vector<const char*> options = pointers_to(request.list("option"));
  if (names.empty()) return;
  if (std::ranges::count(request.list("option"), "-enable-tile") > 0 && !nvrtc.has("nvrtcGetTileIR")) {
    answer["too_old"] = os::packed({"compile.too_old_for_tiles"_id, {{"major", major}, {"minor", minor}}});
    return;
  }

  nvrtcProgram program = nullptr;
  check(WARPLOOM_FIND(nvrtc, nvrtcCreateProgram)(&program, texts[0], names[0], int(names.size()) - 1, texts.data() + 1,
                                                 names.data() + 1));
  const std::string& instance = request.text("instance");
  if (!instance.empty()) check(WARPLOOM_FIND(nvrtc, nvrtcAddNameExpression)(program, instance.c_str()));
  const nvrtcResult result = WARPLOOM_FIND(nvrtc, nvrtcCompileProgram)(program, int(options.size()), options.data());
  answer["log"] = text_of(nvrtc, program, "ProgramLog");
  answer["ptx"] = text_of(nvrtc, program, "PTX");  // it is there even if ptxas refused it
  check(result);
  answer["cubin"] = output_of(nvrtc, program, "CUBIN");
  answer["tile_ir"] = output_of(nvrtc, program, "TileIR");
  const char* symbol = "";
  if (!instance.empty()) check(WARPLOOM_FIND(nvrtc, nvrtcGetLoweredName)(program, instance.c_str(), &symbol));
  answer["symbol"] = symbol;
}

}  // namespace
}  // namespace warploom::gpu

int main(int count, char** arguments) try {
  using namespace warploom;
  if (count != 2) return 2;
  const os::ParentLink parent;
  const os::Parcel request = os::ParentLink::receive();
  os::Parcel answer;
  try {
    const os::Library nvrtc(arguments[1]);
    if constexpr (!os::kIsWindows) {
      os::mount_folder(request.text("headers"), ptx::kToolkitMount);
      if (request.get<bool>("is_confined")) gpu::confine(request.text("headers"), arguments[1]);
    }
    gpu::compile(nvrtc, request, answer);
  } catch (const InputError& error) {
    answer["failure"] = os::packed(error.message);
  }
  parent.send(answer);
} catch (...) {
  return 1;
}
