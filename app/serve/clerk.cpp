#include "app/serve/clerk.h"

#include <algorithm>

#include "gpu/compile/remote.h"
#include "sim/os/process.h"
#include "sim/os/surroundings.h"

namespace warploom::serve {
namespace {

// A source with host code is compiled a few times over.
constexpr double kRunsPerOrder = 3;

os::Parcel answer_to(std::string_view packed, const gpu::Compiler& compiler) try {
  const os::Parcel order = os::Parcel::unpack(packed);
  if (order.list("name").size() > kMostFiles) refuse("serve.many_files"_id, {{"most", kMostFiles}});
  os::Parcel made = compiler.answer(order, nullptr);
  if (made.pack().size() > kLargestAnswer) refuse("serve.large_answer"_id, {{"most", kLargestAnswer >> 20}});
  return made;
} catch (const InputError& error) {
  return gpu::failure_of(error);
}

}  // namespace

std::string ask_clerk(std::string_view order, const Limits& limits, const Progress& progress) try {
  os::Parcel request{{"order", std::string(order)}};
  request.put("limits", limits);
  const os::ScratchFolder scratch;  // a clerk that is ended cannot tidy up after itself
  os::Process clerk({os::program_folder() / "warploom", "serve", "--clerk"},
                    {.memory_bytes = limits.memory_bytes,
                     .environment = {"TMPDIR=" + scratch.path().string(), "WARPLOOM_TOKEN"},
                     .progress = &progress});
  clerk.allow(std::chrono::duration<double>(std::max(kRunsPerOrder * limits.seconds, 30.0)));
  clerk.write(request.pack());
  return os::Parcel::read([&](size_t bytes) { return clerk.read(bytes); }).pack();
} catch (const os::ProcessFailed& failure) {
  throw gpu::ToolFailed({"serve.gave_up"_id, {{"how", failure.message}}});
}

void act_as_clerk(const gpu::Toolkit& toolkit) {
  const os::ParentLink server;
  const os::Parcel request = os::ParentLink::receive();
  const auto limits = request.get<Limits>("limits");
  const gpu::Compiler::Options options{
      .seconds = limits.seconds, .memory_bytes = limits.memory_bytes, .is_confined = true};
  server.send(answer_to(request.text("order"), {toolkit, options}));
}

}  // namespace warploom::serve
