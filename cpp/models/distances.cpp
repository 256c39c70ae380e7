#include "models/distances.hpp"

#include <cmath>
#include <numbers>

#include "base/pool.hpp"
#include "linalg/products.hpp"
#include "linalg/statistics.hpp"
#include "simd/rows.hpp"

namespace swarmfit {

void upper_squared_distances(ConstView x, MatrixView out) {
  // Distances from dot products lose the digits that the rows have in common.
  const Matrix rows = centered(x, column_means(x).data);
  upper_squared_distances(rows, squared_norms(rows).data, out);
}

void upper_squared_distances(ConstView rows, const double* norms, MatrixView out) {
  upper_gram(out, rows);
  parallel_ranges(rows.rows, rows_per_task(rows.rows), [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i) {
      simd::rows().dots_to_distances(out[i] + i, rows[i], norms[i],
                                     rows.row_range(i, rows.rows - i), norms + i);
    }
  });
}

SharedMatrix squared_distances(const Table& table) {
  return table.derived("distances", [&] {
    const SharedMatrix x = table.values();
    Matrix distances = Matrix::padded(x->rows, x->rows);
    upper_squared_distances(*x, distances);
    mirror_upper(distances);
    return distances;
  });
}

double median_squared_distance(ConstView x) {
  const Matrix sample = take_rows(x, spread_sample(x.rows, std::min<Index>(x.rows, 128)));
  Matrix distances(sample.rows, sample.rows);
  upper_squared_distances(sample, distances);
  std::vector<double> apart;
  for (Index i = 0; i < sample.rows; ++i) {
    std::copy_if(distances[i] + i, distances[i] + sample.rows, std::back_inserter(apart),
                 [](double distance) { return distance > 0; });
  }
  if (apart.empty()) return 0;
  const auto middle = apart.begin() + apart.size() / 2;
  std::ranges::nth_element(apart, middle);
  return *middle;
}

std::vector<Index> spread_sample(Index total, Index count) {
  std::vector<Index> sample(count);
  for (Index k = 0; k < count; ++k) {
    const Index first = k * total / count, width = (k + 1) * total / count - first;
    sample[k] = first + static_cast<Index>(std::fmod(k * std::numbers::phi, 1.0) * width);
  }
  return sample;
}

}  // namespace swarmfit
