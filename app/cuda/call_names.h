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
  \
  X(curandCreateGenerator) X(curandCreateGeneratorHost) X(curandDestroyGenerator) X(curandGetVersion) \
  X(curandSetStream) X(curandSetPseudoRandomGeneratorSeed) X(curandSetGeneratorOffset) X(curandSetGeneratorOrdering) \
  X(curandSetQuasiRandomGeneratorDimensions) X(curandGenerateSeeds) X(curandGenerate) X(curandGenerateLongLong) \
  X(curandGenerateUniform) X(curandGenerateUniformDouble) X(curandGenerateNormal) X(curandGenerateNormalDouble) \
  X(curandGenerateLogNormal) X(curandGenerateLogNormalDouble)
// clang-format on
