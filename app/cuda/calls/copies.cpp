// Each way to ask for a copy or a fill, turned into the one that transfer.h knows.
#include "app/cuda/calls/calls.h"
#include "app/cuda/transfer.h"

namespace warploom::runtime {
namespace {

// Adds a call, and its twin that takes a stream as well.
template <typename... Arguments>
void add_both(Calls& calls, const char* name, const char* async_name, void (*serve)(Runtime&, Queue, Arguments...)) {
  calls.add(name, [=](Runtime& runtime, Arguments... arguments) { serve(runtime, {}, arguments...); });
  if (async_name == nullptr) return;
  calls.add(async_name, [=](Runtime& runtime, Arguments... arguments, cudaStream_t stream) {
    serve(runtime, {stream, true}, arguments...);
  });
}

void copy_to_peer(Runtime& runtime, Queue queue, Address to, int to_device, Address from, int from_device,
                  size_t bytes) {
  for (const int device : {to_device, from_device}) runtime.require_device(device);
  copy_1d(runtime, queue, to, from, bytes, cudaMemcpyDeviceToDevice);
}

void copy_2d(Runtime& runtime, Queue queue, Address to, size_t to_pitch, Address from, size_t from_pitch, size_t width,
             size_t height, int kind) {
  copy(runtime, {to, to_pitch}, {from, from_pitch}, {width, height, 1}, kind, queue);
}

Address in_symbol(Runtime& runtime, Address shadow, size_t offset, int kind, cudaMemcpyKind usual) {
  const Address address = runtime.modules.variable(shadow, runtime.current_device()).address;
  if (kind != usual && kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault)
    fail(cudaErrorInvalidMemcpyDirection, FindingKind::copy_direction, "cuda.symbol_direction"_id);
  require_argument(offset <= UINT32_MAX, "cuda.huge_offset"_id);
  return address + offset;
}

void copy_to_symbol(Runtime& runtime, Queue queue, Address symbol, Address from, size_t bytes, size_t offset,
                    int kind) {
  copy_1d(runtime, queue, in_symbol(runtime, symbol, offset, kind, cudaMemcpyHostToDevice), from, bytes, kind);
}

void copy_from_symbol(Runtime& runtime, Queue queue, Address to, Address symbol, size_t bytes, size_t offset,
                      int kind) {
  copy_1d(runtime, queue, to, in_symbol(runtime, symbol, offset, kind, cudaMemcpyDeviceToHost), bytes, kind);
}

void copy_to_array(Runtime& runtime, Queue queue, Address array, size_t x, size_t y, Address from, size_t bytes,
                   int kind) {
  copy_1d(runtime, queue, in_array(runtime, array, {x, y, 0}, {}).address, from, bytes, kind);
}

void copy_from_array(Runtime& runtime, Queue queue, Address to, Address array, size_t x, size_t y, size_t bytes,
                     int kind) {
  copy_1d(runtime, queue, to, in_array(runtime, array, {x, y, 0}, {}).address, bytes, kind);
}

void copy_2d_to_array(Runtime& runtime, Queue queue, Address array, size_t x, size_t y, Address from, size_t pitch,
                      size_t width, size_t height, int kind) {
  copy(runtime, in_array(runtime, array, {x, y, 0}, {width, height, 1}), {from, pitch}, {width, height, 1}, kind,
       queue);
}

void copy_2d_from_array(Runtime& runtime, Queue queue, Address to, size_t pitch, Address array, size_t x, size_t y,
                        size_t width, size_t height, int kind) {
  copy(runtime, {to, pitch}, in_array(runtime, array, {x, y, 0}, {width, height, 1}), {width, height, 1}, kind, queue);
}

Rows in_volume(const cudaPitchedPtr& volume, const cudaPos& at = {}) {
  Rows rows{Address(volume.ptr), volume.pitch, volume.ysize};
  rows.address = rows.row(at.y, at.z) + at.x;
  return rows;
}

void fill_1d(Runtime& runtime, Queue queue, Address to, int value, size_t bytes) {
  fill(runtime, {to}, {value}, {bytes, 1, 1}, queue);
}

void fill_2d(Runtime& runtime, Queue queue, Address to, size_t pitch, int value, size_t width, size_t height) {
  fill(runtime, {to, pitch}, {value}, {width, height, 1}, queue);
}

void fill_3d(Runtime& runtime, Queue queue, cudaPitchedPtr to, int value, cudaExtent size) {
  fill(runtime, in_volume(to), {value}, size, queue);
}

}  // namespace

Rows in_array(Runtime& runtime, Address array, const cudaPos& at, const cudaExtent& size) {
  const Texture& shape = array_at(runtime, array).shape;
  const auto fits = [](size_t first, size_t count, size_t all) { return first <= all && count <= all - first; };
  if (!fits(at.x, size.width, shape.row_bytes()) || !fits(at.y, size.height, shape.height) ||
      !fits(at.z, size.depth, shape.depth))
    fail(cudaErrorInvalidValue, FindingKind::copy_size,
         {"cuda.outside_array"_id, {{"rows", shape.height}, {"bytes", shape.row_bytes()}}});
  return {array + shape.offset_of_row(int64_t(at.y), int64_t(at.z)) + at.x, uint64_t(shape.row_bytes()),
          uint64_t(shape.height)};
}

void copy_1d(Runtime& runtime, Queue queue, Address to, Address from, size_t bytes, int kind) {
  copy(runtime, {to}, {from}, {bytes, 1, 1}, kind, queue);
}

// If an array takes part, the width counts its texels.
void copy_3d(Runtime& runtime, Queue queue, Pointer<cudaMemcpy3DParms> parameters) {
  const cudaMemcpy3DParms it = runtime.take(parameters);
  size_t texel_bytes = 1;
  if (const auto array = Address(it.dstArray != nullptr ? it.dstArray : it.srcArray)) {
    const Texture& shape = array_at(runtime, array).shape;
    texel_bytes = shape.row_bytes() / shape.width;
  }
  const cudaExtent size{it.extent.width * texel_bytes, it.extent.height, it.extent.depth};
  const auto rows = [&](cudaArray_t array, const cudaPitchedPtr& volume, const cudaPos& at) {
    return array == nullptr ? in_volume(volume, at)
                            : in_array(runtime, Address(array), {at.x * texel_bytes, at.y, at.z}, size);
  };
  copy(runtime, rows(it.dstArray, it.dstPtr, it.dstPos), rows(it.srcArray, it.srcPtr, it.srcPos), size, it.kind, queue);
}

void add_copy_calls(Calls& calls) {
  add_both(calls, "cudaMemcpy", "cudaMemcpyAsync", copy_1d);
  add_both(calls, "cudaMemcpyPeer", "cudaMemcpyPeerAsync", copy_to_peer);
  add_both(calls, "cudaMemcpy2D", "cudaMemcpy2DAsync", copy_2d);
  add_both(calls, "cudaMemcpy3D", "cudaMemcpy3DAsync", copy_3d);
  add_both(calls, "cudaMemcpyToSymbol", "cudaMemcpyToSymbolAsync", copy_to_symbol);
  add_both(calls, "cudaMemcpyFromSymbol", "cudaMemcpyFromSymbolAsync", copy_from_symbol);
  add_both(calls, "cudaMemcpyToArray", nullptr, copy_to_array);
  add_both(calls, "cudaMemcpyFromArray", nullptr, copy_from_array);
  add_both(calls, "cudaMemcpy2DToArray", "cudaMemcpy2DToArrayAsync", copy_2d_to_array);
  add_both(calls, "cudaMemcpy2DFromArray", "cudaMemcpy2DFromArrayAsync", copy_2d_from_array);
  add_both(calls, "cudaMemset", "cudaMemsetAsync", fill_1d);
  add_both(calls, "cudaMemset2D", "cudaMemset2DAsync", fill_2d);
  add_both(calls, "cudaMemset3D", "cudaMemset3DAsync", fill_3d);
}

}  // namespace warploom::runtime
