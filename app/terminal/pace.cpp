#include "app/terminal/pace.h"

#include <algorithm>
#include <utility>

namespace warploom::app {
namespace {

constexpr double kSecondsToJudge = 2;
constexpr double kLongWait = 20;
constexpr size_t kBarWidth = 20;

std::string as_clock(double seconds) {
  const auto whole = int64_t(seconds);
  return whole < 3600 ? fmt::format("{}:{:02}", whole / 60, whole % 60)
                      : fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

Message way_to_hurry(const launch::Options& options) {
  if (options.checks && !options.checked_instructions) return "command.try_auto"_id;
  return options.checks || options.timing != launch::Timing::off ? "command.try_off"_id : Message();
}

Message Pace::look_at(const Progress& progress, double now) {
  const MessageId stage = progress.stage;
  const uint64_t total = progress.total;
  const uint64_t done = std::min<uint64_t>(progress.done, total);
  if (done < done_ || stage_ != stage.name) {
    stage_began_ = now;
    done_at_first_ = done;
  }
  stage_ = stage.name;
  done_ = done;
  left_ = 0;
  if (stage_.empty()) return {};
  if (total == 0) return {"command.working"_id, {{"stage", Message(stage)}, {"elapsed", as_clock(now)}}};
  if (now - stage_began_ >= kSecondsToJudge && done > done_at_first_)
    left_ = (now - stage_began_) * double(total - done) / double(done - done_at_first_);
  const size_t filled = kBarWidth * done / total;
  return {left_ >= 1 ? "command.progress_left"_id : "command.progress"_id,
          {{"stage", Message(stage)},
           {"bar", std::string(filled, '#') + std::string(kBarWidth - filled, '.')},
           {"percent", 100 * done / total},
           {"elapsed", as_clock(now)},
           {"left", as_clock(left_)}}};
}

bool Pace::is_time_to_log(double now) {
  if (now < next_log_) return false;
  next_log_ = now + std::min(now, 60.0);
  return true;
}

Message Pace::take_hint(double now) {
  return stage_ == ("stage.simulating"_id).name && now + left_ >= kLongWait ? std::exchange(hint_, {}) : Message();
}

}  // namespace warploom::app
