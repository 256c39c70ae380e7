// How a point of the search space becomes a chain of Steps.
#pragma once

#include <optional>

#include "steps/step.hpp"

namespace swarmfit {

// A setting that a dimension drives: its value, or for a Choice the item at that position.
struct Knob {
  std::string setting;
  Index dimension;
  std::vector<Setting> items;

  bool varies() const { return items.size() != 1; }
};

struct StepTemplate {
  // Empty for a step that passes its input through.
  std::string name;
  Settings settings;
  std::vector<Knob> knobs;
  // Whether a transformer is fitted with the rows' weights.
  bool weighted = false;
};

// One place in the chain, with the dimension that chooses what fills it, if any does.
struct Slot {
  std::vector<StepTemplate> options;
  std::optional<Index> dimension;
};

struct Link {
  std::unique_ptr<Step> step;
  // Equal for links that compute the same.
  std::string key;
  // Whether other candidates may have another step or other settings here.
  bool varies;
  bool weighted;
};

// The last link is the model. `recordings` says whether the first gets those, or a table.
std::vector<Link> build_chain(std::span<const Slot> slots, const std::vector<double>& point,
                              bool recordings);

}  // namespace swarmfit
