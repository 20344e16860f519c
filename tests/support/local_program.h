// A CUDA program that is part of the tests' own process, and makes its calls straight to the simulated runtime.
#pragma once

#include "app/cuda/calls/calls.h"
#include "tests/support/support.h"

namespace warploom::test {

template <typename Result, typename... Arguments>
void check_served(const runtime::Calls& calls, const char* name, Result (* /*declared*/)(Arguments...)) {
  CAPTURE(name);
  REQUIRE(calls.find(name) != nullptr);
  CHECK(calls.find(name)->argument_bytes == (sizeof(Arguments) + ... + 0));  // NOLINT(bugprone-sizeof-expression)
}

// That `calls` takes as many bytes for a call as NVIDIA's header gives it.
#define CHECK_CALL(name) check_served(calls, #name, decltype (&(name))());

class LocalProgram final : public runtime::Host {
 public:
  using Address = runtime::Address;

  explicit LocalProgram(runtime::Options options = {}) : options_(std::move(options)) {}

  // Pointers must be null or valid. Each argument must have the size that NVIDIA's header gives it.
  template <typename... Arguments>
  cudaError_t call(const char* name, const Arguments&... arguments) {
    std::string bytes;
    ((bytes += as_text(std::as_bytes(std::span(&arguments, 1)))), ...);
    REQUIRE(bytes.size() == calls_.find(name)->argument_bytes);
    return calls_.answer(runtime_, {name}, bytes);
  }

  // Returns what stands for the kernel in a launch.
  const void* add_kernel(const std::string& ptx, const std::string& name) {
    const Binary& binary = binaries_.emplace_back(ptx);
    call("__cudaRegisterFunction", &binary, &binary, name.data(), name.size());
    return &binary;
  }

  const Device& device() const { return runtime_.device; }
  runtime::Record finish() { return runtime_.finish(); }

  bool read(Address address, std::span<std::byte> into) const override {
    return address != 0 && std::memcpy(into.data(), std::bit_cast<void*>(address), into.size()) != nullptr;
  }
  bool write(Address address, std::span<const std::byte> bytes) override {
    return address != 0 && std::memcpy(std::bit_cast<void*>(address), bytes.data(), bytes.size()) != nullptr;
  }
  std::optional<Shared> share(uint64_t bytes) override {
    Pages pages(bytes + 2 * runtime::kPageBytes);
    const std::span<std::byte> middle = pages.bytes().subspan(runtime::kPageBytes, bytes);
    const Shared shared{Address(middle.data()), middle};
    shared_[shared.address] = std::move(pages);
    return shared;
  }
  void unshare(const Shared& shared) override { shared_.erase(shared.address); }
  void print(std::string_view text) override { printed += text; }

  std::string printed;

 private:
  // As nvcc lays out a fat binary with one entry, which is PTX.
  struct Binary {
    explicit Binary(const std::string& ptx) {
      const std::array<uint64_t, 4> headers{uint64_t{16} << 48, 16 + ptx.size(), uint64_t{16} << 32 | 1, ptx.size()};
      contents = std::string(as_text(std::as_bytes(std::span(headers)))) + ptx;
      start = contents.data();
    }

    uint64_t magic = 0;
    const char* start = nullptr;
    std::string contents;
  };

  std::deque<Binary> binaries_;
  std::map<Address, Pages> shared_;
  runtime::Options options_;
  Profile gpu_ = app::load_profile("h100");
  runtime::Calls calls_;
  runtime::Runtime runtime_{*this, options_, gpu_, runner().compiler()};
};

}  // namespace warploom::test
