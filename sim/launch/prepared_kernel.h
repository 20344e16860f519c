// A kernel that is decoded at its first launch and never again, on whichever devices it then runs.
#pragma once

#include "sim/kernel/kernel.h"

namespace warploom {

namespace launch {
struct Preparation;
}

class PreparedKernel : public Kernel {
 public:
  PreparedKernel(std::shared_ptr<const ptx::Module> ptx, int function, sass::Code machine_code);

  // Any thread may ask. Throws InputError if the simulator cannot run the kernel, which a real GPU still may.
  const launch::Preparation& preparation() const;

 private:
  struct Lazy;
  std::shared_ptr<Lazy> lazy_;
};

}  // namespace warploom
