#include "models/grnn_sums.hpp"

#include <cmath>
#include <limits>

#include "base/call.hpp"
#include "base/denormals.hpp"
#include "linalg/statistics.hpp"
#include "models/class_members.hpp"
#include "simd/gather.hpp"
#include "simd/rows.hpp"

namespace swarmfit {
namespace {

// Rows are scaled to span about 2^30, which leaves a float room for squares on both sides.
constexpr int kExtentBits = 30;
// A block's distances to one panel stay in the first-level cache.
constexpr Index kBlockRows = 72;

template <class T>
constexpr bool kSingle = std::is_same_v<T, float>;

// Each column's range, and its point nearest to zero: subtracting that loses no digit of the input.
struct Ranges {
  Matrix origin;
  Matrix extent;

  explicit Ranges(ConstView x)
      : origin(Matrix::copy_of(x.row_range(0, 1))), extent(Matrix::copy_of(x.row_range(0, 1))) {
    double *least = origin.data, *most = extent.data;
    simd::rows().widen_ranges(x, least, most);
    for (Index j = 0; j < x.cols; ++j) {
      const double nearest = std::clamp(0.0, least[j], most[j]);
      extent.data[j] = most[j] - least[j];
      origin.data[j] = nearest;
    }
  }
};

// The power of two, which scales without rounding, that brings `extent` to about 2^bits.
double scale_to(double extent, int bits) {
  return extent > 0 ? std::ldexp(1.0, std::min(bits - std::ilogb(extent), 900)) : 1;
}

// `norms`, if given, gets the squared length of each row of the result.
template <class T>
Array<T> rescaled(ConstView x, std::span<const Index> order, const double* center,
                  const double* scale, double* norms = nullptr) {
  Array<T> rows(x.rows, x.cols);
  const Matrix space(kSingle<T>, x.cols);
  for (Index i = 0; i < x.rows; ++i) {
    MatrixView exact = space;
    if constexpr (!kSingle<T>) exact = rows.row_range(i, 1);
    simd::rows().rescale_rows(x.row_range(order[i], 1), center, scale, exact);
    if (norms) norms[i] = simd::rows().squares_about(exact.data, x.cols, 0);
    if constexpr (kSingle<T>) copy(exact, rows.row_range(i, 1));
  }
  return rows;
}

// Each of `values` times its row's weight, and that weight in a last column. The largest is 1.
template <class T>
Array<T> with_weights(ConstView values, std::span<const double> weights) {
  // The nearest row's weight may be the whole divisor, so a float must hold it.
  constexpr double kLeast = 1e-30;
  const double largest = std::ranges::max(weights);
  Array<T> terms(values.rows, values.cols + 1);
  for (Index i = 0; i < values.rows; ++i) {
    const double weight = std::max(weights[i] / largest, kLeast);
    for (Index k = 0; k < values.cols; ++k) terms[i][k] = weight * values[i][k];
    terms[i][values.cols] = weight;
  }
  return terms;
}

// So far out, all distances round to the same number. Without the query's own norm they differ.
template <class T>
void predict_remote(const Support<T>& support, const Responses<T>& responses, const double* x,
                    MatrixView out) {
  const View<const T> rows = support.rows;
  std::vector<double> query(rows.cols), distances(rows.rows);
  for (Index j = 0; j < rows.cols; ++j) {
    query[j] = std::clamp((x[j] - support.center[j]) * support.scale[j], -1e200, 1e200);
  }
  for (Index i = 0; i < rows.rows; ++i) {
    for (Index j = 0; j < rows.cols; ++j) distances[i] += rows[i][j] * (rows[i][j] - 2 * query[j]);
  }
  const double least = std::ranges::min(distances);
  const auto exponents = [&](Index first, View<T> block) {
    for (Index i = 0; i < block.rows; ++i) {
      block[i][0] = std::min((distances[first + i] - least) * support.rate, 1e30);
    }
  };
  responses.average(exponents, 1, out);
}

}  // namespace

void require_spreads(std::span<const double> spreads) {
  require(!spreads.empty(), "spread is empty");
  for (const double spread : spreads) {
    require(spread > 0 && std::isfinite(spread), "every spread must be positive and finite, got ",
            spread);
  }
}

double weight_rate(double spread) { return std::min(std::pow(spread, -2), 1e300); }

std::vector<Index> rows_by_class(const Targets& targets, Index rows, bool classifies) {
  targets.require_rows(rows, classifies);
  return classifies ? ClassMembers(targets).rows : index_range(rows);
}

template <class T>
void Support<T>::store(ConstView x, std::span<const Index> order, std::span<const double> spread,
                       Distances distances, State& state) {
  // Dot products take half the operations, but a weight then errs by epsilon * norm * rate.
  constexpr Index kFewestForDots = 8;
  constexpr double kMostForDots = kSingle<T> ? 256 : 16384;
  require(spread.size() == 1 || std::ssize(spread) == x.cols, "spread has ", spread.size(),
          " values, but X has ", x.cols, " features");
  const double narrowest = std::ranges::min(spread);
  Ranges ranges(x);
  Matrix scale(1, x.cols);
  double extent = 0;
  for (Index j = 0; j < x.cols; ++j) {
    scale.data[j] = spread.size() == 1 ? 1 : narrowest / spread[j];
    extent = std::max(extent, ranges.extent.data[j] * scale.data[j]);
  }
  const double zoom = scale_to(extent, kExtentBits);
  for (Index j = 0; j < x.cols; ++j) scale.data[j] *= zoom;
  const double rate = weight_rate(narrowest * zoom);

  Matrix center;
  Array<T> rows;
  if (distances == Distances::fastest && x.cols >= kFewestForDots) {
    const Matrix norms(1, x.rows);
    center = column_means(x);
    rows = rescaled<T>(x, order, center.data, scale.data, norms.data);
    if (norms.data[argmax(norms.data, x.rows)] * rate <= kMostForDots) {
      state.set("norms", Array<T>::copy_of(norms));
    } else {
      rows = {};
    }
  }
  if (!rows.data) {
    center = std::move(ranges.origin);
    rows = rescaled<T>(x, order, center.data, scale.data);
  }
  state.set("support", std::move(rows));
  state.set("center", std::move(center));
  state.set("scale", std::move(scale));
  state.set("rate", rate);
}

template <class T>
Support<T>::Support(const State& state, Index width)
    : rows(state.get<T>("support", State::kAny, width)),
      center(state.get("center", 1, width).data),
      scale(state.get("scale", 1, width).data),
      rate(state.number("rate")) {
  if (state.entries.contains("norms")) norms = state.get<T>("norms", 1, rows.rows).data;
}

template <class T>
Measure<T> Support<T>::measure(View<const T> queries) const {
  return [this, queries](Index first, View<T> out) {
    weight_kernels<T>().measure(rows.row_range(first, out.rows), norms ? norms + first : nullptr,
                                queries, out);
  };
}

template <class T>
void Responses<T>::store(const Targets& targets, std::span<const Index> order, bool classifies,
                         State& state) {
  if (classifies) state.set_indices("class_sizes", targets.class_sizes());
  if (classifies && targets.weights.empty()) return;
  const Matrix indicators = classifies ? targets.indicators(0) : Matrix();
  const ConstView values = classifies ? indicators : targets.numbers;
  auto [offset, scale] = Ranges(values);
  for (Index k = 0; k < scale.cols; ++k) scale.data[k] = scale_to(scale.data[k], kExtentBits);
  state.set("targets",
            targets.weights.empty()
                ? rescaled<T>(values, order, offset.data, scale.data)
                : with_weights<T>(rescaled<double>(values, order, offset.data, scale.data),
                                  take_values(targets.weights, order)));
  state.set("target_offset", std::move(offset));
  state.set("target_scale", std::move(scale));
}

template <class T>
Responses<T>::Responses(const State& state, Index rows, bool classifies) {
  if (classifies && !state.entries.contains("targets")) {
    const std::vector<Index> sizes = state.indices("class_sizes", rows + 1);
    require(std::reduce(sizes.begin(), sizes.end()) == rows,
            "the fitted array 'class_sizes' does not add up to the training rows");
    width_ = std::ssize(sizes);
    slots_.reserve(rows);
    for (Index k = 0; k < width_; ++k) slots_.insert(slots_.end(), sizes[k], k);
    return;
  }
  targets_ = state.get<T>("targets", rows);
  width_ = state.get(classifies ? "class_sizes" : "target_scale", 1).cols;
  require(targets_.cols == width_ || targets_.cols == width_ + 1,
          "the fitted array 'targets' has the wrong shape");
  offset_ = state.get("target_offset", 1, width_).data;
  scale_ = state.get("target_scale", 1, width_).data;
  slots_.assign(rows, targets_.cols);
}

template <class T>
simd::Terms<T> Responses<T>::terms(Index first) const {
  return {targets_.row_range(first, 0), slots_.data() + first};
}

template <class T>
double Responses<T>::finish(const T* sums, Index step, double* out) const {
  if (targets_.cols > 0) {
    const double total = sums[width_ * step];
    for (Index k = 0; k < width_; ++k) out[k] = offset_[k] + sums[k * step] / total / scale_[k];
    return total;
  }
  double total = 0;
  for (Index k = 0; k < width_; ++k) total += sums[k * step];
  for (Index k = 0; k < width_; ++k) out[k] = sums[k * step] / total;
  return total;
}

template <class T>
void Responses<T>::average(const Measure<T>& measure, double rate, MatrixView out,
                           std::span<const Index> excluded) const {
  constexpr T kFar = std::numeric_limits<T>::infinity();
  const T bounded_rate = std::min<double>(rate, std::numeric_limits<T>::max());
  Array<T> buffer = Array<T>::padded(kBlockRows + 1 + sum_count(), out.rows);
  const View<T> least = buffer.row_range(kBlockRows, 1);
  const View<T> sums = buffer.row_range(kBlockRows + 1, sum_count());
  fill(least, kFar);
  fill(sums, 0);
  for (Index first = 0, blocks = 1; first < std::ssize(slots_); ++blocks) {
    // Outside the flushing below, since it may run Python's signal handlers.
    if (blocks % 64 == 0) checkpoint();
    const FlushDenormals flushed;
    Index count = std::min(kBlockRows, std::ssize(slots_) - first);
    while (slots_[first + count - 1] != slots_[first]) --count;
    const View<T> block = buffer.row_range(0, count);
    measure(first, block);
    for (Index q = 0; q < std::ssize(excluded); ++q) {
      if (std::size_t(excluded[q] - first) < std::size_t(count))
        block[excluded[q] - first][q] = kFar;
    }
    weight_kernels<T>().absorb(block, terms(first), bounded_rate, least.data, sums);
    first += count;
  }
  for (Index q = 0; q < out.rows; ++q) finish(sums.data + q, sums.stride, out[q]);
}

template <class T>
void predict_means(const Support<T>& support, const Responses<T>& responses, ConstView x,
                   MatrixView out) {
  constexpr double kRemote = 1ll << (kExtentBits + (kSingle<T> ? 6 : 16));
  const Index panel = std::min(weight_kernels<T>().panel, x.rows);
  Array<T> queries = Array<T>::padded(x.cols, panel);
  const Matrix band(panel, std::min<Index>(x.cols, 64));
  for (Index first = 0; first < x.rows; first += panel) {
    const Index count = std::min(panel, x.rows - first);
    // A band at a time, so that it is transposed from the first-level cache.
    std::vector<Index> remote;
    for (Index start = 0; start < x.cols; start += band.cols) {
      const MatrixView part = band.block(0, 0, count, std::min(band.cols, x.cols - start));
      simd::rows().rescale_rows(x.block(first, start, count, part.cols), support.center + start,
                                support.scale + start, part);
      const bool whole = part.cols == band.cols;
      if (!whole || !simd::rows().all_below(part.data, count * part.cols, kRemote)) {
        for (Index q = 0; q < count; ++q) {
          if (simd::rows().all_below(part[q], part.cols, kRemote)) continue;
          if (std::ranges::count(remote, first + q) == 0) remote.push_back(first + q);
          std::fill_n(part[q], part.cols, 0);
        }
      }
      if constexpr (kSingle<T>) {
        transpose(part, queries.block(start, 0, part.cols, count));
      } else {
        simd::gather().doubles(part.data, 1, part.stride,
                               queries.block(start, 0, part.cols, count));
      }
    }
    responses.average(support.measure(queries), support.rate, out.row_range(first, count));
    for (const Index row : remote) {
      checkpoint();
      predict_remote(support, responses, x[row], out.row_range(row, 1));
    }
  }
}

template struct Support<float>;
template struct Support<double>;
template class Responses<float>;
template class Responses<double>;
template void predict_means(const Support<float>&, const Responses<float>&, ConstView, MatrixView);
template void predict_means(const Support<double>&, const Responses<double>&, ConstView,
                            MatrixView);

}  // namespace swarmfit
