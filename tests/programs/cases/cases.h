// Many small programs in one build. The program's argument names the case to run. A comment at the end of a line gives
// the severity and kind of the host's finding there, and some of its words. A case with no such comment is correct.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Case {
  Case(const char* name, void (*run)()) : name(name), run(run), next(first) { first = this; }

  static inline Case* first = nullptr;
  const char* name;
  void (*run)();
  Case* next;
};

#define CASE(name)                  \
  void name();                      \
  Case case_of_##name(#name, name); \
  void name()

void prepare();

int main(int, char** arguments) {
  prepare();
  for (Case* it = Case::first; it != nullptr; it = it->next) {
    if (strcmp(it->name, arguments[1]) != 0) continue;
    it->run();
    cudaDeviceReset();
    return 0;
  }
  return 1;
}
