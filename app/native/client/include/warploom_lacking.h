/* Defines, in C, a function of NVIDIA's that the simulator lacks. Calling it stops the program. */
#pragma once

void warploom_lacks(const char* name);

#define LACKING(name)                                              \
  __attribute__((weak)) void name(void) { warploom_lacks(#name); } \
  __attribute__((weak, alias(#name))) void name##_ptsz(void);      \
  __attribute__((weak, alias(#name))) void name##_ptds(void);
