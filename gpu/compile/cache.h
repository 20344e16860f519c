// Keeps what compilers made, by their input and by which compiler it was.
//
// An entry holds no path, so a cache folder can be copied to another machine. There, an entry that
// was marked as prepared stands in for a compiler that the machine lacks.
#pragma once

#include <functional>

#include "sim/os/files.h"
#include "sim/os/parcel.h"

namespace warploom::gpu {

class Cache {
 public:
  Cache(os::Path folder, bool prepares) : folder_(std::move(folder)), prepares_(prepares) {}

  // A damaged entry is made again, and a folder that cannot be written only costs time.
  os::Parcel get(const os::Parcel& input, const os::Path& tool, const std::function<os::Parcel()>& make) const;

 private:
  os::Path folder_;
  bool prepares_;
};

}  // namespace warploom::gpu
