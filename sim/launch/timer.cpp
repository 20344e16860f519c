#include "sim/launch/timer.h"

namespace warploom::launch {
namespace {

// A sample cannot say when and where the other blocks ran.
constexpr uint64_t kInstructionsTimedForClocks = 10'000'000;
constexpr size_t kVisitsInABatch = 20'000;
constexpr double kLopsided = 1.15;

bool are_close(double a, double b) { return std::abs(a - b) <= 0.03 * std::max(a, b); }

// What such blocks find in L2 depends on all that have run before them.
bool scatters(const std::vector<Totals>& totals) {
  return std::ranges::any_of(totals, [](const Totals& it) { return it.sectors > 4 * it.ideal_sectors; });
}

double ratio(uint64_t a, uint64_t b) { return double(a) / double(std::max<uint64_t>(b, 1)); }

}  // namespace

void Work::add(const exec::Context& context) {
  instructions += context.instructions;
  longest_block = std::max(longest_block, context.longest_block);
  for (const Totals& it : context.totals) {
    requests += it.global_requests + it.shared_requests;
    passes += it.sectors + it.wavefronts;
  }
}

Timer::Timer(const Orders& orders, Crew& crew, bool has_a_thread)
    : orders_(orders),
      crew_(crew),
      has_a_thread_(has_a_thread),
      listener_(orders.state.kernel, orders.state.launch.shape, crew.meter,
                [this](timing::BlockActivity&& activity) { receive(std::move(activity)); }) {
  crew.runner.context().observers.add(listener_);
  crew.listener = &listener_;
  const Preparation& preparation = orders.preparation;
  const std::scoped_lock lock(preparation.navigators_mutex);
  navigator_ = std::exchange(preparation.spare_navigator, nullptr);
  if (!navigator_) navigator_ = std::make_shared<timing::Navigator>(orders.state.kernel, preparation.polls);
}

// One that may have been interrupted is not kept.
Timer::~Timer() {
  if (added_.valid() || std::uncaught_exceptions() > 0 || !navigator_->is_fit_for_another_launch()) return;
  const std::scoped_lock lock(orders_.preparation.navigators_mutex);
  orders_.preparation.spare_navigator = navigator_;
}

int Timer::resident_blocks() const {
  return timing::blocks_on_an_sm(orders_.state.launch.shape, orders_.occupancy.blocks_per_sm);
}

timing::Sample Timer::choose_sample() {
  const int resident = resident_blocks();
  const LaunchShape& shape = orders_.state.launch.shape;
  const Profile& gpu = orders_.state.gpu;
  const uint64_t in_a_cluster = crew_.instructions_so_far();
  const double in_all = double(in_a_cluster) * double(shape.clusters().volume());
  if (orders_.options.timing == Timing::full || (orders_.follows_clocks && in_all <= kInstructionsTimedForClocks))
    return timing::whole_launch(shape, gpu);
  const timing::Sample ample = timing::choose_sample(shape, gpu, resident, in_a_cluster, timing::kAmpleBudget);
  const timing::Sample brief =
      timing::choose_sample(shape, gpu, resident, in_a_cluster, timing::brief_budget(gpu, in_all));
  is_brief_ = orders_.expects_like_blocks && !crew_.runner.context().has_observed_order &&
              !scatters(crew_.runner.context().totals) && 2 * brief.blocks < ample.blocks;
  return is_brief_ ? brief : ample;
}

void Timer::make_model(const timing::Sample& sample) {
  const LaunchShape& shape = orders_.state.launch.shape;
  std::map<uint64_t, size_t> spans;
  for (const auto& [block, events] : orders_.rooms) spans[block] = 4 * events / shape.warps_per_block();
  model_.emplace(orders_.state.kernel, orders_.state.gpu, orders_.state.device, *navigator_,
                 timing::Model::Setup{shape, resident_blocks(), sample, orders_.uploaded_bytes, spans,
                                      orders_.occupancy.carved_out_bytes});
  if (orders_.follows_clocks) model_->keep_timeline();
  timed_blocks_ = sample.blocks;
}

uint64_t Timer::start() {
  if (model_) return timed_blocks_;
  make_model(choose_sample());
  listener_.time_blocks_before(timed_blocks_);
  return timed_blocks_;
}

uint64_t Timer::start_anywhere(uint64_t instructions_in_a_cluster) {
  const LaunchShape& shape = orders_.state.launch.shape;
  make_model(timing::choose_sample(shape, orders_.state.gpu, resident_blocks(), instructions_in_a_cluster,
                                   timing::kAmpleBudget));
  listener_.time_blocks_before(shape.grid.volume());
  return timed_blocks_;
}

void Timer::receive(timing::BlockActivity&& activity) {
  start();
  is_too_long_ |= !activity.is_whole;
  if (is_too_long_) return;
  if (!has_a_thread_) return model_->add(std::move(activity));
  for (const timing::WarpActivity& warp : activity.warps) batch_size_ += warp.visits.size();
  batch_.push_back(std::move(activity));
  const bool is_last = ++received_ == timed_blocks_;
  if (batch_size_ >= kVisitsInABatch || (is_last && timed_blocks_ < orders_.state.launch.shape.grid.volume()))
    hand_on(is_last);
}

void Timer::hand_on(bool is_last) {
  if (added_.valid()) added_.get();
  batch_size_ = 0;
  added_ = std::async(std::launch::async, [this, is_last, batch = std::exchange(batch_, {})]() mutable {
    for (timing::BlockActivity& it : batch) model_->add(std::move(it));
    if (is_last) model_->run_to_end();
  });
}

void Timer::sample_has_run() {
  sample_.blocks = timed_blocks_;
  if (!is_whole()) sample_.add(crew_.runner.context());
}

bool Timer::is_lopsided(const Work& all) const {
  const double part = ratio(sample_.instructions, sample_.blocks) / ratio(all.instructions, all.blocks);
  return std::max(part, 1 / part) > kLopsided;
}

bool Timer::stands_for(const Work& all) {
  const double mean = ratio(all.instructions, all.blocks);
  return !is_brief_ || (are_close(ratio(sample_.instructions, sample_.blocks), mean) &&
                        are_close(ratio(sample_.passes, sample_.requests), ratio(all.passes, all.requests)) &&
                        double(all.longest_block) <= 1.25 * mean && (model() == nullptr || !model()->has_a_hot_spot()));
}

timing::Model* Timer::model() {
  if (added_.valid()) added_.get();
  if (is_too_long_) return nullptr;
  for (timing::BlockActivity& it : std::exchange(batch_, {})) model_->add(std::move(it));
  return &*model_;
}

}  // namespace warploom::launch
