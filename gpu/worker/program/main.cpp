// warploom-worker: launches kernels on a real GPU, as told on its standard streams. It needs only the
// driver. A kernel that faults or hangs takes this process with it, and not the app.
#include <fmt/format.h>

#include <array>
#include <cstdlib>
#include <vector>

#include "gpu/worker/program/gate.h"
#include "gpu/worker/program/memory.h"
#include "sim/device/inputs.h"
#include "sim/os/packed_message.h"
#include "sim/os/parcel.h"

namespace warploom::gpu {
namespace {

using os::Parcel;

Parcel open_device(int number) {
  CUdevice device = 0;
  CUcontext context = nullptr;
  CALL_DRIVER(cuInit, 0);
  CALL_DRIVER(cuDeviceGet, &device, number);
  CALL_DRIVER(cuDevicePrimaryCtxRetain, &context, device);
  CALL_DRIVER(cuCtxSetCurrent, context);
  const auto ask = [&](CUdevice_attribute attribute) {
    int value = 0;
    CALL_DRIVER(cuDeviceGetAttribute, &value, attribute, device);
    return value;
  };
  DeviceProperties properties{
      .architecture =
          10 * ask(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) + ask(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
      .sms = ask(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
      .warps_per_sm = ask(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR) / kWarpSize,
      .blocks_per_sm = ask(CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR),
      .registers_per_sm = ask(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR),
      .shared_bytes_per_sm = ask(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR),
      .shared_bytes_per_block = ask(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
      .shared_bytes_reserved = ask(CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK),
      .l2_bytes = ask(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
      .clock_khz = ask(CU_DEVICE_ATTRIBUTE_CLOCK_RATE),
      .memory_clock_khz = ask(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE),
      .memory_bus_bits = ask(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH),
  };
  CALL_DRIVER(cuDriverGetVersion, &properties.driver_version);
  std::array<char, 256> name{};
  CALL_DRIVER(cuDeviceGetName, name.data(), int(name.size()), device);
  Parcel answer{{"name", name.data()}};
  answer.put("properties", properties);
  return answer;
}

std::vector<DeviceBuffer> take_inputs(Parcel& request) {
  std::vector<DeviceBuffer> buffers;
  for (const BufferLayout& layout : request.get_all<BufferLayout>("buffers")) {
    const size_t number = buffers.size();
    buffers.emplace_back(layout, std::move(request[fmt::format("contents.{}", number)]),
                         request[fmt::format("variable.{}", number)]);
  }
  return buffers;
}

class Launcher {
 public:
  Launcher(const Parcel& request, std::vector<DeviceBuffer>& buffers)
      : request_(request),
        order_(request.get<LaunchOrder>("order")),
        buffers_(buffers),
        parameters_(request.text("parameters")) {
    CALL_DRIVER(cuModuleLoadData, &module_, request.text("cubin").data());
    CALL_DRIVER(cuModuleGetFunction, &function_, module_, request.text("symbol").c_str());
    if (order_.shape.dynamic_shared_bytes > 0) {
      CALL_DRIVER(cuFuncSetAttribute, function_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                  int(order_.shape.dynamic_shared_bytes));
    }
    if (order_.shape.cluster_size() > kLargestPortableCluster)
      CALL_DRIVER(cuFuncSetAttribute, function_, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1);
    for (DeviceBuffer& buffer : buffers) buffer.bind(module_);
    fill_in_addresses();
    for (const uint32_t offset : request.get_all<uint32_t>("offsets")) arguments_.push_back(&parameters_.at(offset));
    for (const std::string_view name : request.list("global")) keep_variable(std::string(name));
    if (order_.log_bytes > 0) {
      CUdeviceptr variable = 0;
      CALL_DRIVER(cuMemAlloc, &log_, order_.log_bytes);
      WARPLOOM_FIND(driver(), cuModuleGetGlobal)(&variable, nullptr, module_, kLogVariable);
      variable != 0 ? CALL_DRIVER(cuMemcpyHtoD, variable, &log_, sizeof(log_)) : arguments_.push_back(&log_);
    }
    for (CUevent& event : events_) CALL_DRIVER(cuEventCreate, &event, CU_EVENT_DEFAULT);
  }

  Parcel run() {
    Parcel answer;
    launch(nullptr);
    Gate gate;
    answer["printed"] = os::ParentLink::printed();
    for (size_t i = 0; order_.wants_outputs && i < buffers_.size(); ++i) answer.add("output", buffers_[i].download());
    std::vector<double> microseconds;
    for (int i = 0; i < std::max(order_.timed_launches, 1); ++i) {
      if (order_.timed_launches > 0 && log_ != 0) move_buffers(i % kPlacements);
      if (order_.timed_launches > 0) microseconds.push_back(launch(order_.is_cooperative ? nullptr : &gate));
      std::string log(order_.log_bytes, '\0');
      if (!log.empty()) CALL_DRIVER(cuMemcpyDtoH, log.data(), log_, log.size());
      answer.add("log", std::move(log));
    }
    for (DeviceBuffer& buffer : buffers_) buffer.move_to(std::nullopt);
    os::ParentLink::printed();

    LaunchResult result;
    CALL_DRIVER(cuFuncGetAttribute, &result.registers, CU_FUNC_ATTRIBUTE_NUM_REGS, function_);
    CALL_DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor, &result.blocks_per_sm, function_,
                int(order_.shape.block.volume()), order_.shape.dynamic_shared_bytes);
    std::vector<uint64_t> addresses;
    addresses.reserve(buffers_.size());
    for (const DeviceBuffer& buffer : buffers_) addresses.push_back(buffer.address());
    answer.put("result", result);
    answer.put_all("microseconds", microseconds);
    answer.put_all("addresses", addresses);
    if (log_ != 0) CALL_DRIVER(cuMemFree, log_);
    return answer;
  }

 private:
  static constexpr int kLargestPortableCluster = 8;

  void fill_in_addresses() {
    const auto room_at = [&](size_t offset, size_t bytes) { return &parameters_.at(offset + bytes - 1) - (bytes - 1); };
    for (const Inputs::Pointer& pointer : request_.get_all<Inputs::Pointer>("pointers")) {
      char* place = room_at(pointer.offset, sizeof(uint64_t));
      write_as(place, read_as<uint64_t>(place) + buffers_.at(pointer.buffer).handle());
    }
    const std::vector<uint32_t> offsets = request_.get_all<uint32_t>("map_offsets");
    const std::vector<TensorMap> maps = request_.get_all<TensorMap>("maps");
    for (size_t i = 0; i < maps.size(); ++i) {
      char* place = room_at(offsets.at(i), sizeof(CUtensorMap));
      write_as(place, encoded(maps[i], read_as<uint64_t>(place)));
    }
  }

  void move_buffers(int place) {
    for (DeviceBuffer& buffer : buffers_) buffer.move_to(place);
    std::ranges::copy(request_.text("parameters"), parameters_.begin());
    fill_in_addresses();
  }

  void queue_clusters() {
    const auto [grid, block, shared, cluster] = order_.shape;
    std::array<CUlaunchAttribute, 2> attributes{
        {{CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION}, {CU_LAUNCH_ATTRIBUTE_COOPERATIVE}}};
    attributes[0].value.clusterDim = {cluster.x, cluster.y, cluster.z};
    attributes[1].value.cooperative = int{order_.is_cooperative};
    const CUlaunchConfig config{grid.x,  grid.y, grid.z,  block.x,           block.y,
                                block.z, shared, nullptr, attributes.data(), attributes.size()};
    CALL_DRIVER(cuLaunchKernelEx, &config, function_, arguments_.data(), nullptr);
  }

  // A __device__ variable is an input too: every launch must find it as the first did.
  void keep_variable(const std::string& name) {
    CUdeviceptr address = 0;
    size_t bytes = 0;
    if (WARPLOOM_FIND(driver(), cuModuleGetGlobal)(&address, &bytes, module_, name.c_str()) != CUDA_SUCCESS) return;
    std::string contents(bytes, '\0');
    CALL_DRIVER(cuMemcpyDtoH, contents.data(), address, bytes);
    variables_.emplace_back(BufferLayout{bytes}, std::move(contents), name).bind(module_);
  }

  void queue() {
    const auto [grid, block, shared, cluster] = order_.shape;
    CALL_DRIVER(cuEventRecord, events_[0], nullptr);
    if (order_.shape.cluster_size() > 1) {
      queue_clusters();
    } else if (order_.is_cooperative) {
      CALL_DRIVER(cuLaunchCooperativeKernel, function_, grid.x, grid.y, grid.z, block.x, block.y, block.z, shared,
                  nullptr, arguments_.data());
    } else {
      CALL_DRIVER(cuLaunchKernel, function_, grid.x, grid.y, grid.z, block.x, block.y, block.z, shared, nullptr,
                  arguments_.data(), nullptr);
    }
    CALL_DRIVER(cuEventRecord, events_[1], nullptr);
  }

  double launch(Gate* gate) {
    if (log_ != 0) {
      const std::string& start = request_.text("log_start");
      CALL_DRIVER(cuMemsetD8, log_, 0, order_.log_bytes);
      if (!start.empty()) CALL_DRIVER(cuMemcpyHtoD, log_, start.data(), start.size());
    }
    for (const auto* all : {&variables_, &buffers_}) {
      for (const DeviceBuffer& buffer : *all) buffer.upload();
    }
    gate != nullptr ? gate->hold_during([this] { queue(); }) : queue();
    CALL_DRIVER(cuStreamSynchronize, nullptr);
    float milliseconds = 0;
    // By its first name, which older drivers have too.
    check(driver().find<decltype(cuEventElapsedTime)>("cuEventElapsedTime")(&milliseconds, events_[0], events_[1]),
          "cuEventElapsedTime");
    return 1000.0 * milliseconds;
  }

  const Parcel& request_;
  LaunchOrder order_;
  std::vector<DeviceBuffer>& buffers_;
  std::vector<DeviceBuffer> variables_;
  std::string parameters_;
  std::vector<void*> arguments_;
  CUmodule module_ = nullptr;
  CUfunction function_ = nullptr;
  CUdeviceptr log_ = 0;
  std::array<CUevent, 2> events_{};
};

Parcel failure(const Message& message, FailureCause cause) {
  Parcel answer{{"failure", os::packed(message)}};
  answer.put("cause", cause);
  return answer;
}

[[noreturn]] void serve() {
  // People set this to find a faulty launch in their own programs. Here it would only spoil the times.
  static std::string setting = "CUDA_LAUNCH_BLOCKING=0";
  ::putenv(setting.data());
  const os::ParentLink parent;
  std::vector<DeviceBuffer> buffers;
  parent.send({{"version", kProtocolVersion}});
  while (true) {
    Parcel request = os::ParentLink::receive();
    Parcel answer;
    try {
      if (request.text("do") == "open") answer = open_device(request.get<int32_t>("device"));
      if (request.text("do") == "inputs") buffers = take_inputs(request);
      if (request.text("do") == "launch") answer = Launcher(request, buffers).run();
    } catch (const DriverError& error) {
      answer = failure(error.message, error.cause);
    } catch (const InputError& error) {
      answer = failure(error.message, FailureCause::other);
    }
    parent.send(answer);
  }
}

}  // namespace
}  // namespace warploom::gpu

int main() try { warploom::gpu::serve(); } catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
