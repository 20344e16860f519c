#include "gpu/worker/worker.h"

#include "sim/device/tensor_map.h"
#include "sim/os/packed_message.h"

namespace warploom::gpu {
namespace {

using os::Parcel;

constexpr double kSecondsToStart = 60;

// Generous, so that only a kernel can use up its time.
double seconds_to_move(uint64_t bytes, const WorkerOptions& options) {
  return double(bytes) / (options.remote.empty() ? 2e8 : 1e6);
}

std::vector<std::string> command_for(const WorkerOptions& options) {
  if (options.remote.empty()) return {options.program};
  // There is no terminal on which ssh could ask for a password.
  return {options.ssh,           "-T", "-C", "-o", "BatchMode=yes", "-o", "ServerAliveInterval=5", "--", options.remote,
          options.remote_program};
}

}  // namespace

Worker::Worker(const WorkerOptions& options, const Progress* progress)
    : options_(options), process_(command_for(options), {.progress = progress}) {
  const Parcel greeting = ask(nullptr, kSecondsToStart);
  if (greeting.text("version") != kProtocolVersion) {
    throw GpuError(
        Message("worker.other_version"_id, {{"theirs", greeting.text("version")}, {"ours", kProtocolVersion}}));
  }
  Parcel request{{"do", "open"}};
  request.put<int32_t>("device", options.device);
  const Parcel answer = ask(&request, kSecondsToStart);
  name_ = answer.text("name");
  properties_ = answer.get<DeviceProperties>("properties");
}

Parcel Worker::ask(const Parcel* request, double seconds) {
  const Message who =
      options_.remote.empty() ? Message("worker.here"_id) : Message("worker.remote"_id, {{"host", options_.remote}});
  try {
    process_.allow(std::chrono::duration<double>(seconds));
    if (request != nullptr) request->write([&](std::string_view bytes) { process_.write(bytes); });
    Parcel answer = Parcel::read([&](size_t bytes) { return process_.read(bytes); });
    if (answer.has("failure"))
      throw GpuError(os::unpack_message(answer.text("failure")), answer.get<FailureCause>("cause"));
    return answer;
  } catch (const os::ProcessFailed& failure) {
    if (failure.why == os::ProcessFailed::Why::ended) {
      throw GpuError(Message(request == nullptr ? "worker.not_started"_id : "worker.lost"_id,
                             {{"worker", who}, {"how", failure.message}}));
    }
    if (request == nullptr || request->text("do") != "launch") throw GpuError({"worker.silent"_id, {{"worker", who}}});
    throw GpuError({"worker.kernel_timed_out"_id, {{"seconds", options_.seconds}}});
  } catch (const InputError& error) {
    throw GpuError({"worker.not_understood"_id, {{"worker", who}, {"problem", error.message}}});
  }
}

void Worker::send_inputs(const Inputs& inputs) {
  Parcel request{{"do", "inputs"}};
  std::vector<BufferLayout> layouts;
  input_bytes_ = 0;
  for (const Buffer& buffer : inputs.buffers) {
    layouts.push_back({buffer.bytes(), buffer.texture.value_or(Texture())});
    std::string contents(buffer.fill ? buffer.bytes() : 0, '\0');
    if (buffer.fill) buffer.fill(std::as_writable_bytes(std::span(contents)));
    request.add("contents", std::move(contents));
    request.add("variable", buffer.variable);
    input_bytes_ += buffer.bytes();
  }
  request.put_all("buffers", layouts);
  ask(&request, kSecondsToStart + seconds_to_move(input_bytes_, options_));
}

Parcel Worker::launch(const Launchable& code, const Inputs& inputs, LaunchOrder order) {
  if (code.grid_counts_clusters)
    order.shape = {order.shape.clusters(), order.shape.block, order.shape.dynamic_shared_bytes};
  Parcel request{{"do", "launch"},
                 {"cubin", code.cubin},
                 {"symbol", code.symbol},
                 {"parameters", inputs.parameters},
                 {"log_start", code.log_start}};
  request.put("order", order);
  request.put_all("offsets", code.parameter_offsets);
  request.put_all("pointers", inputs.pointers);
  std::vector<TensorMap> maps;
  maps.reserve(inputs.tensor_maps.size());
  for (const uint32_t offset : inputs.tensor_maps)
    maps.push_back(TensorMap::from_bytes(reinterpret_cast<const std::byte*>(&inputs.parameters[offset])));
  request.put_all("map_offsets", inputs.tensor_maps);
  request.put_all("maps", maps);
  for (const std::string& variable : code.variables) request.add("global", variable);
  return ask(&request, options_.seconds +
                           seconds_to_move((input_bytes_ + order.log_bytes) * (order.timed_launches + 1), options_));
}

}  // namespace warploom::gpu
