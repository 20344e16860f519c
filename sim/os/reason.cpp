#include "sim/os/reason.h"

#include <system_error>

namespace warploom::os {

Message reason_for(int error) {
  switch (error) {
    case ENOENT: return "system.no_such_file"_id;
    case EACCES: return "system.not_permitted"_id;
    case EISDIR: return "system.is_a_directory"_id;
    case ENOTDIR: return "system.not_a_directory"_id;
    case ENOSPC: return "system.disk_full"_id;
    case EROFS: return "system.read_only"_id;
    default: return Message::as_is(std::generic_category().message(error));
  }
}

}  // namespace warploom::os
