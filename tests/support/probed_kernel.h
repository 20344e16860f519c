// Random kernels full of variables, with lines at which printf can say what some of them hold.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace warploom::test {

struct ProbedKernel {
  struct Probe {
    std::string expression;
    std::string buffer;  // that it points into, if it is a pointer. printf then gives the index
  };
  struct Line {
    std::vector<Probe> probes;
    std::vector<std::string> out_of_scope;
  };
  static constexpr double kNotSet = -77777;  // what printf gives for a variable that has no value

  // The two have the same lines. One prints "LINE BLOCK THREAD VALUE..." where the other does nothing, and so lets
  // the compiler drop whatever it can.
  std::string printing;
  std::string silent;
  std::string launch;
  std::map<int, Line> lines;
};

ProbedKernel probed_kernel(unsigned seed);

}  // namespace warploom::test
