#pragma once

#include <numeric>
#include <vector>

#include "base/view.hpp"

namespace swarmfit {

inline std::vector<Index> index_range(Index count, Index first = 0) {
  std::vector<Index> indices(count);
  std::iota(indices.begin(), indices.end(), first);
  return indices;
}

}  // namespace swarmfit
