// The one switch for vector code. Lane loops are plain C++, which the compiler turns into the vectors that every
// processor of its target has. On x86-64, where most have wider ones, a hot function is compiled a second time for
// those.
#pragma once

#if defined(__x86_64__) && defined(__GNUC__)
#define WARPLOOM_WIDE_VECTORS [[gnu::target("avx2,fma,bmi,bmi2"), gnu::flatten]]
#define WARPLOOM_HAS_WIDE_VECTORS __builtin_cpu_supports("x86-64-v3")
#else
#define WARPLOOM_WIDE_VECTORS
#define WARPLOOM_HAS_WIDE_VECTORS false
#endif

// Stands before a loop in which no lane reads what another writes.
#if defined(__GNUC__) && !defined(__clang__)
#define WARPLOOM_LANES_ARE_APART _Pragma("GCC ivdep")
#else
#define WARPLOOM_LANES_ARE_APART
#endif

namespace warploom {

// False if the processor lacks them, or if WARPLOOM_NO_AVX2 is set so that tests reach the other code.
bool uses_wide_vectors();

template <auto kFunction>
struct Vectorised;

template <typename Result, typename... Arguments, Result (*kFunction)(Arguments...)>
struct Vectorised<kFunction> {
  WARPLOOM_WIDE_VECTORS static Result wide(Arguments... arguments) { return kFunction(arguments...); }

  // The form of the function that suits this processor.
  static auto best() { return uses_wide_vectors() ? &wide : kFunction; }
};

}  // namespace warploom
