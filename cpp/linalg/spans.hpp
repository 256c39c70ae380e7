// Work on spans of consecutive rows, such as recordings that lie end to end.
#pragma once

#include "base/matrix.hpp"

namespace swarmfit {

// Span k holds the rows of `values` from starts[k] up to stops[k], and is not empty.
class Spans {
 public:
  Spans(ConstView values, std::span<const Index> starts, std::span<const Index> stops);

  // A row a span.
  Matrix means() const;
  // The spans, end to end.
  Matrix joined() const;
  // The same, each less its row of `baselines`, or divided by it.
  Matrix relative_to(ConstView baselines, bool ratio) const;

 private:
  template <class Write>
  Matrix join_with(const Write& write) const;

  ConstView values_;
  std::span<const Index> starts_, stops_;
  Index total_ = 0;
};

}  // namespace swarmfit
