#pragma once

#include "bindings/common.hpp"
#include "swarm/space.hpp"

namespace swarmfit::bindings {

inline constexpr int kBit = Dimension::discrete + 1;

// Each row of the table is: kind, lo, hi, step. A subset of n items is n rows of: kBit, its least
// size, its largest size, n.
inline Space space_of(const Input<>& table) {
  const ConstView rows = view_of(table, "the space");
  require(rows.cols == 4, "the space must have 4 columns, got ", rows.cols);
  Space space(rows.rows);
  for (Index j = 0; j < rows.rows; ++j) {
    const double kind = rows[j][0], width = rows[j][2] - rows[j][1];
    if (kind == kBit) {
      const double fewest = rows[j][1], most = rows[j][2], count = rows[j][3];
      require(fewest >= 0 && width >= 0 && most <= count && count >= 1 && count <= rows.rows - j,
              "row ", j, " of the space starts no subset");
      const Subset subset{j, Index(count), Index(fewest), Index(most)};
      std::fill_n(&space[j], subset.count, Dimension{Dimension::discrete, 0, 1, 1, subset});
      j = subset.end() - 1;
      continue;
    }
    require(kind >= 0 && kind <= double(Dimension::discrete) && width >= 0 && width < INFINITY &&
                rows[j][3] > 0,
            "row ", j, " of the space is no dimension");
    space[j] = {static_cast<Dimension::Kind>(int(rows[j][0])), rows[j][1], rows[j][2], rows[j][3]};
  }
  return space;
}

}  // namespace swarmfit::bindings
