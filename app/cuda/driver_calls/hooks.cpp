// Calls of our own, by which the hooks in NVRTC and in Python's libraries tell what the driver is never told.
#include "app/cuda/driver_calls/table.h"
#include "app/cuda/images.h"

namespace warploom::runtime {
namespace {

constexpr unsigned kMostArrayAxes = 32;

// A torch tensor that is really the host's stands for one that was on the device all along. So its copy for a
// launch takes no time, and is no event.
void borrow_tensor(Runtime& runtime, Pointer<Address> result, Address from, size_t bytes) {
  require_argument(bytes > 0, "cuda.size_is_zero"_id);
  Buffer& buffer = add_buffer(runtime, Buffer::Kind::device, bytes);
  require_argument(runtime.memory.read(from, runtime.memory.bytes_of(buffer)), "cuda.bad_pointer"_id);
  buffer.filled = {0, bytes};
  if (buffer.written != nullptr) buffer.written->reset();
  runtime.give(result, buffer.address);
}

// The host sees the results now, so it also sees what the kernel printed, and its fault.
void return_tensor(Runtime& runtime, Address address, Address to) {
  Buffer* buffer = runtime.memory.find(address);
  require_argument(buffer != nullptr && !buffer->freed_at, "cuda.not_allocated"_id);
  if (const Extent& written = buffer->written_by_kernels; !written.empty())
    runtime.memory.write(to + written.first,
                         runtime.memory.bytes_of(*buffer).subspan(written.first, written.end - written.first));
  buffer->region->name = buffer->name;
  runtime.free(*buffer);
  if (runtime.fault || !runtime.printed.empty()) runtime.wait_for(runtime.timeline.end_of_all());
}

// Findings and views then speak of the array as the kernel's source does.
void describe_array(Runtime& runtime, Address address, Address name, Address type, Pointer<int64_t> sizes,
                    unsigned axes) {
  Buffer* buffer = runtime.memory.find(address);
  if (buffer == nullptr || buffer->freed_at || buffer->region == nullptr) return;
  require_argument(axes <= kMostArrayAxes, "cuda.bad_value"_id);
  const std::string parameter = take_text(runtime, name);
  for (auto& [start, other] : runtime.memory.buffers()) {
    if (!other.freed_at && other.region != nullptr && other.region->name == parameter) other.region->name = other.name;
  }
  buffer->region->name = parameter;
  buffer->element = element_named(take_text(runtime, type));
  buffer->element_bytes = buffer->element ? bytes_of(*buffer->element) : 0;
  buffer->region->element_bytes = std::max(buffer->element_bytes, 1);
  std::vector<int64_t>& shape = buffer->array_shape.emplace();
  uint64_t bytes = buffer->element_bytes;
  for (unsigned axis = 0; axis < axes; ++axis) bytes *= shape.emplace_back(runtime.take(sizes + axis));
  if (bytes != buffer->bytes) shape.clear();
}

}  // namespace

void add_hook_calls(DriverTable& table) {
  const auto add = [&](const char* name, auto serve) { table.add(name, serve, DriverTable::Needs::nothing); };
  add("warploom_find_nvrtc", [](Runtime& runtime, Address path, size_t room) {
    give_text(runtime, path, room, runtime.compiler.toolkit().nvrtc.string());
  });
  add("warploom_add_source", [](Runtime& runtime, Address path, Address text) {
    runtime.host.add_source(take_text(runtime, path), take_text(runtime, text));
  });
  add("warploom_hand_over",
      [](Runtime& runtime, Address cubin, Address ptx) { hand_over(runtime, cubin, take_text(runtime, ptx)); });
  add("warploom_name_kernel", [](Runtime& runtime, Address symbol, Address name) {
    runtime.modules.names_of_kernels[take_text(runtime, symbol)] = take_text(runtime, name);
  });
  add("warploom_set_line", [](Runtime& runtime, Address path, int line, Address assigned) {
    runtime.host.set_line(take_text(runtime, path), line, take_text(runtime, assigned));
  });
  add("warploom_borrow", borrow_tensor);
  add("warploom_return", return_tensor);
  add("warploom_describe", describe_array);
}

}  // namespace warploom::runtime
