#include "sim/device/inputs.h"

#include <libdeflate.h>

#include <algorithm>
#include <future>

#include "sim/core/bytes.h"
#include "sim/core/error.h"

namespace warploom {
namespace {

std::launch policy_for(const Buffer& buffer, int host_threads) {
  constexpr uint64_t kBytesWorthAThread = 1 << 20;
  return host_threads > 1 && buffer.bytes() >= kBytesWorthAThread ? std::launch::async : std::launch::deferred;
}

}  // namespace

PlacedInputs::PlacedInputs(const Inputs& inputs, const ptx::Module* module, int host_threads)
    : launch{inputs.shape, inputs.parameters}, buffers_(inputs.buffers), host_threads_(host_threads) {
  std::vector<std::future<void>> fills;
  std::vector<uint64_t> handles;
  for (const Buffer& buffer : buffers_) {
    uint64_t address = 0;
    if (buffer.variable.empty()) {
      address = device.allocate(buffer.region()).address;
    } else if (module != nullptr) {
      const auto variable = std::ranges::find(module->variables, buffer.variable, &ptx::Variable::name);
      if (variable != module->variables.end()) address = device.load(*module)[variable - module->variables.begin()];
    }
    std::byte* data = device.at(address, buffer.bytes());
    if (data == nullptr && buffer.bytes() > 0)
      refuse("launch.no_variable"_id, {{"name", buffer.name}, {"bytes", buffer.bytes()}});
    memory_.emplace_back(data, buffer.bytes());
    if (buffer.fill)
      fills.push_back(std::async(policy_for(buffer, host_threads), std::cref(buffer.fill), memory_.back()));
    std::optional<Texture> texture = buffer.texture;
    if (texture) texture->address = address;
    handles.push_back(texture ? device.add_texture(*texture) : address);
  }
  for (std::future<void>& fill : fills) fill.get();
  for (const Inputs::Pointer& pointer : inputs.pointers) {
    char* place = &launch.parameters[pointer.offset];
    write_as(place, read_as<uint64_t>(place) + handles[pointer.buffer]);
  }
}

void PlacedInputs::refill() const {
  for (size_t i = 0; i < buffers_.size(); ++i) {
    if (buffers_[i].fill) {
      buffers_[i].fill(memory_[i]);
    } else {
      std::ranges::fill(memory_[i], std::byte{0});
    }
  }
}

std::vector<BufferSummary> PlacedInputs::summaries() const {
  std::vector<BufferSummary> all;
  all.reserve(buffers_.size());
  for (size_t i = 0; i < buffers_.size(); ++i) all.push_back(summary_of(buffers_[i], memory_[i], host_threads_));
  return all;
}

BufferSummary summary_of(const Buffer& buffer, std::span<const std::byte> bytes, int host_threads) {
  constexpr size_t kMostSamples = 4096;
  std::future<double> sum = std::async(policy_for(buffer, host_threads), sum_elements, buffer.element, bytes);
  BufferSummary summary{buffer.name, libdeflate_crc32(0, bytes.data(), bytes.size()), sum.get()};
  const size_t step = (buffer.count / kMostSamples | 1) * warploom::bytes_of(buffer.element);
  for (size_t at = 0; at + warploom::bytes_of(buffer.element) <= bytes.size(); at += step)
    summary.samples.push_back(load_element(buffer.element, &bytes[at]));
  return summary;
}

}  // namespace warploom
