#include "edges.h"

#define IN_EACH_WIDTH(TRY_AS, name, sign) TRY_AS(name "." sign "16", h, h) TRY_AS(name "." sign "32", r, r) TRY_AS(name "." sign "64", l, l)
#define WITH_EACH_SIGN(TRY_AS, name) IN_EACH_WIDTH(TRY_AS, name, "u") IN_EACH_WIDTH(TRY_AS, name, "s")

__global__ void integer(u64* out) {
    OPERANDS(INTEGER, INTEGER, INTEGER);
    WITH_EACH_SIGN(TWO, "add") WITH_EACH_SIGN(TWO, "sub") WITH_EACH_SIGN(TWO, "mul.lo") WITH_EACH_SIGN(TWO, "mul.hi")
    WITH_EACH_SIGN(TWO, "min") WITH_EACH_SIGN(TWO, "max") WITH_EACH_SIGN(TWO, "div") WITH_EACH_SIGN(TWO, "rem")
    WITH_EACH_SIGN(THREE, "mad.lo") WITH_EACH_SIGN(THREE, "mad.hi") WITH_EACH_SIGN(THREE, "sad")
    IN_EACH_WIDTH(ONE, "abs", "s") IN_EACH_WIDTH(ONE, "neg", "s")
    TWO("mul.wide.u16", r, h) TWO("mul.wide.s16", r, h) TWO("mul.wide.u32", l, r) TWO("mul.wide.s32", l, r)
    TRY("mad.wide.s32 %0, %1, %2, %3;", l, r, r, l) TRY("mad.wide.u16 %0, %1, %2, %3;", r, h, h, r)
    TWO("add.sat.s32", r, r) TWO("sub.sat.s32", r, r) THREE("mad.hi.sat.s32", r, r)
    TWO("mul24.lo.s32", r, r) TWO("mul24.hi.s32", r, r) TWO("mul24.lo.u32", r, r) TWO("mul24.hi.u32", r, r) THREE("mad24.lo.s32", r, r)
    THREE("dp4a.u32.u32", r, r) THREE("dp4a.s32.s32", r, r) THREE("dp4a.u32.s32", r, r) THREE("dp2a.lo.s32.s32", r, r) THREE("dp2a.hi.u32.u32", r, r)
    TWO("add.u16x2", r, r) TWO("min.s16x2", r, r) TWO("max.u16x2", r, r) TWO("max.relu.s32", r, r)
    TRY("{ .reg .u32 t; add.cc.u32 t, %1, %2; addc.u32 %0, %3, 0; }", r, r, r, r)
    TRY("{ .reg .u32 t; add.cc.u32 t, %1, %2; addc.cc.u32 t, %3, %1; addc.u32 %0, 0, 0; }", r, r, r, r)
    TRY("{ .reg .u32 t; sub.cc.u32 t, %1, %2; subc.u32 %0, %3, 0; }", r, r, r, r)
    TRY("{ .reg .u32 t; sub.cc.u32 t, %1, %2; subc.cc.u32 t, %3, %1; subc.u32 %0, 0, 0; }", r, r, r, r)
    TRY("{ .reg .u32 t; sub.cc.u32 t, %1, %2; addc.u32 %0, 0, 0; }", r, r, r, r)
    TRY("{ .reg .u32 t; mad.lo.cc.u32 t, %1, %2, %3; madc.hi.u32 %0, %1, %2, 0; }", r, r, r, r)
    TRY("{ .reg .u64 t; add.cc.u64 t, %1, %2; addc.u64 %0, %3, 0; }", l, l, l, l)
    TRY("{ .reg .u64 t; mad.lo.cc.u64 t, %1, %2, %3; madc.hi.u64 %0, %1, %2, 0; }", l, l, l, l)
}

#define SHIFT(name, x) TRY(name " %0, %1, %2;", x, x, r, r)

__global__ void bits(u64* out) {
    OPERANDS(INTEGER, INTEGER, INTEGER);
    IN_EACH_WIDTH(TWO, "and", "b") IN_EACH_WIDTH(TWO, "or", "b") IN_EACH_WIDTH(TWO, "xor", "b")
    IN_EACH_WIDTH(ONE, "not", "b") IN_EACH_WIDTH(ONE, "cnot", "b")
    SHIFT("shl.b16", h) SHIFT("shl.b32", r) SHIFT("shl.b64", l) SHIFT("shr.u16", h) SHIFT("shr.u32", r) SHIFT("shr.u64", l)
    SHIFT("shr.s16", h) SHIFT("shr.s32", r) SHIFT("shr.s64", l)
    THREE("shf.l.wrap.b32", r, r) THREE("shf.r.wrap.b32", r, r) THREE("shf.l.clamp.b32", r, r) THREE("shf.r.clamp.b32", r, r)
    ONE("popc.b32", r, r) ONE("popc.b64", r, l) ONE("clz.b32", r, r) ONE("clz.b64", r, l) ONE("brev.b32", r, r) ONE("brev.b64", l, l)
    ONE("bfind.u32", r, r) ONE("bfind.s32", r, r) ONE("bfind.u64", r, l) ONE("bfind.s64", r, l) ONE("bfind.shiftamt.u32", r, r)
    THREE("prmt.b32", r, r) THREE("prmt.b32.f4e", r, r) THREE("prmt.b32.b4e", r, r) THREE("prmt.b32.rc8", r, r)
    THREE("prmt.b32.ecl", r, r) THREE("prmt.b32.ecr", r, r) THREE("prmt.b32.rc16", r, r)
    TRY("lop3.b32 %0, %1, %2, %3, 0xca;", r, r, r, r) TRY("lop3.b32 %0, %1, %2, %3, 0x17;", r, r, r, r)
    TWO("bmsk.clamp.b32", r, r) TWO("bmsk.wrap.b32", r, r) TWO("szext.clamp.s32", r, r) TWO("szext.wrap.u32", r, r)
    rb &= 0xff, rc &= 0xff;  // the manual allows no more for a field's place and length
    THREE("bfe.u32", r, r) THREE("bfe.s32", r, r) TRY("bfe.u64 %0, %1, %2, %3;", l, l, r, r) TRY("bfe.s64 %0, %1, %2, %3;", l, l, r, r)
    TRY("bfi.b32 %0, %1, 0x5a5a5a5a, %2, %3;", r, r, r, r) TRY("bfi.b64 %0, %1, 0x5a5a5a5a5a5a5a5a, %2, %3;", l, l, r, r)
    rb &= 31, rc = k % 7 - 3;
    THREE("fns.b32", r, r)
}

__global__ void float32(u64* out) {
    OPERANDS(HALF, FLOAT, DOUBLE);
    ROUNDED(TWO, "add", ".f32", r, r) ROUNDED(TWO, "sub", ".f32", r, r) ROUNDED(TWO, "mul", ".f32", r, r) ROUNDED(TWO, "div", ".f32", r, r)
    ROUNDED(THREE, "fma", ".f32", r, r) ROUNDED(ONE, "sqrt", ".f32", r, r) ROUNDED(ONE, "rcp", ".f32", r, r)
    ROUNDED(TWO, "add", ".ftz.f32", r, r) ROUNDED(TWO, "mul", ".ftz.f32", r, r) ROUNDED(THREE, "fma", ".ftz.f32", r, r)
    TWO("div.rn.ftz.f32", r, r) ONE("sqrt.rn.ftz.f32", r, r) ONE("rcp.rn.ftz.f32", r, r)
    TWO("add.rn.sat.f32", r, r) TWO("mul.rn.sat.f32", r, r) THREE("fma.rn.sat.f32", r, r) THREE("mad.rn.f32", r, r)
    TWO("min.f32", r, r) TWO("max.f32", r, r) TWO("min.ftz.f32", r, r) TWO("max.NaN.f32", r, r) TWO("min.xorsign.abs.f32", r, r)
    ONE("abs.f32", r, r) ONE("neg.f32", r, r) ONE("abs.ftz.f32", r, r) ONE("neg.ftz.f32", r, r) TWO("copysign.f32", r, r)
}

__global__ void float64(u64* out) {
    OPERANDS(HALF, FLOAT, DOUBLE);
    ROUNDED(TWO, "add", ".f64", l, l) ROUNDED(TWO, "sub", ".f64", l, l) ROUNDED(TWO, "mul", ".f64", l, l) ROUNDED(TWO, "div", ".f64", l, l)
    ROUNDED(THREE, "fma", ".f64", l, l) ROUNDED(ONE, "sqrt", ".f64", l, l) ROUNDED(ONE, "rcp", ".f64", l, l)
    TWO("min.f64", l, l) TWO("max.f64", l, l) ONE("abs.f64", l, l) ONE("neg.f64", l, l) TWO("copysign.f64", l, l)
}

#define HALF_ARITHMETIC(type, x)                                                                                  \
    TWO("add.rn" type, x, x) TWO("sub.rn" type, x, x) TWO("mul.rn" type, x, x) THREE("fma.rn" type, x, x)          \
    THREE("fma.rn.relu" type, x, x) TWO("min" type, x, x) TWO("max" type, x, x) TWO("max.NaN" type, x, x)          \
    ONE("abs" type, x, x) ONE("neg" type, x, x)

__global__ void half(u64* out) {
    OPERANDS(HALF, HALF_PAIR, DOUBLE);
    HALF_ARITHMETIC(".f16", h) HALF_ARITHMETIC(".f16x2", r) HALF_ARITHMETIC(".bf16", h) HALF_ARITHMETIC(".bf16x2", r)
    TWO("add.rn.ftz.f16", h, h) TWO("mul.rn.ftz.f16x2", r, r) TWO("add.rn.sat.f16", h, h) THREE("fma.rn.ftz.sat.f16x2", r, r)
    TEST("setp.lt.f16", "%1, %2", h) TEST("setp.neu.f16", "%1, %2", h) TEST("setp.ge.bf16", "%1, %2", h)
    TWO("set.lt.f16x2.f16x2", r, r) TWO("set.geu.u32.f16x2", r, r) TWO("set.eq.bf16x2.bf16x2", r, r) TWO("set.gt.f16.f16", h, h)
}

#define ORDERINGS(type, x)                                                                                        \
    TEST("setp.eq" type, "%1, %2", x) TEST("setp.ne" type, "%1, %2", x) TEST("setp.lt" type, "%1, %2", x)          \
    TEST("setp.le" type, "%1, %2", x) TEST("setp.gt" type, "%1, %2", x) TEST("setp.ge" type, "%1, %2", x)
#define FLOAT_TESTS(type, x)                                                                                      \
    ORDERINGS(type, x) TEST("setp.equ" type, "%1, %2", x) TEST("setp.neu" type, "%1, %2", x)                       \
    TEST("setp.ltu" type, "%1, %2", x) TEST("setp.geu" type, "%1, %2", x) TEST("setp.num" type, "%1, %2", x)       \
    TEST("setp.nan" type, "%1, %2", x) TEST("testp.finite" type, "%1", x) TEST("testp.normal" type, "%1", x)       \
    TEST("testp.subnormal" type, "%1", x) TEST("testp.infinite" type, "%1", x) TEST("testp.notanumber" type, "%1", x)

__global__ void comparison(u64* out) {
    OPERANDS(INTEGER, FLOAT, DOUBLE);
    ORDERINGS(".s16", h) ORDERINGS(".u16", h) ORDERINGS(".s32", r) ORDERINGS(".u32", r) ORDERINGS(".s64", l) ORDERINGS(".u64", l)
    FLOAT_TESTS(".f32", r) FLOAT_TESTS(".f64", l) ORDERINGS(".ftz.f32", r)
    TWO("set.lt.u32.f32", r, r) TWO("set.gt.f32.s32", r, r) TWO("set.leu.s32.f64", r, l) THREE("slct.b32.s32", r, r) THREE("slct.b32.f32", r, r)
    TRY("{ .reg .pred p, q; setp.lt.s32 q, %3, 0; setp.lt.xor.f32 p|q, %1, %2, !q; selp.u32 %0, 1, 0, p; @q add.u32 %0, %0, 2; }", r, r, r, r)
}

#define FROM_FLOAT(type, x)                                                                                       \
    TO_WHOLE(".s32" type, r, x) TO_WHOLE(".u32" type, r, x) TO_WHOLE(".s64" type, l, x) ONE("cvt.rzi.u64" type, l, x) \
    ONE("cvt.rzi.s16" type, h, x) ONE("cvt.rni.u16" type, h, x) TO_WHOLE(type type, x, x)

__global__ void from_float(u64* out) {
    OPERANDS(HALF, FLOAT, DOUBLE);
    FROM_FLOAT(".f32", r) FROM_FLOAT(".f64", l) FROM_FLOAT(".f16", h) FROM_FLOAT(".bf16", h)
    ONE("cvt.rzi.s8.f32", r, r) ONE("cvt.rni.u8.f32", r, r) ONE("cvt.rpi.ftz.s32.f32", r, r) ONE("cvt.sat.f32.f32", r, r) ONE("cvt.ftz.f32.f32", r, r)
    ROUNDED(ONE, "cvt", ".f32.f64", r, l) ROUNDED(ONE, "cvt", ".f16.f32", h, r) ROUNDED(ONE, "cvt", ".f16.f64", h, l) ROUNDED(ONE, "cvt", ".bf16.f32", h, r)
    ONE("cvt.rn.ftz.f32.f64", r, l) ONE("cvt.f64.f32", l, r) ONE("cvt.ftz.f64.f32", l, r) ONE("cvt.f32.f16", r, h) ONE("cvt.f64.f16", l, h) ONE("cvt.f32.bf16", r, h)
    ONE("cvt.rn.bf16.f64", h, l) ONE("cvt.rn.relu.f16.f32", h, r) ONE("cvt.rn.satfinite.f16.f32", h, r) ONE("cvt.rna.tf32.f32", r, r) ONE("cvt.rn.tf32.f32", r, r)
    TWO("cvt.rn.f16x2.f32", r, r) TWO("cvt.rn.bf16x2.f32", r, r) TWO("cvt.rn.satfinite.e4m3x2.f32", h, r) TWO("cvt.rn.satfinite.e5m2x2.f32", h, r)
    ONE("cvt.rn.f16x2.e4m3x2", r, h) ONE("cvt.rn.f16x2.e5m2x2", r, h)
}

#define FROM_INTEGER(type, x) ROUNDED(ONE, "cvt", ".f32" type, r, x) ROUNDED(ONE, "cvt", ".f64" type, l, x) ROUNDED(ONE, "cvt", ".f16" type, h, x)

__global__ void from_integer(u64* out) {
    OPERANDS(INTEGER, INTEGER, INTEGER);
    FROM_INTEGER(".s16", h) FROM_INTEGER(".s32", r) FROM_INTEGER(".u32", r) FROM_INTEGER(".s64", l) FROM_INTEGER(".u64", l) ONE("cvt.rn.bf16.s32", h, r)
    ONE("cvt.s32.s8", r, r) ONE("cvt.u32.u8", r, r) ONE("cvt.s8.s32", r, r) ONE("cvt.s16.s8", h, h) ONE("cvt.s32.s16", r, h) ONE("cvt.u32.s16", r, h)
    ONE("cvt.s64.s32", l, r) ONE("cvt.u64.s32", l, r) ONE("cvt.s64.u32", l, r) ONE("cvt.u32.u64", r, l) ONE("cvt.u16.u64", h, l) ONE("cvt.s64.s8", l, l)
    ONE("cvt.sat.u8.s32", r, r) ONE("cvt.sat.s8.u32", r, r) ONE("cvt.sat.s16.s64", r, l) ONE("cvt.sat.u32.s32", r, r) ONE("cvt.sat.s64.u64", l, l)
    THREE("cvt.pack.sat.u8.s32.b32", r, r) TWO("cvt.pack.sat.s16.s32", r, r)
}

// A cell starts as the first operand. Its row holds what it is afterwards, mixed with what the atomic gave.
#define ON_CELL(cell, text, x) { *cell = x##a; asm volatile(text : "=" #x(x) : "l"(cell), #x(x##b), #x(x##c) : "memory"); rows.add(*cell + 3 * u64(x ^ x##a)); }
#define ATOMIC(name, x) ON_CELL(far, "atom." name " %0, [%1], %2;", x) ON_CELL(near, "atom." name " %0, [%1], %2;", x)
#define CELLS __shared__ u64 cells[32]; volatile u64 *near = cells + j, *far = scratch + i * 32 + j

__global__ void integer_atomics(u64* out, u64* scratch) {
    OPERANDS(INTEGER, INTEGER, INTEGER);
    CELLS;
    ATOMIC("add.u32", r) ATOMIC("add.u64", l) ATOMIC("min.s32", r) ATOMIC("max.u32", r) ATOMIC("min.u64", l) ATOMIC("max.s64", l) ATOMIC("inc.u32", r)
    ATOMIC("dec.u32", r) ATOMIC("and.b32", r) ATOMIC("or.b64", l) ATOMIC("xor.b32", r) ATOMIC("exch.b32", r) ATOMIC("exch.b64", l)
    ON_CELL(far, "atom.cas.b16 %0, [%1], %2, %3;", h) ON_CELL(far, "atom.cas.b32 %0, [%1], %2, %3;", r) ON_CELL(near, "atom.cas.b64 %0, [%1], %2, %3;", l)
    *far = 0;
}

__global__ void float_atomics(u64* out, u64* scratch) {
    OPERANDS(HALF, FLOAT, DOUBLE);
    CELLS;
    ATOMIC("add.f32", r) ATOMIC("add.f64", l) ATOMIC("add.noftz.f16", h) ATOMIC("add.noftz.f16x2", r) ATOMIC("add.noftz.bf16x2", r)
    *far = 0;
}

#define SHUFFLE(mode) TRY("{ .reg .pred p; shfl.sync." mode ".b32 %0|p, %1, %2, %3, -1; @p xor.b32 %0, %0, 0x1000; }", r, r, r, r)
#define VOTE(mode) TRY("{ .reg .pred p; setp.lt.u32 p, %1, %2; vote.sync." mode ".pred p, p, %3; selp.u32 %0, 1, 0, p; }", r, r, r, r)

__global__ void warp(u64* out) {
    OPERANDS(INTEGER, INTEGER, INTEGER);
    ra = j, rb = i;
    const u32 controls[] = {0x001f, 0x0000, 0x101f, 0x1800, 0x1c1f, 0x0007};
    for (u32 control : controls) {
        rc = control;
        SHUFFLE("up") SHUFFLE("down") SHUFFLE("bfly") SHUFFLE("idx")
    }
    rc = j < 12 ? 0xfff : ~0xfffu;
    VOTE("all") VOTE("any") VOTE("uni")
    TRY("{ .reg .pred p; setp.lt.u32 p, %1, %2; vote.sync.ballot.b32 %0, !p, %3; }", r, r, r, r)
    ra = integers[j / (i + 1)], la = integers[31 - j / (i + 1)];
    TRY("match.any.sync.b32 %0, %1, %3;", r, r, r, r) TRY("match.any.sync.b64 %0, %1, %3;", r, l, r, r) TRY("match.all.sync.b32 %0, %1, %3;", r, r, r, r)
    TRY("redux.sync.add.u32 %0, %1, %3;", r, r, r, r) TRY("redux.sync.min.s32 %0, %1, %3;", r, r, r, r) TRY("redux.sync.max.u32 %0, %1, %3;", r, r, r, r)
    TRY("redux.sync.xor.b32 %0, %1, %3;", r, r, r, r)
    rows.add(__syncthreads_count(j < i)), rows.add(__syncthreads_and(j <= i)), rows.add(__syncthreads_or(j > i));
}

// Inputs that an approximate instruction must get exactly right, and then ordinary ones to 14 bits.
#define ROUGHLY(name) { asm volatile(name " %0, %1;" : "=r"(r) : "r"(ra)); rows.add(r + 0x100 >> 9); }

__global__ void approximate(u64* out) {
    OPERANDS(HALF, FLOAT, DOUBLE);
    ROUGHLY("rcp.approx.f32") ROUGHLY("rcp.approx.ftz.f32") ROUGHLY("sqrt.approx.f32") ROUGHLY("rsqrt.approx.f32") ROUGHLY("rsqrt.approx.ftz.f32")
    ROUGHLY("ex2.approx.f32") ROUGHLY("ex2.approx.ftz.f32")
}
