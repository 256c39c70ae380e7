#include "enose/floats.hpp"

#include <cfloat>
#include <functional>

#include "simd/curves.hpp"
#include "simd/rows.hpp"

namespace swarmfit {

Joined<float> as_floats(const Curves& curves, ConstView scaling) {
  require(scaling.rows == 0 || (scaling.rows == 2 && scaling.cols == curves.sensors()),
          "the fitted scaling does not have two numbers for each of the ", curves.sensors(),
          " sensors");
  return curves.map<float>(std::identity(), [&](Index k, ConstView rows, View<float> out) {
    const Matrix scaled(rows.rows, rows.cols);
    scaling.rows ? simd::rows().standardize_rows(rows, scaling[0], scaling[1], scaled)
                 : copy(rows, scaled);
    const Index size = rows.rows * rows.cols;
    require(simd::rows().all_below(scaled.data, size, FLT_MAX),
            "X goes beyond float32 in recording ", k);
    simd::curves().to_floats(scaled.data, size, out.data);
  });
}

}  // namespace swarmfit
