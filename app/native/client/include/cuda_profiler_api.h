// Stands in for the toolkit's header of this name, which NVIDIA's compiler packages leave out.
#pragma once

#include <driver_types.h>

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t cudaProfilerStart();
cudaError_t cudaProfilerStop();

#ifdef __cplusplus
}
#endif
