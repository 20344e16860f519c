// The calls that go to the runtime just as they are. app/native/client has the few that need more.
#pragma once

// clang-format off
#define WARPLOOM_FOR_EACH_CALL(X) \
  X(cudaGetLastError) X(cudaPeekAtLastError) X(cudaGetDeviceCount) X(cudaGetDevice) X(cudaSetDevice) \
  X(cudaChooseDevice) X(cudaSetDeviceFlags) X(cudaGetDeviceFlags) X(cudaGetDeviceProperties) \
  X(cudaDeviceGetAttribute) X(cudaDeviceGetLimit) X(cudaDeviceSetLimit) X(cudaDeviceGetCacheConfig) \
  X(cudaDeviceSetCacheConfig) X(cudaDeviceGetSharedMemConfig) X(cudaDeviceSetSharedMemConfig) \
  X(cudaDeviceCanAccessPeer) X(cudaDeviceEnablePeerAccess) X(cudaDeviceDisablePeerAccess) X(cudaDeviceReset) \
  X(cudaDeviceGetP2PAttribute) \
  X(cudaDriverGetVersion) X(cudaRuntimeGetVersion) X(cudaProfilerStart) X(cudaProfilerStop) \
  X(cudaCtxResetPersistingL2Cache) \
  \
  X(cudaMalloc) X(cudaMallocPitch) X(cudaMalloc3D) X(cudaMallocManaged) X(cudaMallocHost) X(cudaHostAlloc) \
  X(cudaMallocAsync) X(cudaFree) X(cudaFreeHost) X(cudaFreeAsync) X(cudaHostRegister) X(cudaHostUnregister) \
  X(cudaHostGetDevicePointer) X(cudaPointerGetAttributes) X(cudaMemGetInfo) X(cudaMemPrefetchAsync) X(cudaMemAdvise) \
  X(cudaStreamAttachMemAsync) X(cudaGetSymbolAddress) X(cudaGetSymbolSize) X(cudaDeviceGetDefaultMemPool) \
  X(cudaMemPoolSetAttribute) X(cudaMemPoolTrimTo) \
  \
  X(cudaMemcpy) X(cudaMemcpyAsync) X(cudaMemcpy2D) X(cudaMemcpy2DAsync) X(cudaMemcpy3D) X(cudaMemcpy3DAsync) \
  X(cudaMemcpyToSymbol) X(cudaMemcpyToSymbolAsync) X(cudaMemcpyFromSymbol) X(cudaMemcpyFromSymbolAsync) \
  X(cudaMemcpyToArray) X(cudaMemcpyFromArray) X(cudaMemcpy2DToArray) X(cudaMemcpy2DToArrayAsync) \
  X(cudaMemcpy2DFromArray) X(cudaMemcpy2DFromArrayAsync) X(cudaMemset) X(cudaMemsetAsync) X(cudaMemset2D) \
  X(cudaMemset2DAsync) X(cudaMemset3D) X(cudaMemset3DAsync) X(cudaMemcpyPeer) X(cudaMemcpyPeerAsync) \
  \
  X(cudaMallocArray) X(cudaMalloc3DArray) X(cudaFreeArray) X(cudaCreateTextureObject) X(cudaDestroyTextureObject) \
  X(cudaCreateSurfaceObject) X(cudaDestroySurfaceObject) \
  \
  X(cudaDeviceSynchronize) X(cudaDeviceGetStreamPriorityRange) X(cudaStreamCreate) X(cudaStreamCreateWithFlags) \
  X(cudaStreamCreateWithPriority) X(cudaStreamGetFlags) X(cudaStreamGetPriority) X(cudaStreamSetAttribute) \
  X(cudaStreamDestroy) X(cudaStreamSynchronize) X(cudaStreamQuery) X(cudaStreamWaitEvent) X(cudaEventCreate) \
  X(cudaEventCreateWithFlags) X(cudaEventDestroy) X(cudaEventRecord) X(cudaEventRecordWithFlags) \
  X(cudaEventSynchronize) X(cudaEventQuery) X(cudaEventElapsedTime) X(cudaStreamGetDevice) \
  \
  X(cudaLaunchKernel) X(cudaLaunchKernelExC) X(cudaLaunchCooperativeKernel) X(cudaFuncGetAttributes) \
  X(cudaFuncSetAttribute) X(cudaFuncSetCacheConfig) X(cudaFuncSetSharedMemConfig) \
  X(cudaOccupancyMaxActiveBlocksPerMultiprocessor) X(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags) \
  X(cudaOccupancyMaxPotentialClusterSize) X(cudaOccupancyMaxActiveClusters) \
  \
  X(cudaStreamBeginCapture) X(cudaStreamEndCapture) X(cudaStreamIsCapturing) X(cudaStreamGetCaptureInfo) \
  X(cudaThreadExchangeStreamCaptureMode) X(cudaGraphCreate) X(cudaGraphClone) X(cudaGraphDestroy) \
  X(cudaGraphGetNodes) X(cudaGraphGetRootNodes) X(cudaGraphGetEdges) X(cudaGraphAddDependencies) \
  X(cudaGraphRemoveDependencies) X(cudaGraphNodeGetType) X(cudaGraphNodeGetDependencies) \
  X(cudaGraphNodeGetDependentNodes) X(cudaGraphDestroyNode) X(cudaGraphAddKernelNode) X(cudaGraphAddMemcpyNode) \
  X(cudaGraphAddMemcpyNode1D) X(cudaGraphAddMemsetNode) X(cudaGraphAddHostNode) X(cudaGraphAddEventRecordNode) \
  X(cudaGraphAddEventWaitNode) X(cudaGraphAddChildGraphNode) X(cudaGraphAddEmptyNode) \
  X(cudaGraphKernelNodeSetParams) X(cudaGraphMemcpyNodeSetParams) X(cudaGraphMemcpyNodeSetParams1D) \
  X(cudaGraphMemsetNodeSetParams) X(cudaGraphHostNodeSetParams) X(cudaGraphInstantiate) \
  X(cudaGraphInstantiateWithFlags) X(cudaGraphUpload) X(cudaGraphExecUpdate) X(cudaGraphExecDestroy) \
  X(cudaGraphExecKernelNodeSetParams) X(cudaGraphExecMemcpyNodeSetParams) X(cudaGraphExecMemcpyNodeSetParams1D) \
  X(cudaGraphExecMemsetNodeSetParams) X(cudaGraphExecHostNodeSetParams)

// Of the driver's, first those that have no stream, and then those whose names end in _ptds or _ptsz for a program
// in which each thread has its own.
#define WARPLOOM_FOR_EACH_DRIVER_CALL(X) \
  X(cuInit) X(cuDriverGetVersion) X(cuDeviceGet) X(cuDeviceGetCount) X(cuDeviceGetName) X(cuDeviceGetUuid) \
  X(cuDeviceGetPCIBusId) X(cuDeviceTotalMem) X(cuDeviceGetAttribute) X(cuDeviceComputeCapability) \
  X(cuDeviceCanAccessPeer) X(cuDevicePrimaryCtxRetain) X(cuDevicePrimaryCtxRelease) X(cuDevicePrimaryCtxReset) \
  X(cuDevicePrimaryCtxGetState) X(cuDevicePrimaryCtxSetFlags) X(cuCtxCreate) X(cuCtxDestroy) X(cuCtxDetach) \
  X(cuCtxPushCurrent) X(cuCtxPopCurrent) X(cuCtxSetCurrent) X(cuCtxGetCurrent) X(cuCtxGetDevice) \
  X(cuCtxGetDevice_v2) X(cuCtxGetId) X(cuCtxGetFlags) X(cuCtxGetApiVersion) X(cuCtxSynchronize) \
  X(cuCtxSynchronize_v2) X(cuCtxGetLimit) X(cuCtxSetLimit) X(cuCtxGetCacheConfig) X(cuCtxSetCacheConfig) \
  X(cuCtxGetStreamPriorityRange) X(cuCtxEnablePeerAccess) X(cuCtxDisablePeerAccess) \
  \
  X(cuMemAlloc) X(cuMemAllocPitch) X(cuMemAllocManaged) X(cuMemAllocHost) X(cuMemHostAlloc) X(cuMemFree) \
  X(cuMemFreeHost) X(cuMemHostRegister) X(cuMemHostUnregister) X(cuMemHostGetDevicePointer) X(cuMemGetInfo) \
  X(cuMemGetAddressRange) X(cuMemAdvise) X(cuPointerGetAttribute) X(cuPointerGetAttributes) X(cuArrayCreate) \
  X(cuDeviceGetMemPool) X(cuDeviceGetDefaultMemPool) X(cuMemPoolGetAttribute) X(cuMemPoolSetAttribute) \
  X(cuMemPoolTrimTo) X(cuThreadExchangeStreamCaptureMode) \
  X(cuArrayDestroy) X(cuTexObjectCreate) X(cuTexObjectDestroy) X(cuTensorMapEncodeTiled) X(cuTensorMapReplaceAddress) \
  \
  X(cuStreamCreate) X(cuStreamCreateWithPriority) X(cuStreamDestroy) X(cuEventCreate) X(cuEventDestroy) \
  X(cuEventQuery) X(cuEventSynchronize) X(cuEventElapsedTime) X(cuGraphCreate) X(cuGraphDestroy) \
  X(cuGraphInstantiateWithFlags) X(cuGraphExecDestroy) \
  \
  X(cuModuleLoadData) X(cuModuleLoadDataEx) X(cuModuleLoadFatBinary) X(cuModuleUnload) X(cuModuleGetFunction) \
  X(cuModuleGetGlobal) X(cuLibraryLoadData) X(cuLibraryUnload) X(cuLibraryGetKernel) X(cuLibraryGetGlobal) \
  X(cuLibraryGetModule) X(cuKernelGetFunction) X(cuKernelGetAttribute) X(cuKernelSetAttribute) \
  X(cuKernelSetCacheConfig) X(cuKernelGetParamInfo) X(cuFuncGetAttribute) X(cuFuncSetAttribute) \
  X(cuFuncSetCacheConfig) X(cuFuncSetBlockShape) X(cuFuncGetParamInfo) X(cuOccupancyMaxActiveClusters) \
  X(cuOccupancyMaxActiveBlocksPerMultiprocessor) X(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags)

#define WARPLOOM_FOR_EACH_DRIVER_CALL_IN_A_STREAM(X) \
  X(cuMemAllocFromPoolAsync) \
  X(cuMemAllocAsync) X(cuMemFreeAsync) X(cuMemPrefetchAsync) X(cuStreamAttachMemAsync) X(cuMemcpy) X(cuMemcpyAsync) \
  X(cuMemcpyHtoD) X(cuMemcpyHtoDAsync) X(cuMemcpyDtoH) X(cuMemcpyDtoHAsync) X(cuMemcpyDtoD) X(cuMemcpyDtoDAsync) \
  X(cuMemcpy2D) X(cuMemcpy2DAsync) X(cuMemcpy2DUnaligned) X(cuMemsetD8) X(cuMemsetD8Async) X(cuMemsetD16) \
  X(cuMemsetD16Async) X(cuMemsetD32) X(cuMemsetD32Async) X(cuStreamGetFlags) X(cuStreamGetPriority) \
  X(cuStreamGetDevice) X(cuStreamGetCtx) X(cuStreamGetId) X(cuStreamQuery) X(cuStreamSynchronize) \
  X(cuStreamWaitEvent) X(cuStreamWaitValue32) X(cuEventRecord) X(cuEventRecordWithFlags) X(cuStreamBeginCapture) \
  X(cuStreamEndCapture) X(cuStreamIsCapturing) X(cuLaunchKernel) X(cuLaunchKernelEx) X(cuLaunchCooperativeKernel)

#define WARPLOOM_FOR_EACH_LIBRARY_CALL(X) \
  X(cublasCreate) X(cublasDestroy) X(cublasGetVersion) X(cublasSetStream) X(cublasGetStream) X(cublasSetPointerMode) \
  X(cublasGetPointerMode) X(cublasSetMathMode) X(cublasGetMathMode) X(cublasSetAtomicsMode) X(cublasSetWorkspace) \
  X(cublasSetVector) X(cublasGetVector) X(cublasSetMatrix) X(cublasGetMatrix) X(cublasSetVectorAsync) \
  X(cublasGetVectorAsync) X(cublasSetMatrixAsync) X(cublasGetMatrixAsync) X(cublasSaxpy) X(cublasDaxpy) \
  X(cublasSscal) X(cublasDscal) X(cublasScopy) X(cublasDcopy) X(cublasSswap) X(cublasDswap) X(cublasSdot) \
  X(cublasDdot) X(cublasSnrm2) X(cublasDnrm2) X(cublasSasum) X(cublasDasum) X(cublasSgemv) X(cublasDgemv) \
  X(cublasSger) X(cublasDger) X(cublasSgeam) X(cublasDgeam) X(cublasIsamax) X(cublasIdamax) X(cublasIsamin) \
  X(cublasIdamin) X(cublasSgemm) X(cublasDgemm) X(cublasHgemm) X(cublasSgemmBatched) X(cublasDgemmBatched) \
  X(cublasHgemmBatched) X(cublasSgemmStridedBatched) X(cublasDgemmStridedBatched) X(cublasHgemmStridedBatched) \
  X(cublasSgemmEx) \
  X(cublasLtMatrixLayoutCreate) X(cublasLtMatrixLayoutSetAttribute) X(cublasLtMatrixLayoutDestroy) \
  X(cublasLtMatmulDescCreate) X(cublasLtMatmulDescSetAttribute) X(cublasLtMatmulDescDestroy) \
  X(cublasLtMatmulPreferenceCreate) X(cublasLtMatmulPreferenceSetAttribute) X(cublasLtMatmulPreferenceDestroy) \
  X(cublasLtMatmulAlgoGetHeuristic) X(cublasLtMatmul) \
  \
  X(curandCreateGenerator) X(curandCreateGeneratorHost) X(curandDestroyGenerator) X(curandGetVersion) \
  X(curandSetStream) X(curandSetPseudoRandomGeneratorSeed) X(curandSetGeneratorOffset) X(curandSetGeneratorOrdering) \
  X(curandSetQuasiRandomGeneratorDimensions) X(curandGenerateSeeds) X(curandGenerate) X(curandGenerateLongLong) \
  X(curandGenerateUniform) X(curandGenerateUniformDouble) X(curandGenerateNormal) X(curandGenerateNormalDouble) \
  X(curandGenerateLogNormal) X(curandGenerateLogNormalDouble)
// clang-format on
