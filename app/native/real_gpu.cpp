#include "app/native/real_gpu.h"

#include "app/native/nvcc.h"
#include "app/native/protocol.h"
#include "gpu/worker/worker.h"

namespace warploom::runtime {
namespace {

constexpr const char* kCupti = "libcupti.so.13";
constexpr uint32_t kLongestName = 1 << 20;

os::Path folder_of_cupti(const gpu::Toolkit& toolkit) {
  const os::Path root = toolkit.ptxas.parent_path().parent_path();
  for (const os::Path& folder : {toolkit.nvrtc.parent_path(), root / "extras/CUPTI/lib64"}) {
    if (std::error_code absent; exists(folder / kCupti, absent)) return folder;
  }
  throw gpu::ToolMissing(Message("native.no_cupti"_id, {{"folder", root.string()}}));
}

std::optional<Seen> next_from(os::Guest& guest) {
  Sighting sighting;
  if (!guest.receive(std::as_writable_bytes(std::span(&sighting, 1)))) return std::nullopt;
  if (sighting.kind > Sighting::Kind::last || sighting.name_bytes > kLongestName) refuse("native.overwritten"_id);
  Seen seen{sighting, std::string(sighting.name_bytes, '\0')};
  return guest.receive(std::as_writable_bytes(std::span(seen.name))) ? std::optional(seen) : std::nullopt;
}

}  // namespace

std::vector<std::string> flags_for_a_real_gpu(const Target& target, const gpu::Toolkit& toolkit) {
  const std::string cupti = folder_of_cupti(toolkit);
  const std::string libraries = toolkit.nvrtc.parent_path();
  return {fmt::format("-gencode=arch=compute_{0},code=sm_{0}", target.name()),
          "-Wno-deprecated-gpu-targets",
          "-isystem=" + (client_folder() / "include").string(),
          "-isystem=" + (client_folder() / "library_headers").string(),
          "-L" + cupti,
          "-L" + libraries,
          fmt::format("-Xlinker=-rpath,{}:{}", cupti, libraries),
          fmt::format("-Xlinker=--whole-archive,{},--no-whole-archive", (client_folder() / kWatcher).string()),
          fmt::format("-l:{}", kCupti)};
}

Watched watch(const Built& built, const Invocation& invocation, const Progress* progress) {
  const os::ScratchFolder scratch;
  os::Guest guest(built.written_to(scratch.path()), {invocation.arguments, invocation.folder, os::Streams::captured,
                                                     kChannel, kSharedFile, 0, progress, invocation.limits});
  Watched watched;
  while (std::optional<Seen> seen = next_from(guest)) {
    if (seen->kind == Sighting::Kind::failure) throw gpu::GpuError({"native.not_watched"_id, {{"why", seen->name}}});
    if (seen->kind == Sighting::Kind::last) {
      watched.is_complete = true;
      guest.send(".");
    } else {
      watched.seen.push_back(std::move(*seen));
    }
  }
  watched.ending = guest.finish();
  return watched;
}

}  // namespace warploom::runtime
