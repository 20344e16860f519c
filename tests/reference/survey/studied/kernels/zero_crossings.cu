// The energy and the number of sign changes in each frame of speech; frames overlap by half.
__global__ void thread_frame(const float* sound, float* energy, int* crossings, int frames, int length) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= frames) return;
  const float* frame = sound + i * (length / 2);
  float sum = 0;
  int changes = 0;
  for (int k = 0; k < length; ++k) {
    sum += frame[k] * frame[k];
    if ((frame[k] < 0) != (frame[k + 1] < 0)) ++changes;
  }
  energy[i] = 10 * log10f(sum / length + 1e-6f);
  crossings[i] = changes;
}

__global__ void warp_frame(const float* sound, float* energy, int* crossings, int frames, int length) {
  int f = blockIdx.x * blockDim.y + threadIdx.y;
  if (f >= frames) return;
  const float* frame = sound + f * (length / 2);
  float sum = 0;
  int changes = 0;
  for (int k = threadIdx.x; k < length; k += 32) {
    sum += frame[k] * frame[k];
    changes += __popc(__ballot_sync(~0u, (frame[k] < 0) != (frame[k + 1] < 0)));
  }
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
  if (threadIdx.x == 0) {
    energy[f] = 10 * log10f(sum / length + 1e-6f);
    crossings[f] = changes;
  }
}
