#include "models/distances.hpp"

#include <cmath>
#include <numbers>

#include "base/pool.hpp"
#include "linalg/products.hpp"
#include "linalg/selection.hpp"
#include "linalg/statistics.hpp"
#include "simd/rows.hpp"

namespace swarmfit {
namespace {

std::vector<Index> median_sample(Index rows) {
  return spread_sample(rows, std::min<Index>(rows, 128));
}

double median_among(ConstView distances, std::span<const Index> rows) {
  std::vector<double> apart;
  apart.reserve(rows.size() * rows.size() / 2);
  for (Index i = 0; i < std::ssize(rows); ++i) {
    for (const Index other : rows.subspan(i)) {
      if (const double distance = distances[rows[i]][other]; distance > 0)
        apart.push_back(distance);
    }
  }
  return apart.empty() ? 0 : value_at_rank(apart, apart.size() / 2);
}

}  // namespace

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
  const Matrix sample = take_rows(x, median_sample(x.rows));
  Matrix distances(sample.rows, sample.rows);
  upper_squared_distances(sample, distances);
  return median_among(distances, index_range(sample.rows));
}

Matrix relative_distances(ConstView x) {
  Matrix distances(x.rows, x.rows);
  upper_squared_distances(x, distances);
  const double median = median_among(distances, median_sample(x.rows));
  parallel_ranges(median > 0 ? x.rows : 0, rows_per_task(x.rows), [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i) {
      for (Index j = i; j < x.rows; ++j) distances[i][j] /= median;
    }
  });
  mirror_upper(distances);
  return distances;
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
