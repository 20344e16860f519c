// One run, the place in it that the user is looking at, and what has been worked out about it so far.
// Selecting a block, warp, line, moment or tile moves all the others to match.
#pragma once

#include <map>
#include <set>

#include "app/run/changes.h"
#include "sim/analysis/contents.h"
#include "sim/analysis/lowered_tiles.h"
#include "sim/analysis/owners.h"
#include "sim/analysis/pipeline.h"
#include "sim/analysis/roofline.h"
#include "sim/analysis/story.h"

namespace warploom::app {

class Pictures;

struct Selection {
  uint64_t block = 0;
  int warp = 0;
  int event = 0;  // of the simulated warp
  int line = 0;
  double cycle = 0;  // on the block's SM
  uint64_t tile_block = 0;
  int tile_event = 0;
  bool is_from_tile = false;  // the tile was chosen, and the threads follow it
};

// A simulated event of some block.
struct WarpEvent {
  int warp = 0;
  int event = 0;
  bool operator==(const WarpEvent&) const = default;
};

class Explorer {
 public:
  // `shows_beneath` puts the tile compiler's threads in the place of the kernel's own.
  Explorer(std::shared_ptr<const Run> run, bool shows_beneath, const Selection& wanted);

  const Run& run() const { return *run_; }
  const Selection& selection() const { return selection_; }
  // Null for a tile kernel whose threads are not known.
  const Sides* threads() const { return threads_; }
  const Side* tiles() const { return run_->tiles() != nullptr ? run_->tiles()->simulated.get() : nullptr; }

  // Null where there is no detail.
  const WarpDetail* warp_in(const Side& side) const;
  const BlockDetail* tile_block() const;
  const TileEvent* tile_event() const;
  int event_in(const Side& side) const;

  void select_warp(uint64_t block, int warp);
  void select_event(const Side& side, int event);
  void select_event(const WarpEvent& of_block);
  void select_line(int line);
  void select_round(int line, int round);  // the warp's `round`th time at a line, from 1
  void select_cycle(double cycle);
  void select_finding(const Finding& finding);
  void select_element(const std::string& buffer, uint64_t element);
  void select_tile(uint64_t block, int event);
  void select_tile_line(int line, int round = 0);
  void step_instructions(int count);
  void step_lines(int count);

  const analysis::Story& story(const Side& side);
  const analysis::LaneComparison& comparison_of_warp();
  const std::optional<analysis::Comparison>& comparison();
  const analysis::Owners& owners(const Side& side, const std::string& buffer);
  const std::vector<LineFigures>& lines();
  const std::vector<LineChange>& changes_since(const Explorer& baseline);
  const Settings& figures();
  const std::optional<analysis::Roofline>& roofline();  // of the simulated threads
  // Whether the launch ran any asynchronous copy, and any instruction for tensor cores.
  bool has_copies();
  bool has_matrices();
  const analysis::Pipeline& pipeline();           // of the selected block
  const std::vector<WarpEvent>& matrix_events();  // the same, by cycle
  // What the selected tile operation became.
  const std::vector<analysis::LoweredPart>& lowered_parts();
  const std::vector<Finding>& findings() const { return findings_; }
  std::optional<LaneMask> working_lanes(const Side& side, uint64_t block, int warp);
  // The lanes that touch any element of the selected tile.
  LaneMask lanes_on_tile(uint64_t block, int warp);
  // The elements of a buffer that the selected warp's nearest access touches, and that the selected tile does.
  std::set<uint64_t> elements_of_access(const Side& side, int region, int element_bytes) const;
  const std::set<uint64_t>& elements_of_tile(const std::string& buffer);
  // A region of the simulated trace at the selected moment. Null if it is too large to keep.
  const analysis::Contents* contents(int region);
  // As the scenario or the source declares it.
  Element element_of(int region);
  Pictures& pictures();

 private:
  const Side* simulated() const { return threads_ != nullptr ? threads_->simulated.get() : nullptr; }
  bool has_run(bool (*is_of_kind)(const ptx::Instruction&));
  void move_to(int event);
  void move_tile_to(uint64_t block, int event);
  void follow_with_tile();

  std::shared_ptr<const Run> run_;
  const Sides* threads_;
  Selection selection_;
  std::vector<Finding> findings_;

  using WarpKey = std::tuple<const Side*, uint64_t, int>;
  std::map<WarpKey, analysis::Story> stories_;
  std::map<WarpKey, LaneMask> working_;
  std::map<WarpKey, LaneMask> on_tile_;
  std::map<WarpKey, analysis::LaneComparison> warp_comparisons_;
  std::map<std::pair<const Side*, std::string>, analysis::Owners> owners_;
  std::map<std::string, std::set<uint64_t>> tile_elements_;
  std::map<int, analysis::Contents> contents_;
  std::map<int, Element> elements_;
  std::map<bool (*)(const ptx::Instruction&), bool> kinds_run_;
  std::map<uint64_t, analysis::Pipeline> pipelines_;
  std::map<uint64_t, std::vector<WarpEvent>> matrix_events_;
  std::map<std::pair<uint64_t, int>, std::vector<analysis::LoweredPart>> lowered_parts_;
  std::optional<std::optional<analysis::Comparison>> comparison_;
  std::optional<std::vector<LineFigures>> lines_;
  std::map<std::shared_ptr<const Run>, std::vector<LineChange>> changes_;
  std::shared_ptr<Pictures> pictures_;
  std::optional<Settings> figures_;
  std::optional<std::optional<analysis::Roofline>> roofline_;
};

}  // namespace warploom::app
