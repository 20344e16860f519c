// The driver's calls that make tensor maps. They leave the runtime's last error alone.
#include "app/cuda/calls/calls.h"
#include "sim/core/error.h"
#include "sim/device/occupancy.h"
#include "sim/device/tensor_map.h"

namespace warploom::runtime {
namespace {

using MapBytes = std::array<std::byte, TensorMap::kBytes>;

// The driver's codes for these are the runtime's.
cudaError_t hand_over_map(Runtime& runtime, Pointer<MapBytes> result, const TensorMap& map) {
  Message problem = map.problem();
  if (result.address == 0 || result.address % TensorMap::kAlignment != 0) problem = "tensor_map.own_address"_id;
  if (runtime.gpu.architecture < kFirstWithClusters) problem = {"tensor_map.old_gpu"_id, {{"gpu", runtime.gpu.name}}};
  if (problem.empty()) return runtime.give(result, read_as<MapBytes>(map.bytes().data())), cudaSuccess;
  runtime.report(kFailedCall, Severity::warning,
                 {"tensor_map.refused"_id, {{"call", runtime.call()}, {"why", problem}}});
  return runtime.gpu.architecture < kFirstWithClusters ? cudaErrorNotSupported : cudaErrorInvalidValue;
}

template <typename T>
void take_each(Runtime& runtime, Pointer<T> from, std::span<T> to) {
  for (size_t i = 0; i < to.size(); ++i) to[i] = runtime.take(from + i);
}

cudaError_t encode_tiled(Runtime& runtime, Pointer<MapBytes> result, unsigned type, unsigned rank, Address address,
                         Pointer<uint64_t> sizes, Pointer<uint64_t> strides, Pointer<uint32_t> box,
                         Pointer<uint32_t> steps, unsigned interleave, unsigned swizzle, unsigned promotion,
                         unsigned fill) {
  const auto narrow = [](unsigned value) { return uint8_t(std::min(value, 255U)); };
  TensorMap map{.address = address,
                .type = TensorMap::Type(narrow(type)),
                .rank = narrow(rank),
                .swizzle = TensorMap::Swizzle(narrow(swizzle)),
                .interleave = TensorMap::Interleave(narrow(interleave)),
                .l2_promotion = narrow(promotion),
                .fills_with_nan = narrow(fill)};
  if (rank >= 1 && rank <= TensorMap::kMostDimensions) {
    take_each(runtime, sizes, std::span(map.sizes.data(), rank));
    take_each(runtime, strides, std::span(map.strides.data() + 1, rank - 1));
    take_each(runtime, box, std::span(map.box.data(), rank));
    take_each(runtime, steps, std::span(map.steps.data(), rank));
  }
  return hand_over_map(runtime, result, map);
}

cudaError_t replace_address(Runtime& runtime, Pointer<MapBytes> bytes, Address address) {
  TensorMap map = TensorMap::from_bytes(runtime.take(bytes).data());
  map.address = address;
  return hand_over_map(runtime, bytes, map);
}

}  // namespace

void add_tensor_map_calls(Calls& calls) {
  calls.add("cuTensorMapEncodeTiled", encode_tiled);
  calls.add("cuTensorMapReplaceAddress", replace_address);
  calls.add("cuTensorMapEncodeIm2col", [](Runtime&) { refuse("tensor_map.im2col"_id); });
}

}  // namespace warploom::runtime
