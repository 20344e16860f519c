// A page has no compilers. What its site does not have ready, it asks of the server that it came from.
#include "gpu/compile/compiler.h"
#include "gpu/compile/remote.h"
#include "sim/os/browser.h"

namespace warploom::gpu {
namespace {

constexpr const char* kAddress = "compile";
constexpr std::chrono::milliseconds kPauseInTyping(300);

}  // namespace

bool page_has_a_server() {
  static bool has_greeted = false;
  if (!has_greeted) has_greeted = os::fetch({kAddress}).body == kServerGreeting;
  return has_greeted;
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): elsewhere it needs the toolkit
os::Parcel Compiler::answer(const os::Parcel& order, Progress* progress) const {
  if (!page_has_a_server()) throw ToolMissing("site.not_compiled"_id);
  if (progress != nullptr) {
    progress->begin("stage.compiling"_id);
    // Each key that is pressed cancels the last one's work, so a server is asked only when the typist stops.
    if (!order.has("tool")) os::rest(kPauseInTyping);
    progress->stop_if_cancelled();
  }
  const os::WebAnswer answer = os::fetch({kAddress, order.pack(), kOrderType});
  if (answer.status == 0) throw ToolFailed("site.server_gone"_id);
  return read_answer(answer.body);
}

}  // namespace warploom::gpu
