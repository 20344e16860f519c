// Large arrays of zeros that cost memory only where they are touched.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace warploom {

class Pages {
 public:
  enum class Use { sparse, dense };  // dense memory is worth huge pages

  Pages() = default;
  explicit Pages(uint64_t bytes, Use use = Use::sparse);

  explicit operator bool() const { return memory_ != nullptr; }
  std::byte* data() const { return memory_.get(); }
  std::span<std::byte> bytes() const { return {data(), size_}; }

  template <typename T>
  T* as() const {
    return reinterpret_cast<T*>(data());
  }

 private:
  struct Release {
    size_t mapped;  // 0 for memory from the heap
    void operator()(std::byte* memory) const;
  };

  std::unique_ptr<std::byte, Release> memory_;
  size_t size_ = 0;
};

}  // namespace warploom
