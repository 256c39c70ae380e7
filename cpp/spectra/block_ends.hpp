// Whether the steps between consecutive rows are long at a fixed period, as they are where each
// sample was scanned that many times.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/view.hpp"

namespace swarmfit {

// A period, how many of its blocks were looked at, and how many of those end in their longest step.
using BlockEnds = std::array<Index, 3>;

// For each period from 2 to `most`, and each way to place its blocks that covers half of the steps.
// `places` counts each step from the start of its run. Only `counted` steps may end a block.
std::vector<BlockEnds> count_block_ends(std::span<const double> steps,
                                        std::span<const Index> places,
                                        std::span<const bool> counted, Index most);

}  // namespace swarmfit
