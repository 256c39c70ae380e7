#include "search/chain.hpp"

#include "steps/series_step.hpp"

namespace swarmfit {

std::vector<Link> build_chain(std::span<const Slot> slots, const std::vector<double>& point,
                              bool recordings) {
  std::vector<Link> chain;
  bool varies = false;
  for (const Slot& slot : slots) {
    const StepTemplate& chosen = slot.options.at(slot.dimension ? point.at(*slot.dimension) : 0);
    varies |= slot.options.size() > 1 || std::ranges::any_of(chosen.knobs, &Knob::varies);
    if (chosen.name.empty()) continue;
    Settings settings = chosen.settings;
    for (const Knob& knob : chosen.knobs) {
      const double value = point.at(knob.dimension);
      settings.set(knob.setting, knob.items.empty() ? value : knob.items.at(value));
    }
    chain.push_back({make_step(chosen.name, settings), chosen.name + settings.key(),
                     std::exchange(varies, false), chosen.weighted});
    const SeriesStep* series = as_series_step(*chain.back().step);
    require(!series || recordings, "the step ", chosen.name, " takes recordings, but gets a table");
    require(series || !recordings, "the step ", chosen.name,
            " takes a table, but gets recordings; make one with Flatten or ResponseFeatures");
    recordings = series && !series->gives_table();
  }
  require(!chain.empty() && !as_series_step(*chain.back().step), "the chain has no model");
  return chain;
}

}  // namespace swarmfit
