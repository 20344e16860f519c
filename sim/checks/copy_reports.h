// What is said of an asynchronous operation's race. Each message names the wait or the fence that is missing.
#pragma once

#include "sim/checks/agents.h"
#include "sim/checks/stamps.h"

namespace warploom::checks {

class CopyReports {
 public:
  CopyReports(Watch& watch, const Ordering& ordering, const Agents& agents)
      : watch_(watch), ordering_(ordering), agents_(agents) {}

  // An earlier operation may not have reached a stage. `bytes` are those that it has in common with the lane.
  void access_is_early(const Access& access, int lane, const Extent& bytes, const Mark& earlier, Agents::Stage stage);
  void operation_is_early(const Mark& later, bool writes, Place place, const Mark& earlier, Agents::Stage stage);

  // An operation is not in order with an ordinary access that has run already.
  void follows_an_access(const Mark& later, bool writes, Place place, Stamp earlier, bool wrote);
  // That access read what nothing had written, and so was meant to wait for the operation.
  void read_came_first(Stamp read, Place place, const Mark& later);

  void store_is_unfenced(const Mark& later, bool writes, Place place, Stamp store);
  void copy_is_unfenced(const Mark& later, Place place, const Mark& copy);
  void map_is_unfenced(const Access& access, Stamp store);

 private:
  template <typename Past>
  Culprit culprit_of(const Past& past) const {
    return {int(past.instruction), ordering_.block_at(past.time), int(past.thread)};
  }
  AsyncKind kind_of(const Mark& mark) const { return *watch_.survey.manners[mark.instruction].starts; }
  MessageId starting(const Mark& mark, bool writes) const;
  Message naming(const Message& message, const Culprit& who, MessageId verb, const Culprit& other) const;
  Message cure_for(const Mark& mark, Agents::Stage stage, const Culprit& who, bool overwrites) const;
  Message too_early(const Culprit& who, MessageId verb, const Mark& earlier, Agents::Stage stage,
                    bool overwrites) const;

  Watch& watch_;
  const Ordering& ordering_;
  const Agents& agents_;
};

}  // namespace warploom::checks
