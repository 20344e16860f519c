// How a running kernel learns the time, and where on the GPU it is. The interpreter knows neither.
#pragma once

#include <cstdint>

namespace warploom {

class Clock {
 public:
  // One warp at one PTX instruction.
  struct Reader {
    uint64_t block;
    int warp;
    int instruction;
    uint64_t instructions_run;  // by the warp so far
  };

  virtual ~Clock() = default;

  // Neither ever goes back for one warp.
  virtual uint64_t cycles(const Reader& reader) = 0;
  virtual uint64_t nanoseconds(const Reader& reader) = 0;

  virtual int sm(const Reader& reader) = 0;
  virtual int slot(const Reader& reader) = 0;  // among the SM's warps
};

}  // namespace warploom
