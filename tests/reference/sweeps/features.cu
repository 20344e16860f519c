// Sweep: wide registers, the stack, constant expressions and other corners of PTX. See sweep.cuh.
#include "sweep.cuh"
#include <alloca.h>

#define WIDE(space, op, rest) K("atom." #space "." op, l, l, l, r, __shared__ ulonglong2 own[kBlock]; \
    ulonglong2* at = #space[0] == 's' ? own + threadIdx.x : (ulonglong2*)cell; *at = {a, b}; u64 low, high; \
    asm volatile("{.reg .b128 old, x, y; mov.b128 x,{%3,%4}; mov.b128 y,{%4,%3}; atom." #space "." op " old,[%2],x" rest "; mov.b128 {%0,%1},old;}" \
        : "=l"(low), "=l"(high) : "l"(__cvta_generic_to_##space(at)), "l"(a + (c % 3 == 0)), "l"(b + (c % 5 == 0)) : "memory"); \
    d = mix(mix(low, high), mix(at->x, at->y)))
WIDE(global, "cas.b128", ",y") WIDE(shared, "cas.b128", ",y") WIDE(global, "exch.b128", "") WIDE(shared, "relaxed.cta.exch.b128", "")
struct __align__(16) Pair { u64 low, high; };
K("atomicCAS of 16 bytes, a warp on one", l, l, l, l, Pair* at = (Pair*)(cells + 4 * (t / 32 * 32)); Pair seen{0, 0}, old; \
    for (int i = 0; i < 64; ++i, seen = old) { old = atomicCAS(at, seen, Pair{seen.low + a, seen.high ^ b}); if (old.low == seen.low && old.high == seen.high) break; } \
    __syncthreads(); d = mix(at->low, at->high))
#define IN_CELL(text) K(text, l, l, l, l, cell[0] = a, cell[1] = b; asm volatile("{" text "}" : "=l"(d) : "l"(cell), "l"(c) : "memory"); d = mix(mix(d, cell[2]), cell[3]))
IN_CELL(".reg .b128 x,y; ld.b128 x,[%1]; mov.b128 y,x; st.b128 [%1+16],y; mov.b128 {_,%0},x;")
IN_CELL(".reg .b128 x<2>; ld.relaxed.gpu.b128 x1,[%1]; mov.b128 {%0,_},x1; mov.b128 x0,{%2,%0}; st.release.gpu.b128 [%1+16],x0;")
IN_CELL(".reg .b128 x; .reg .b32 w<4>; ld.b128 x,[%1]; mov.b128 {w0,w1,w2,w3},x; mov.b128 x,{w3,w0,w2,w1}; st.b128 [%1+16],x; mov.b64 %0,{w1,w2};")
IN_CELL(".reg .v4 .b32 v; ld.v4.b32 v,[%1]; add.u32 v.y,v.x,v.w; xor.b32 v.r,v.g,v.b; st.v4.b32 [%1+16],v; mov.b64 %0,{v.z,v.a};")
IN_CELL(".reg .v2 .b64 v,w; ld.v2.b64 v,[%1]; mov.v2.b64 w,v; mov.v2.b64 v,{w.y,%2}; mov.v2.b64 v,{v.y,v.x}; st.v2.b64 [%1+16],v; mov.b64 %0,w.x;")
IN_CELL(".reg .v2 .b32 v; mov.b64 v,%2; st.v2.b32 [%1+8*2],{v.y,v.x}; mov.b64 %0,v;")
IN_CELL(".reg .b64 x; createpolicy.fractional.L2::evict_last.b64 x,0.5; ld.global.L2::cache_hint.b64 %0,[%1+(1<<3)],x; st.global.L2::cache_hint.b64 [%1+32-8],%2,x;")
IN_CELL(".reg .b64 x; createpolicy.fractional.L2::evict_first.b64 x; atom.global.add.L2::cache_hint.u64 %0,[%1+16],%2,x; red.global.max.L2::cache_hint.u64 [%1+24],%2,x;")

__device__ __noinline__ u32 on_the_stack(u32 seed, u32 count, int depth) {
  volatile u32* own = (u32*)alloca(4 * count);
  for (u32 i = 0; i < count; ++i) own[i] = seed * (i + 3);
  u32 sum = depth > 0 ? on_the_stack(seed + 1, count / 2 + 1, depth - 1) : 0;
  for (u32 i = 0; i < count; ++i) sum = sum * 31 + own[i];
  return sum;
}
K("alloca", r, r, r, n, volatile u32* x = (u32*)alloca(4 * (c % 9 + 1)); volatile u32* y = (u32*)alloca(4 * (b % 5 + 1)); x[c % 9] = a, y[b % 5] = b; d = x[c % 9] * 3 + y[b % 5])
K("alloca in calls, again and again", r, r, r, n, for (u32 i = 0; i < 24 + b % 2; ++i) d += on_the_stack(a + i, c % 16 + 1, b % 3))
K("stacksave and stackrestore", r, r, r, n, _Pragma("unroll 1") for (u32 i = 0; i < 40; ++i) asm volatile("{.reg .u64 s,p,n; .reg .u32 x; stacksave.u64 s; cvt.u64.u32 n,%2; alloca.u64 p,n,16; \
    st.local.u32 [p+60],%1; ld.local.u32 x,[p+60]; add.u32 %0,%0,x; and.b64 p,p,15; cvt.u32.u64 x,p; add.u32 %0,%0,x; stackrestore.u64 s;}" : "+r"(d) : "r"(a + i), "r"(64 + c % 64) : "memory"))

#define WHOLE(...) G(l,l,l,l,"xor.b64 %0,%1," __VA_ARGS__ ";")
WHOLE("2+3*4-1") WHOLE("(2+3)*(4-7)") WHOLE("-7/2") WHOLE("-7/2U") WHOLE("-7 %% 4") WHOLE("1<<40|3") WHOLE("-64>>3") WHOLE("-64U>>3") WHOLE("~5>>60") WHOLE("!0+!7") WHOLE("6&3^9|16")
WHOLE("-1<1") WHOLE("-1<1U") WHOLE("2<=2==1") WHOLE("3!=3||4>=5||2>1&&7") WHOLE("0?5:1?6:7") WHOLE("(1?-1:0U)>>1") WHOLE("(.u64)-8/2") WHOLE("(.s64)0xffffffffffffff00>>4")
WHOLE("0xffffffffffffff00>>4") WHOLE("WARP_SZ*2-1") WHOLE("- -3") WHOLE("+3-+2") WHOLE("1.5<2.5") WHOLE("10-3-2") WHOLE("(-8&-4)>>1") WHOLE("(-8 %% 3)-3>>62")
G(f32,f32,f32,f32,"mul.rn.f32 %0,%1,1.0/3.0;")
G(f32,f32,f32,f32,"add.rn.f32 %0,%1,-(0.1+0.2)*2.5e-1;")
G(f64,f64,f64,f64,"add.rn.f64 %0,%1,0d3ff8000000000000-.25*2.;")
G(r,r,r,r,"lop3.b32 %0,%1,%2,%3,(0xf0&0xcc)^~0xaa&0xff;")
G(r,r,r,r,".global .u32 worked_out[2][3] = {{1+2, 4*5}, {1<<9, -1, 7/2}}; .reg .u64 p,q; .reg .u32 x; rem.u32 x,%1,6; mul.wide.u32 q,x,4; mov.u64 p,worked_out; add.u64 p,p,q; ld.global.u32 %0,[p];")
G(r,r,r,r,".const .f32 thirds[] = {1.0/3.0, -2.0/3.0}; .reg .u32 x; ld.const.b32 x,thirds[1]; ld.const.b32 %0,[thirds+2*2-4]; add.u32 %0,%0,x;")
G(r,r,r,r,".global .u8 masked[2] = {0xff(1000+546), 0xff00(131187)}; .reg .u32 x; ld.global.u8 x,[masked]; ld.global.u8 %0,[masked+1]; mad.lo.u32 %0,%0,256,x;")
G(r,r,r,r,".global .u32 listed[4] = {5,6,7,8}; .reg .u32 x; .reg .u64 p; and.b32 x,%1,1; ld.global.u32 x,listed[x+1]; mov.u64 p,listed[3]; ld.global.u32 %0,[p]; mad.lo.u32 %0,%0,16,x;")

G(r,r,r,r,".reg .pred p,q; setp.lt.s32 q,%3,0; lop3.or.b32 %0|p,%1,%2,%3,0x80,q; @p not.b32 %0,%0;")
G(r,r,r,r,".reg .pred p,q; setp.lt.s32 q,%3,0; lop3.and.b32 _|p,%1,%2,%3,0x28,q; selp.b32 %0,5,6,p;")
T3(r,r,"cvt.pack.sat.u4.s32.b32") T3(r,r,"cvt.pack.sat.s4.s32.b32") T3(r,r,"cvt.pack.sat.u2.s32.b32") T3(r,r,"cvt.pack.sat.s2.s32.b32")
#define OUTSIDE(Kind, op) K(op, Kind, Kind, Kind, Kind, asm volatile(op " %0,%1,%2,%3;" : "=" IN_##Kind(d) : IN_##Kind(t_##Kind(t % 5 ? a : a & 0xffff8000 | 0x7ff7)), \
    IN_##Kind(t_##Kind(t % 7 ? b : b & 0xffff8000 | 0x7ff7)), IN_##Kind(t_##Kind(t % 11 ? c : 0x7ff77ff7))))
OUTSIDE(f16, "fma.rn.oob.f16") OUTSIDE(f16x2, "fma.rn.oob.relu.f16x2") OUTSIDE(bf, "fma.rn.oob.relu.bf16") OUTSIDE(bfx2, "fma.rn.oob.bf16x2")
T1(f16,f32,"cvt.rm.ftz.f16.f32") T1(f16,f32,"cvt.rp.ftz.sat.f16.f32") T1(bf,f32,"cvt.rp.ftz.bf16.f32") T1(bf,f32,"cvt.rm.ftz.bf16.f32") T1(bf,f32,"cvt.rn.ftz.bf16.f32") T1(f32,bf,"cvt.ftz.f32.bf16")
T1(f32,f64,"cvt.rp.ftz.f32.f64") T1(f32,f64,"cvt.rm.ftz.sat.f32.f64") T1(f64,f32,"cvt.ftz.sat.f64.f32") T1(r,f32,"cvt.rpi.ftz.s32.f32") T1(l,f32,"cvt.rmi.ftz.s64.f32") T1(f16,bf,"cvt.rm.f16.bf16") T1(bf,f16,"cvt.rp.bf16.f16")
G(r,r,r,r,".reg .b32 x,y,z,w; mov.v4.u32 {x,y,z,w},%%ntid; mad.lo.u32 %0,x,y,z;")
G(r,r,r,r,".reg .v4 .b32 v; mov.v4.u32 v,%%tid; add.u32 %0,v.x,v.w;")
G(r,r,r,r,"mov.u32 %0,%%ctaid.w;")
G(r,r,r,r,"mov.u32 %0,%%nctaid.w;")
G(r,r,r,r,".reg .pred p; mov.pred p,%%is_explicit_cluster; selp.u32 %0,1,0,p;")
G(l,r,r,r,"mov.u64 %0,%%current_graph_exec;")
G(r,r,r,r,"mov.u32 %0,%%clock_hi; and.b32 %0,%0,0;")
#define SPECIAL(name) N("%" name, r, r, r, r, "mov.u32 %0,%%" name ";") K("%" name " with 300 bytes", r, r, r, r, __shared__ volatile char s[300]; s[threadIdx.x] = 1; asm volatile("mov.u32 %0,%%" name ";" : "=r"(d)))
SPECIAL("aggr_smem_size") SPECIAL("total_smem_size") SPECIAL("reserved_smem_offset_begin") SPECIAL("reserved_smem_offset_cap") SPECIAL("envreg7") SPECIAL("pm3")
K("isspacep.global of odd pointers", r, r, r, r, __shared__ u32 s[4]; const void* volatile p = b % 3 == 0 ? (const void*)s : b % 3 == 1 ? (const void*)(u64(a) << 4) : nullptr; d = __isGlobal(p) + 2 * __isConstant(p))
K("discard", l, l, l, l, cell[0] = a; __syncthreads(); if (t % 4 == 0) asm volatile("discard.global.L2 [%0],128;" :: "l"(cell) : "memory"); __syncthreads(); cell[1] = b; d = ((volatile u64*)cell)[1])
