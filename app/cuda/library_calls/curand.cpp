// cuRAND's host calls. What kernels call is all in NVIDIA's header, and is simulated as any other code.
#include <curand.h>

#include "app/cuda/calls/calls.h"
#include "app/cuda/costs.h"
#include "app/cuda/library_calls/work.h"
#include "app/libraries/random_numbers.h"

namespace warploom::runtime {
namespace {

using libraries::Distribution;
using libraries::RandomNumbers;

constexpr size_t kNumbersAtOnce = 1 << 20;

struct Generator {
  std::shared_ptr<RandomNumbers> numbers;  // a graph may outlive the handle
  bool is_on_the_host = false;
  cudaStream_t stream = nullptr;
};

class Generators {
 public:
  Address add(Generator generator) { return generators_.emplace(++last_, std::move(generator)).first->first; }
  void remove(Address handle) { at(handle), generators_.erase(handle); }

  Generator& at(Address handle) {
    require_for_library(generators_.contains(handle), CURAND_STATUS_NOT_INITIALIZED, "library.no_handle"_id);
    return generators_[handle];
  }

 private:
  std::map<Address, Generator> generators_;
  Address last_ = 0x7a4d'0000;
};

RandomNumbers::Method method_of(int type) {
  if (type == CURAND_RNG_PSEUDO_DEFAULT || type == CURAND_RNG_PSEUDO_XORWOW) return RandomNumbers::Method::xorwow;
  if (type == CURAND_RNG_PSEUDO_PHILOX4_32_10) return RandomNumbers::Method::philox;
  require_for_library(type > CURAND_RNG_PSEUDO_DEFAULT && type <= CURAND_RNG_QUASI_SCRAMBLED_SOBOL64,
                      CURAND_STATUS_TYPE_ERROR, "cuda.bad_value"_id);
  refuse("library.lacks_generator"_id);
}

// Calls `take` with each piece's place and numbers.
void generate_in_pieces(RandomNumbers& numbers, Address first, size_t count, const Distribution& distribution,
                        const std::function<void(Address, std::span<const double>)>& take) {
  std::vector<double> piece;
  for (size_t done = 0; done < count; done += piece.size()) {
    piece.resize(std::min(count - done, kNumbersAtOnce));
    numbers.fill(piece, distribution);
    take(first + done * bytes_of(distribution.element), piece);
  }
}

void generate(Runtime& runtime, const Generator& generator, Address first, size_t count, const Distribution& wanted) {
  require_for_library(count % 2 == 0 || !generator.numbers->come_in_pairs(wanted), CURAND_STATUS_LENGTH_NOT_MULTIPLE,
                      "library.odd_count"_id);
  if (generator.is_on_the_host) {
    return generate_in_pieces(*generator.numbers, first, count, wanted, [&](Address at, std::span<const double> piece) {
      std::vector<std::byte> bytes(piece.size() * bytes_of(wanted.element));
      store_elements(wanted.element, piece, bytes.data());
      require_argument(runtime.memory.write(at, bytes), "cuda.bad_pointer"_id);
    });
  }
  const double each = wanted.kind == Distribution::Kind::uniform ? costs::kUniformOperations : costs::kNormalOperations;
  give_work(runtime, generator.stream, costs::kLaunch, {"library.elements"_id, {{"count", count}}},
            [=, numbers = generator.numbers](LibraryWork& work) {
              work.count(Arithmetic::fp32, each * double(count));
              generate_in_pieces(*numbers, first, count, wanted, [&](Address at, std::span<const double> piece) {
                work.write({"outputPtr", at, wanted.element, std::ssize(piece), 1, std::ssize(piece)}, piece);
              });
            });
}

class GeneratorCalls {
 public:
  explicit GeneratorCalls(Calls& calls) : calls_(calls) {
    for (const char* name : {"curandCreateGenerator", "curandCreateGeneratorHost"}) {
      calls.add_library_call(
          name, CURAND_STATUS_INITIALIZATION_FAILED, [all = all_](Runtime& runtime, Pointer<Address> handle, int type) {
            runtime.give(
                handle, all->add({std::make_shared<RandomNumbers>(method_of(type)), runtime.call().ends_with("Host")}));
          });
    }
    calls.add_library_call(
        "curandDestroyGenerator", CURAND_STATUS_NOT_INITIALIZED,
        [all = all_](Runtime&, Address handle) { all->remove(handle); }, Calls::AfterAFault::works);
  }

  // `serve` takes the runtime, the generator, and then these.
  template <typename... Arguments, typename Serve>
  void add(const char* name, Serve serve) {
    calls_.add_library_call(name, CURAND_STATUS_LAUNCH_FAILURE,
                            [all = all_, serve](Runtime& runtime, Address handle, Arguments... arguments) {
                              serve(runtime, all->at(handle), arguments...);
                            });
  }

  // A normal distribution takes its mean and deviation.
  template <typename... Reals>
  void add_distribution(const char* name, Element element, Distribution::Kind kind = Distribution::Kind::uniform) {
    add<Address, size_t, Reals...>(name,
                                   [=](Runtime& runtime, Generator& it, Address first, size_t count, Reals... shape) {
                                     generate(runtime, it, first, count, {element, kind, shape...});
                                   });
  }

 private:
  Calls& calls_;
  std::shared_ptr<Generators> all_ = std::make_shared<Generators>();
};

void set_ordering(Runtime& /*runtime*/, Generator& /*generator*/, int order) {
  require_for_library(order >= CURAND_ORDERING_PSEUDO_BEST && order <= CURAND_ORDERING_PSEUDO_DYNAMIC,
                      CURAND_STATUS_OUT_OF_RANGE, "cuda.bad_value"_id);
  if (order == CURAND_ORDERING_PSEUDO_SEEDED || order == CURAND_ORDERING_PSEUDO_DYNAMIC)
    refuse("library.lacks_ordering"_id);
}

}  // namespace

void add_curand_calls(Calls& calls) {
  using Kind = Distribution::Kind;
  GeneratorCalls with(calls);
  with.add<cudaStream_t>("curandSetStream", [](Runtime&, Generator& it, cudaStream_t stream) { it.stream = stream; });
  with.add<uint64_t>("curandSetPseudoRandomGeneratorSeed",
                     [](Runtime&, Generator& it, uint64_t seed) { it.numbers->set_seed(seed); });
  with.add<uint64_t>("curandSetGeneratorOffset",
                     [](Runtime&, Generator& it, uint64_t offset) { it.numbers->set_offset(offset); });
  with.add<int>("curandSetGeneratorOrdering", set_ordering);
  with.add("curandGenerateSeeds", [](Runtime&, Generator&) {});  // the first numbers do that anyway

  const auto only_quasi = [](auto&&...) {
    require_for_library(false, CURAND_STATUS_TYPE_ERROR, "library.only_quasi"_id);
  };
  with.add<unsigned>("curandSetQuasiRandomGeneratorDimensions", only_quasi);
  with.add<Address, size_t>("curandGenerateLongLong", only_quasi);

  with.add_distribution("curandGenerate", Element::u32);
  with.add_distribution("curandGenerateUniform", Element::f32);
  with.add_distribution("curandGenerateUniformDouble", Element::f64);
  with.add_distribution<float, float>("curandGenerateNormal", Element::f32, Kind::normal);
  with.add_distribution<double, double>("curandGenerateNormalDouble", Element::f64, Kind::normal);
  with.add_distribution<float, float>("curandGenerateLogNormal", Element::f32, Kind::log_normal);
  with.add_distribution<double, double>("curandGenerateLogNormalDouble", Element::f64, Kind::log_normal);
  calls.add_library_call("curandGetVersion", CURAND_STATUS_OUT_OF_RANGE,
                         [](Runtime& runtime, Pointer<int> version) { runtime.give(version, CURAND_VERSION); });
}

}  // namespace warploom::runtime
