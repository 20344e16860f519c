// The exercises of the course's second half: other right answers pass, and the usual slips fail for their own reason.
#include <algorithm>

#include "app/course/contents.h"
#include "app/files/scenario_file.h"
#include "app/marking/marker.h"
#include "app/marking/submission.h"
#include "tests/support/folder.h"
#include "tests/support/support.h"

namespace warploom::test {
namespace {

// The model answer with one thing changed.
struct Attempt {
  std::string from;
  std::string to;
  std::string kind;  // of one of its failures; empty if it is right
};

const std::map<std::string, std::vector<Attempt>> kAttempts{
    {"7_convolution",
     {{"piece[k] = i >= 0 && i < n ? in[i] : 0;", "piece[k] = 0; if (unsigned(i) < n) piece[k] = in[i];", ""},
      {"i >= 0 && i < n", "i < n", "out_of_bounds"},
      {"k < 128 + 6;", "k < 128 + 3;", "uninitialized"},
      {"__syncthreads();", "", "race"},
      {"weights[k]", "weights[6 - k]", "output"},
      {"piece[t + k] *", "(unsigned(first + t + k - 3) < n ? in[first + t + k - 3] : 0) *", "figure"}}},
    {"8_stencil",
     {{"(above + 2 * here + below) / 4", "0.25f * (above + below) + 0.5f * here", ""},
      {"above = here;\n    here = below;", "here = below; above = here;", "output"},
      {"y < height - 1", "y < height", "out_of_bounds"},
      {"above = here;", "above = in[y * width + x];", "figure"}}},
    {"9_histogram",
     {{"atomicAdd(&counts[b], own[b]);", "if (own[b] > 0) atomicAdd(&counts[b], own[b]);", ""},
      {"own[b] = 0;", ";", "uninitialized"},
      {"1);\n  __syncthreads();", "1);", "output"},
      {"atomicAdd(&own[pixels[i]], 1);", "++own[pixels[i]];", "race"},
      {"atomicAdd(&counts[b], own[b]);", "counts[b] = own[b];", "output"}}},
    {"10_scan",
     {{"if (t < n) starts[t] = s[t] - own;", "__syncthreads(); if (t < n) starts[t] = t > 0 ? s[t - 1] : 0;", ""},
      {"if (t < n) starts[t] = s[t] - own;", "if (t < n) starts[t] = t > 0 ? s[t - 1] : 0;", "race"},
      {"t >= gap", "t > gap", "output"},
      {"if (t < n) starts[t] = s[t] - own;",
       "int sum = 0; for (int k = 0; k < t && t < n; ++k) sum += lengths[k]; if (t < n) starts[t] = sum;", "figure"}}},
    {"11_shuffles",
     {{"__shfl_xor_sync(~0u, most, bit));", "__shfl_down_sync(~0u, most, bit)); most = __shfl_sync(~0u, most, 0);", ""},
      {"__shfl_xor_sync", "__shfl_down_sync", "output"},
      {"bit = 16", "bit = 8", "output"},
      {"most = x;", "most = fmaxf(x, 0);", "output"},
      {"__shfl_xor_sync(~0u, most, bit));", "x); for (int k = 0; k < 32; ++k) most = fmaxf(most, in[i ^ k]);",
       "figure"}}},
    {"12_sparse",
     {{"if (lane == 0) y[row] = sum;", "if (lane == 0) atomicAdd(&y[row], sum);", ""},
      {"k += 32", "k += 3200", "output"},
      {"gap = 16", "gap = 0", "output"},
      {"if (lane == 0) y[row] = sum;", "y[row] = sum;", "race"}}},
    {"13_coarsening",
     {{"y[p] * x[p] + term", "fmaf(y[p], x[p], term)", ""},
      {"y[p] * x[p]", "y[p] * x[0]", "output"},
      {"+ term;", "+ ((volatile const float*)terms)[k];", "figure"}}},
    {"14_matmul",
     {{"sa[32][16]", "sa[32][17]", ""},
      {"16 * j];\n    __syncthreads();", "16 * j];", "race"},
      {"h < 32", "h < 16", "uninitialized"},
      {"          sums[i][j];", "sums[j][i];", "output"},
      {"sa[y + 16 * i][k]", "a[(row + 16 * i) * n + t + k]", "figure"}}},
};

}  // namespace

TEST_CASE("Exercises: another right answer passes, and each usual slip fails for its own reason") {
  const Folder folder;
  for (const auto& [name, attempts] : kAttempts) {
    const os::Path exercise = os::data_folder() / "scenarios/exercises" / name;
    const app::Marker marker(app::load_scenario(exercise / "task.toml"), app::load_profile("h100"), runner().compiler(),
                             {});
    for (const Attempt& attempt : attempts) {
      CAPTURE(name, attempt.to);
      std::string source = os::read_file(exercise / "answer.cu", 1 << 20);
      REQUIRE(source.find(attempt.from) != std::string::npos);
      source.replace(source.find(attempt.from), attempt.from.size(), attempt.to);
      const app::Mark mark = marker.mark(app::read_submission(folder.write("mine.cu", source)), nullptr);
      CAPTURE(mark.first().reason.english());
      CHECK((attempt.kind.empty() ? mark.passes()
                                  : std::ranges::count(mark.failures, attempt.kind, &app::Verdict::kind) > 0));
    }
  }
}

TEST_CASE("Exercises: each is in the table of contents, after a lesson that exists") {
  const app::Contents contents = app::bundled_contents();
  CHECK(std::ranges::distance(std::filesystem::directory_iterator(os::data_folder() / "scenarios/exercises")) ==
        std::ssize(contents.exercises));
  for (const app::Exercise& exercise : contents.exercises) {
    CAPTURE(exercise.name);
    CHECK(!exercise.title.chinese.empty());
    CHECK(std::ranges::count(contents.lessons, exercise.lesson, &app::ListedLesson::number) == 1);
  }
}

}  // namespace warploom::test
