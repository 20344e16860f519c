#include "app/scenario/where.h"

#include "sim/core/error.h"

namespace warploom::app {

void Where::refuse(const Message& problem) const {
  if (line_ > 0) refuse_at(file_, line_, problem);
  warploom::refuse("scenario.at_place"_id, {{"place", name_}, {"problem", problem}});
}

}  // namespace warploom::app
