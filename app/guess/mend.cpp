#include "app/guess/mend.h"

#include <algorithm>
#include <utility>

#include "app/guess/blocks.h"
#include "app/guess/constants.h"
#include "app/guess/contents.h"
#include "app/guess/dimensions.h"
#include "app/guess/sizes.h"

namespace warploom::app {
namespace {

constexpr int kMostHalvings = 16;
constexpr int kMostMendingRounds = 3;
constexpr int64_t kLeastHalvedConstant = 64;

// The worst come first. A launch that does nothing would hide every error, so it is worse than any.
struct Flaws {
  bool is_too_large = false;
  bool is_idle = false;
  int errors = 0;
  int unwritten_reads = 0;
  int not_finite = 0;
  int unchanged = 0;  // outputs
  int global_races = 0;
  int gaps = 0;

  // A block of the wrong shape can cause the others, but inputs that avoided them would only hide a mistake.
  Flaws of_inputs() const { return {is_too_large, is_idle, errors, 0, not_finite, unchanged}; }
  auto operator<=>(const Flaws&) const = default;
};

class Mender {
 public:
  Mender(Tryout& tryout, const Draft& draft) : tryout_(tryout), clues_(tryout.code(), tryout.sources(), draft) {}

  Draft mend() {
    best_ = attempt({likeliest_block(clues_)});
    std::string last = best_.proposal.draft.to_toml();
    // Sizes from the source may be far too large to try. Buffers are then measured at smaller ones.
    for (Choices choices = best_.choices; best_.flaws.is_too_large && choices.halvings < kMostHalvings;) {
      ++choices.halvings;
      const std::string text = proposal_for(choices).draft.to_toml();
      if (std::exchange(last, text) == text) continue;
      if (Attempt smaller = attempt(choices); !smaller.flaws.is_too_large) best_ = std::move(smaller);
    }
    for (int round = 0; round < kMostMendingRounds && !best_.flaws.is_too_large; ++round) {
      const Flaws before = best_.flaws;
      if (clues_.first.guessed.contains("block")) try_blocks();
      try_inputs();
      if (best_.flaws == before) break;
    }
    Draft draft = best_.tried.reaches.empty() && best_.tried.dynamic_shared_bytes == 0
                      ? best_.proposal.draft
                      : with_measured_sizes(best_.proposal, best_.tried, clues_.usage, tryout_);
    for (const Draft::Constant& own : clues_.first.constants) {
      Draft::Constant* constant = constant_named(draft, own.name);
      if (constant != nullptr && !clues_.first.guessed.contains(own.name)) *constant = own;
    }
    drop_unused_constants(draft);
    for (Draft::Argument* it : draft.inputs()) {
      if (!it->is_buffer && constant_named(draft, it->size) != nullptr && draft.guessed.contains(it->size))
        it->guesses_size = false;  // the constant has the mark
    }
    return draft;
  }

 private:
  struct Attempt {
    Choices choices;
    Proposal proposal;
    Tried tried;
    Flaws flaws;
  };

  Proposal proposal_for(const Choices& choices) const {
    Draft draft = clues_.first;
    if (!clues_.usage.has_dynamic_shared && draft.guessed.erase("shared_bytes") > 0) draft.shared_bytes.clear();
    for (Draft::Constant& it : draft.constants) {
      const int64_t value = value_in(draft, it.name).value_or(0);
      if (!it.is_macro && !mentions_name(draft.block, it.name) && value > kLeastHalvedConstant &&
          !draft.guessed.contains(it.name))
        it.value = std::to_string(std::max(value >> choices.halvings, kLeastHalvedConstant));
    }
    const std::string items = settle_dimensions(clues_, choices, draft);
    Proposal proposal = with_contents(clues_, choices, std::move(draft), items);
    drop_unused_constants(proposal.draft);
    return proposal;
  }

  Attempt attempt(const Choices& choices) {
    Attempt it{choices, proposal_for(choices)};
    it.tried = tryout_.run(it.proposal);
    int outputs = 0;
    int unchanged = 0;
    for (const Draft::Argument* input : it.proposal.draft.inputs()) {
      if (!input->is_buffer || !clues_.usage.arrays.at(input->name).is_written()) continue;
      ++outputs;
      unchanged += int(!it.tried.changed.contains(input->name));
    }
    // Borders and padding leave small gaps in any launch.
    it.flaws = {it.tried.is_too_large, it.tried.is_idle && outputs > 0,
                it.tried.errors,       it.tried.unwritten_reads,
                it.tried.not_finite,   unchanged,
                it.tried.global_races, int(4 * (it.tried.gaps + it.tried.unused_shared))};
    return it;
  }

  void try_blocks() {
    const Choices start = best_.choices;
    for (const Dim3& block : possible_blocks(clues_)) {
      if (best_.flaws == Flaws() || !tryout_.has_time_left()) return;
      // A kernel that takes any block has the same flaws with each, but for its errors.
      if (takes_any_block(clues_) && best_.flaws.errors + best_.flaws.unwritten_reads + best_.flaws.global_races == 0)
        return;
      Choices choices = start;
      choices.block = block;
      if (Attempt other = attempt(choices); other.flaws < best_.flaws) best_ = std::move(other);
    }
  }

  // Each differs from the best so far in one thing.
  std::vector<Choices> other_inputs() const {
    std::vector<Choices> all{best_.choices};
    all.back().has_varied_reals = true;
    Draft draft = best_.proposal.draft;
    std::vector<std::string> scalars;
    for (const Draft::Argument* it : draft.inputs()) {
      if (!it->is_buffer && it->guesses_size && !is_float(it->element) && it->repeat == 1) scalars.push_back(it->name);
    }
    const int64_t threads = best_.choices.block.x;
    const auto vary_scalars = [&](std::initializer_list<int64_t> values, bool are_sizes) {
      for (const std::string& name : scalars) {
        for (const int64_t value : values) {
          if (are_sizes || !clues_.usage.scalars.at(name).is_an_end)
            all.emplace_back(best_.choices).numbers[name] = value;
        }
      }
    };
    if (best_.flaws.errors == 0) vary_scalars({1, 2}, false);
    for (const int64_t value : {threads, 2 * threads, int64_t{32}, int64_t{16}, int64_t{8}})
      vary_scalars({value}, true);
    for (const Draft::Argument* it : draft.inputs()) {
      if (!it->is_buffer) continue;
      for (const std::string& init : other_contents(*it, clues_.usage.arrays.at(it->name)))
        all.emplace_back(best_.choices).contents[it->name] = init;
    }
    vary_scalars({4, 2, 1, 0}, false);
    return all;
  }

  void try_inputs() {
    for (const Choices& choices : other_inputs()) {
      if (best_.flaws.of_inputs() == Flaws() || !tryout_.has_time_left()) return;
      if (Attempt other = attempt(choices); other.flaws.of_inputs() < best_.flaws.of_inputs()) best_ = std::move(other);
    }
  }

  Tryout& tryout_;
  Clues clues_;
  Attempt best_;
};

}  // namespace

Draft mended(const Draft& draft, const FileReader& read, const gpu::Compiler& compiler, const Profile& gpu,
             Progress* progress) try {
  Tryout tryout(draft, read, compiler, gpu, progress);
  if (!tryout.code().threads) return draft;
  if (progress != nullptr) progress->begin("stage.trying_launches"_id);
  return Mender(tryout, draft).mend();
} catch (const InputError&) {
  return draft;
}

}  // namespace warploom::app
