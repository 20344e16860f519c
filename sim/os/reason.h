// Why a call to the system failed.
#pragma once

#include <cerrno>

#include "sim/core/message.h"

namespace warploom::os {

// The commonest reasons are translated. The others are in the system's own words.
Message reason_for(int error = errno);

}  // namespace warploom::os
