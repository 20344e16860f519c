// Where each segment of PTX went in the machine code. ptxas unrolls loops, so a segment may have
// several copies, and one stretch may hold several of them. It also moves, merges and drops
// instructions, so each segment is known by the one that has suffered least: its landmark.
#pragma once

#include <span>
#include <vector>

#include "sim/ptx/flow.h"
#include "sim/sass/graph.h"

namespace warploom {

struct Landmark {
  // How sure it is that the machine runs it just when the PTX does.
  enum class Trust : uint8_t { bookkeeping, counting, branch, arithmetic, access, barrier };

  struct Copies {
    int stretch;
    int count;        // visits to the segment that one pass through the stretch stands for
    bool is_guarded;  // lanes may pass it without visiting the segment
  };

  Trust trust = Trust::bookkeeping;
  std::vector<Copies> copies;  // in the code's order; none if the segment left no telling instruction

  int total() const;
};

// By segment. `origins` has the PTX instruction of each machine instruction.
std::vector<Landmark> find_landmarks(const ptx::Module& module, const ptx::Flow& flow, const sass::Code& code,
                                     const sass::Graph& graph, std::span<const int> origins);

// The stretch calls a subroutine of ptxas's own, as for a division, and not a function of the PTX.
bool calls_helper(const ptx::Module& module, const sass::Stretch& stretch, std::span<const int> origins);

// Every turn of its innermost loop that goes round again has passed through the segment.
bool is_in_every_turn(const ptx::Flow& flow, int segment);

}  // namespace warploom
