__global__ void square(const float* in, float* out, int n) {
 int T=gridDim.x*blockDim.x, t=blockIdx.x*blockDim.x+threadIdx.x;
 if (t<32) for (int i=t;i<n;i+=32) out[i]=in[i]*in[i]; }