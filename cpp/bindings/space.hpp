#pragma once

#include "bindings/common.hpp"
#include "swarm/space.hpp"

namespace swarmfit::bindings {

// Each row of the table is: kind, lo, hi, step.
inline Space space_of(const Input<>& table) {
  const ConstView rows = view_of(table, "the space");
  require(rows.cols == 4, "the space must have 4 columns, got ", rows.cols);
  Space space(rows.rows);
  for (Index j = 0; j < rows.rows; ++j) {
    const double kind = rows[j][0], width = rows[j][2] - rows[j][1];
    require(kind >= 0 && kind <= double(Dimension::discrete) && width >= 0 && width < INFINITY &&
                rows[j][3] > 0,
            "row ", j, " of the space is no dimension");
    space[j] = {static_cast<Dimension::Kind>(int(rows[j][0])), rows[j][1], rows[j][2], rows[j][3]};
  }
  return space;
}

}  // namespace swarmfit::bindings
