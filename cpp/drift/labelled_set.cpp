#include "drift/labelled_set.hpp"

#include <cmath>
#include <numeric>

#include "base/pool.hpp"
#include "linalg/products.hpp"
#include "linalg/statistics.hpp"
#include "simd/rows.hpp"

namespace swarmfit {

void update_distances(ConstView rows, std::span<const Index> fresh, MatrixView distances) {
  parallel_for(std::ssize(fresh), [&](Index k) {
    for (Index j = 0; j < rows.rows; ++j) {
      distances[fresh[k]][j] = simd::rows().squared_distance(rows[fresh[k]], rows[j], rows.cols);
    }
  });
  for (const Index slot : fresh) {
    for (Index j = 0; j < rows.rows; ++j) distances[j][slot] = distances[slot][j];
  }
}

Comparison compare(ConstView queries, ConstView rows, std::span<const Index> held, Index cosines) {
  Comparison result{Matrix::padded(queries.rows, rows.rows), {}};
  const Matrix query_norms = squared_norms(queries), norms = squared_norms(rows);
  const auto inverse_length = [](double square) { return square > 0 ? 1 / std::sqrt(square) : 0; };
  std::vector<double> inverse_lengths(cosines ? rows.rows : 0), largest;
  std::transform(norms.data, norms.data + inverse_lengths.size(), inverse_lengths.begin(),
                 inverse_length);
  dot_rows(result.distances, queries, rows);
  for (Index i = 0; i < queries.rows; ++i) {
    double* dots = result.distances[i];
    if (cosines) {
      // Kept in rising order. Few values get in, so this beats a selection.
      largest.assign(std::min(cosines, std::ssize(held)), -INFINITY);
      for (const Index j : held) {
        const double value = dots[j] * inverse_lengths[j];
        if (value <= largest[0]) continue;
        largest[0] = value;
        std::rotate(largest.begin(), largest.begin() + 1,
                    std::lower_bound(largest.begin() + 1, largest.end(), value));
      }
      result.similarity.push_back(std::accumulate(largest.begin(), largest.end(), 0.0) /
                                  largest.size() * inverse_length(query_norms.data[i]));
    }
    simd::rows().dots_to_distances(dots, queries[i], query_norms.data[i], rows, norms.data);
  }
  return result;
}

}  // namespace swarmfit
