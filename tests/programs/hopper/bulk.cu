// Every spelling of an mbarrier, bulk copies and reductions, and the copies that go between a cluster's blocks.
// Flags: -std=c++17 -arch=sm_90a -lcuda
#include "hopper.h"

#define ON(text) PTX(text ::"r"(shared(barrier)))

// Notes after each step whether phase 0, or the next even one, has ended.
__global__ void count(uint32_t* out) {
  __shared__ uint64_t barrier[1];
  uint64_t state;
  uint32_t value;
  const auto note = [&] { *out++ = has_ended(barrier, 0); };
  init(barrier, 5);
  *out++ = has_ended(barrier, 1);
  PTX("mbarrier.arrive.noComplete.shared.b64 %0, [%1], 2;" : "=l"(state) : "r"(shared(barrier)));
  PTX("mbarrier.pending_count.b64 %0, %1;" : "=r"(value) : "l"(state));
  *out++ = value;
  ON("mbarrier.expect_tx.relaxed.cta.shared::cta.b64 [%0], 100;");
  ON("mbarrier.arrive.release.cta.shared::cta.b64 _, [%0], 2;"), note();
  ON("mbarrier.arrive_drop.shared.b64 _, [%0];"), note();
  ON("mbarrier.complete_tx.relaxed.cta.shared::cta.b64 [%0], 60;"), note();
  ON("mbarrier.complete_tx.relaxed.cluster.shared::cluster.b64 [%0], 40;"), note();
  PTX("{ .reg .pred p; mbarrier.try_wait.shared.b64 p, [%1], %2, 100; selp.u32 %0, 1, 0, p; }"
      : "=r"(value) : "r"(shared(barrier)), "l"(state));
  *out++ = value;
  ON("mbarrier.complete_tx.shared.b64 [%0], 16;"), note();  // before they are expected
  ON("mbarrier.arrive_drop.expect_tx.shared.b64 _, [%0], 16;"), note();
  PTX("mbarrier.arrive.b64 _, [%0], 3;" ::"l"(barrier)), note();
  ON("cp.async.mbarrier.arrive.shared.b64 [%0];");
  ON("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];");
  ON("mbarrier.arrive.relaxed.cta.shared.b64 _, [%0], 2;");
  wait(barrier, 0), note();
  ON("mbarrier.inval.shared.b64 [%0];");
  init(barrier, 1), note();
  expect(barrier, 0), note();
}

constexpr int kWords = 1024;

#define REDUCTIONS(X)                                                                                           \
  X("add.u32") X("add.s32") X("add.u64") X("min.u32") X("max.s32") X("min.s64") X("max.u64") X("inc.u32")       \
  X("dec.u32") X("and.b32") X("or.b64") X("xor.b32") X("add.f32") X("add.f64") X("add.noftz.f16") X("min.f16") \
  X("add.noftz.bf16") X("max.bf16")

__global__ void reduce(int which, const uint32_t* in, uint32_t* out) {
  __shared__ alignas(16) uint32_t tile[kWords];
  __shared__ uint64_t barrier[1];
  init(barrier, 1);
  proxy_fence();
  PTX("cp.async.bulk.prefetch.L2.global [%0], 4096;" ::"l"(in));
  uint64_t policy;
  PTX("createpolicy.fractional.L2::evict_first.b64 %0;" : "=l"(policy) :);
  PTX("cp.async.bulk.shared::cta.global.mbarrier::complete_tx::bytes.L2::cache_hint [%0], [%1], 4096, [%2], %3;" ::"r"(
      shared(tile)), "l"(in), "r"(shared(barrier)), "l"(policy));
  expect(barrier, 4096);
  wait(barrier, 0);
#define REDUCE(name) \
  if (which-- == 0) PTX("cp.reduce.async.bulk.global.shared::cta.bulk_group." name " [%0], [%1], 4096;" ::"l"(out), "r"(shared(tile)));
  REDUCTIONS(REDUCE)
  if (which == 0) PTX("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 4080;" ::"l"(out), "r"(shared(tile) + 16));
  finish_stores();
}

// Each block multicasts a quarter of a box and of a row, and then sends data on to the next block in four ways.
__global__ void __cluster_dims__(2, 2, 1) pass_on(const __grid_constant__ CUtensorMap map, const uint32_t* in, uint32_t* out) {
  __shared__ alignas(128) uint32_t box[128], row[128], copied[128], summed[128], sent[128], largest[32];
  __shared__ uint64_t barrier[2];
  uint32_t rank;
  asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
  const int t = threadIdx.x, block = blockIdx.y * gridDim.x + blockIdx.x;
  for (int i = t; i < 128; i += 32) summed[i] = i * block;
  largest[t] = 1 << 30;
  if (t == 0) init(barrier, 1), init(barrier + 1, 1), expect(barrier, 1024), expect(barrier + 1, 3 * 512 + 128);
  proxy_fence();
  cluster_sync();
  if (t == 0) {
    PTX("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0], [%1, {%2, %3}], "
        "[%4], %5;" ::"r"(shared(box + 32 * rank)), "l"(&map), "r"(4 * block), "r"(block), "r"(shared(barrier)), "h"(uint16_t(15)));
    PTX("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0], [%1], 128, [%2], %3;" ::"r"(
        shared(row + 32 * rank)), "l"(in + 64 * block), "r"(shared(barrier)), "h"(uint16_t(15)));
  }
  wait(barrier, 0);
  const uint32_t next = (rank + 1) % 4, theirs = in_block(shared(barrier + 1), next);
  if (t == 0) {
    PTX("cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [%0], [%1], 512, [%2];" ::"r"(
        in_block(shared(copied), next)), "r"(shared(box)), "r"(theirs));
    PTX("cp.reduce.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes.add.u32 [%0], [%1], 512, [%2];" ::"r"(
        in_block(shared(summed), next)), "r"(shared(row)), "r"(theirs));
  }
  PTX("st.async.shared::cluster.mbarrier::complete_tx::bytes.v4.b32 [%0], {%1, %2, %3, %1}, [%4];" ::"r"(
      in_block(shared(sent + 4 * t), next)), "r"(t), "r"(block), "r"(row[t]), "r"(theirs));
  PTX("red.async.relaxed.cluster.shared::cluster.mbarrier::complete_tx::bytes.max.u32 [%0], %1, [%2];" ::"r"(
      in_block(shared(largest + t / 2), next)), "r"(box[t]), "r"(theirs));
  wait(barrier + 1, 0);
  for (int i = t; i < 128; i += 32) out[128 * block + i] = copied[i] + 3 * summed[i] + 5 * sent[i] + 7 * largest[t];
  cluster_sync();
}

int main() {
  uint32_t* out = upload(std::vector<uint32_t>(13));
  count<<<1, 1>>>(out);
  show_values("mbarrier", (const int*)download(out, 13).data(), 13);

  uint32_t* in = upload(noise(kWords, 1));
  int which = 0;
#define NAME(name) name,
  for (const char* name : {REDUCTIONS(NAME) "copy"}) {
    out = upload(noise(kWords, 2));
    reduce<<<1, 1>>>(which++, in, out);
    show_sum(name, out, kWords);
  }
  out = upload(noise(kWords, 2));
  pass_on<<<dim3(4, 2), 32>>>(Tensor().map_of(in), in, out);
  show_sum("cluster", out, kWords);
  cudaFree(in);
}
