// Code for sm_90a often has a fallback that traps or asserts, for when it is built without the `a`.
#pragma once

#include "app/native/build.h"
#include "sim/trace/record.h"

namespace warploom::app {

// If a kernel stopped at a line that would not stop it in a build with the `a`, its finding says so.
void explain_fallbacks(runtime::Record& record, const runtime::BuildRequest& request, const runtime::Built& built,
                       int architecture, const gpu::Toolkit& toolkit, Progress* progress);

}  // namespace warploom::app
