#include <unistd.h>

#include "sim/os/descriptor.h"

namespace warploom::os {

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

}  // namespace warploom::os
