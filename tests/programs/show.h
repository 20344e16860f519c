// Prints what a call returned, so that a real GPU's answers and the simulator's can be compared as text.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SHOW(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

inline void show_values(const char* name, const int* values, int count) {
  printf("%s:", name);
  for (int i = 0; i < count; ++i) printf(" %d", values[i]);
  printf("\n");
}
