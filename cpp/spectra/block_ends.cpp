#include "spectra/block_ends.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace swarmfit {

std::vector<BlockEnds> count_block_ends(std::span<const double> steps,
                                        std::span<const Index> places,
                                        std::span<const bool> counted, Index most) {
  const Index n = std::ssize(steps);
  require(std::ssize(places) == n && std::ssize(counted) == n && most <= n,
          "each step needs a place and a flag, and no period may be longer than the steps");
  std::vector<BlockEnds> found;
  // Of the other steps in the block that ends at each step.
  std::vector<double> longest(n);
  for (Index period = 2; period <= most; ++period) {
    for (Index i = period - 1; i < n; ++i) longest[i] = std::max(longest[i], steps[i + 1 - period]);
    const auto is_long = [&](Index i) { return steps[i] > longest[i]; };
    const auto is_peak = [&](Index i) {
      return is_long(i) && steps[i] > longest[i + period - (i + period < n ? 0 : n)];
    };
    const auto count = [&](const auto& ends_block, const auto& shows) {
      Index ends = 0, tries = 0, hits = 0;
      for (Index i = 0; i < n; ++i) {
        if (places[i] < period - 1 || !ends_block(i)) continue;
        const bool tried = counted[i] && longest[i] > 0;
        ends += 1;
        tries += tried;
        hits += tried && shows(i);
      }
      if (2 * period * ends > n) found.push_back({period, tries, hits});
    };
    // Blocks are counted from a run's start; a missing scan shifts them, so also from a peak.
    count([&](Index i) { return places[i] % period == period - 1; }, is_long);
    count([&](Index i) { return is_peak(i - period + (i < period ? n : 0)); }, is_peak);
  }
  return found;
}

}  // namespace swarmfit
