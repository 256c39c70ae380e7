#include "search/chain.hpp"

namespace swarmfit {

std::vector<Link> build_chain(std::span<const Slot> slots, const std::vector<double>& point) {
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
                     std::exchange(varies, false)});
  }
  require(!chain.empty(), "the chain has no model");
  return chain;
}

}  // namespace swarmfit
