#include "sim/launch/prepared_kernel.h"

#include <mutex>

#include "sim/launch/preparation.h"

namespace warploom {

struct PreparedKernel::Lazy {
  std::mutex mutex;
  std::optional<launch::Preparation> preparation;
};

PreparedKernel::PreparedKernel(std::shared_ptr<const ptx::Module> ptx, int function, sass::Code machine_code)
    : Kernel(std::move(ptx), function, std::move(machine_code)), lazy_(std::make_shared<Lazy>()) {}

const launch::Preparation& PreparedKernel::preparation() const {
  const std::scoped_lock lock(lazy_->mutex);
  return lazy_->preparation ? *lazy_->preparation : lazy_->preparation.emplace(*this);
}

}  // namespace warploom
