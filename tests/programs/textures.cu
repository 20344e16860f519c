// Arrays, and texture and surface objects of each shape.
#include "show.h"

enum Shape { linear, flat, solid, layered, cube };

__global__ void look(cudaTextureObject_t texture, Shape shape, float step, float* out) {
  const int i = threadIdx.x;
  const float x = (i - 1.5f) * step, y = (9.25f - 1.5f * i) * step * 0.5f, z = i * step * 0.375f;
  out[i] = shape == linear    ? tex1Dfetch<float>(texture, 3 * i - 1)
           : shape == flat    ? tex2D<float>(texture, x, y)
           : shape == solid   ? tex3D<float>(texture, x, y, z)
           : shape == layered ? tex2DLayered<float>(texture, x, y, i % 3)
                              : texCubemap<float>(texture, i / 2 == 0 ? 1 - 2 * (i % 2) : 0.3f,
                                                  i / 2 == 1 ? 1 - 2 * (i % 2) : -0.6f, i / 2 == 2 ? 1 - 2 * (i % 2) : 0.7f);
}

__global__ void paint(cudaSurfaceObject_t surface) {
  const int x = threadIdx.x * sizeof(float), y = threadIdx.y;
  surf2Dwrite(surf2Dread<float>(surface, x, y) + 100 * y, surface, x, y);
}

float ramp[96];
const cudaChannelFormatDesc floats = cudaCreateChannelDesc<float>();

void show(const char* name, const cudaResourceDesc& resource, const cudaTextureDesc& sampling, Shape shape) {
  cudaTextureObject_t texture;
  float *out, host[8];
  cudaMalloc(&out, sizeof host);
  printf("%s: %s", name, cudaGetErrorName(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr)));
  look<<<1, 8>>>(texture, shape, sampling.normalizedCoords ? 0.25f : 1, out);
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  for (const float value : host) printf(" %.4f", value);
  printf(" %s\n", cudaGetErrorName(cudaDestroyTextureObject(texture)));
  cudaFree(out);
}

void in_device_memory() {
  char* memory;
  size_t pitch;
  cudaMallocPitch(&memory, &pitch, 64, 4);
  cudaMemcpy2D(memory, pitch, ramp, 64, 64, 4, cudaMemcpyHostToDevice);
  cudaResourceDesc resource = {cudaResourceTypeLinear};
  resource.res.linear = {memory, floats, 64};
  show("linear", resource, {}, linear);
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {memory, floats, 5, 4, pitch};
  show("pitched", resource, {{cudaAddressModeClamp, cudaAddressModeClamp}, cudaFilterModeLinear}, flat);
  resource.res.pitch2D.desc = cudaCreateChannelDesc<unsigned char>();
  resource.res.pitch2D.width = 8;
  show("bytes", resource, {{}, cudaFilterModePoint, cudaReadModeNormalizedFloat}, flat);
  cudaFree(memory);
}

void in_a_flat_array() {
  cudaResourceDesc resource = {cudaResourceTypeArray};
  cudaArray_t& array = resource.res.array.array;
  SHOW(cudaMallocArray(&array, &floats, 4, 3, cudaArraySurfaceLoadStore));
  SHOW(cudaMemcpy2DToArray(array, 0, 0, ramp, 20, 16, 3, cudaMemcpyHostToDevice));
  cudaTextureDesc sampling = {{cudaAddressModeWrap, cudaAddressModeMirror}, cudaFilterModeLinear};
  sampling.normalizedCoords = 1;
  show("wrapped", resource, sampling, flat);
  show("bordered", resource, {{cudaAddressModeBorder, cudaAddressModeClamp}, {}, {}, 0, {-7}}, flat);

  cudaSurfaceObject_t surface;
  float host[4];
  SHOW(cudaCreateSurfaceObject(&surface, &resource));
  paint<<<1, dim3(4, 3)>>>(surface);
  SHOW(cudaMemcpy2DFromArray(host, 8, array, 4, 1, 8, 2, cudaMemcpyDeviceToHost));
  printf("painted: %g %g %g %g\n", host[0], host[1], host[2], host[3]);
  SHOW(cudaMemcpy2DToArray(array, 4, 0, ramp, 16, 16, 1, cudaMemcpyHostToDevice));
  SHOW(cudaDestroySurfaceObject(surface));
  SHOW(cudaFreeArray(array));
}

void in_a_deep_array(const char* name, Shape shape, unsigned flags, size_t depth, cudaTextureFilterMode filter) {
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(ramp, 16, 4, 4);
  copy.extent = make_cudaExtent(4, 4, depth);
  copy.kind = cudaMemcpyHostToDevice;
  cudaMalloc3DArray(&copy.dstArray, &floats, copy.extent, flags);
  SHOW(cudaMemcpy3D(&copy));
  cudaResourceDesc resource = {cudaResourceTypeArray};
  resource.res.array.array = copy.dstArray;
  show(name, resource, {{cudaAddressModeClamp, cudaAddressModeClamp, cudaAddressModeClamp}, filter}, shape);
  cudaFreeArray(copy.dstArray);
}

int main() {
  for (int i = 0; i < 96; ++i) ramp[i] = i + 1;
  in_device_memory();
  in_a_flat_array();
  in_a_deep_array("solid", solid, 0, 3, cudaFilterModeLinear);
  in_a_deep_array("layered", layered, cudaArrayLayered, 3, cudaFilterModeLinear);
  in_a_deep_array("cube", cube, cudaArrayCubemap, 6, cudaFilterModePoint);
}
