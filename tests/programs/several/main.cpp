// Several sources, a header's folder and a macro; standard input, arguments and an exit status.
#include <iostream>

#include "series.h"

int main(int count, char** arguments) {
  int terms = 0;
  std::cin >> terms;
  std::cout << (count > 1 ? arguments[1] : "") << ": " << sum_of_powers(terms) << '\n';
  return 7;
}
