// A whole program: its calls on the host, and what they set going in each stream of each device.
#pragma once

#include "app/program/program_trace.h"
#include "app/ui/views/view.h"

namespace warploom::ui {

struct HostView : Frame {
  const app::ProgramTrace& program;
  const std::vector<runtime::HostEvent>& events;  // the simulated ones
};

Colour colour_of(const Theme& theme, const runtime::HostEvent& event);
std::string in_time(double microseconds);
Message call_of(const runtime::HostEvent& event);
Message describe(const runtime::HostEvent& event);
// A launch that was kept also opens.
void select_call(const HostView& view, size_t index);

}  // namespace warploom::ui
