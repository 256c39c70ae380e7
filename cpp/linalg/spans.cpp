#include "linalg/spans.hpp"

#include "base/error.hpp"
#include "linalg/statistics.hpp"
#include "simd/rows.hpp"
#include "simd/spans.hpp"

namespace swarmfit {

Spans::Spans(ConstView values, std::span<const Index> starts, std::span<const Index> stops)
    : values_(values), starts_(starts), stops_(stops) {
  bool valid = starts.size() == stops.size();
  for (std::size_t k = 0; valid && k < starts.size(); ++k) {
    valid = 0 <= starts[k] && starts[k] < stops[k] && stops[k] <= values.rows;
    if (valid) total_ += stops[k] - starts[k];
  }
  require(valid, "each span must hold some of the ", values.rows, " rows, and no others");
}

Matrix Spans::means() const {
  Matrix out(std::ssize(starts_), values_.cols);
  simd::spans().means(values_, starts_.data(), stops_.data(), out);
  return out;
}

template <class Write>
Matrix Spans::join_with(const Write& write) const {
  Matrix out(total_, values_.cols);
  for (Index k = 0, first = 0; k < std::ssize(starts_); ++k) {
    const Index count = stops_[k] - starts_[k];
    write(k, values_.row_range(starts_[k], count), out.row_range(first, count));
    first += count;
  }
  return out;
}

Matrix Spans::joined() const {
  return join_with([](Index, ConstView rows, MatrixView out) { copy(rows, out); });
}

Matrix Spans::relative_to(ConstView baselines, bool ratio) const {
  require(baselines.rows == std::ssize(starts_) && baselines.cols == values_.cols,
          "baselines must have a row a span and a column a sensor");
  const Matrix zeros = Matrix::filled(1, values_.cols, 0);
  return join_with([&](Index k, ConstView rows, MatrixView out) {
    ratio ? simd::rows().standardize_rows(rows, zeros.data, baselines[k], out)
          : subtract_from_rows(rows, baselines[k], out);
  });
}

}  // namespace swarmfit
