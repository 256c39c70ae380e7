#include "models/kernel.hpp"

#include <cmath>

#include "base/pool.hpp"
#include "linalg/products.hpp"
#include "linalg/statistics.hpp"
#include "models/distances.hpp"
#include "simd/rows.hpp"

namespace swarmfit {
namespace {

// scikit-learn's "scale": the number of features times the variance of all entries.
double scaled_variance(ConstView x, std::span<const double> weights) {
  const std::vector<double> relative = relative_weights(weights);
  const auto weight = [&](Index i) { return relative.empty() ? 1 : relative[i]; };
  double sum = 0, squares = 0;
  for (Index i = 0; i < x.rows; ++i) sum += weight(i) * simd::rows().sum(x[i], x.cols);
  for (Index i = 0; i < x.rows; ++i) {
    squares += weight(i) * simd::rows().squares_about(x[i], x.cols, sum / (x.rows * x.cols));
  }
  return squares / x.rows;
}

double integer_power(double base, Index exponent) {
  double power = 1;
  for (; exponent > 0; exponent /= 2, base *= base) {
    if (exponent % 2) power *= base;
  }
  return power;
}

double width_of(ConstView x, bool median, std::span<const double> weights) {
  const double width = median ? median_squared_distance(x) : scaled_variance(x, weights);
  return width > 0 ? width : 1;
}

}  // namespace

Kernel::Kernel(const Settings& settings, Origin origin)
    : kind_(static_cast<Kind>(settings.option("kernel", {"rbf", "linear", "poly"}))),
      uses_distances_(kind_ == Kind::rbf || (kind_ == Kind::linear && origin == Origin::free)),
      gamma_(settings.positive("gamma_factor")),
      degree_(settings.integer("degree", 1)),
      coef0_(settings.number("coef0")) {
  if (coef0_ < 0) settings.refuse("coef0", "at least 0");
  if (settings.holds<double>("gamma")) {
    gamma_ *= settings.positive("gamma");
  } else {
    rule_ = static_cast<Rule>(settings.option("gamma", {"scale", "median"}, "a positive number"));
  }
}

double Kernel::gamma(ConstView x, std::span<const double> weights) const {
  return learns_gamma() ? gamma_ / width_of(x, rule_ == Rule::median, weights) : gamma_;
}

double Kernel::gamma(const Split& split, std::span<const double> weights) const {
  if (!learns_gamma()) return gamma_;
  const bool median = rule_ == Rule::median;
  const char* measure = median ? " median" : weights.empty() ? " variance" : " weighted variance";
  const auto width = split.table.derived(split.name + measure, [&] {
    return Matrix::filled(1, 1,
                          width_of(take_rows(*split.table.values(), split.train), median, weights));
  });
  return gamma_ / width->data[0];
}

void Kernel::upper_base(const State& state, MatrixView out) const {
  const ConstView support = state.get("support");
  uses_distances_ ? upper_squared_distances(support, state.get("norms").data, out)
                  : upper_gram(out, support);
}

Matrix Kernel::base(ConstView x) const {
  Matrix base = Matrix::padded(x.rows, x.rows);
  uses_distances_ ? upper_squared_distances(x, base) : upper_gram(base, x);
  mirror_upper(base);
  return base;
}

SharedMatrix Kernel::base(const Table& table) const {
  if (uses_distances_) return squared_distances(table);
  return table.derived("dots", [&] { return base(*table.values()); });
}

void Kernel::evaluate(double gamma, const double* base, Index count, double* out) const {
  if (kind_ == Kind::rbf) {
    simd::rows().decay(base, count, gamma, out);
  } else if (kind_ == Kind::poly) {
    for (Index j = 0; j < count; ++j) out[j] = integer_power(gamma * base[j] + coef0_, degree_);
  } else if (uses_distances_) {
    simd::rows().shift_scale(base, count, 0, -0.5, out);
  } else if (out != base) {
    std::copy_n(base, count, out);
  }
}

void Kernel::gather_upper(double gamma, ConstView base, std::span<const Index> rows,
                          MatrixView out) const {
  for (Index i = 0; i < std::ssize(rows); ++i) {
    const MatrixView row = out.block(i, i, 1, std::ssize(rows) - i);
    gather_columns(base.row_range(rows[i], 1), rows.subspan(i), row);
    evaluate(gamma, row.data, row.cols, row.data);
  }
}

void Kernel::store_support(Matrix support, double gamma, State& state) const {
  if (uses_distances_) {
    Matrix center = column_means(support), norms(1, support.rows);
    // Row by row, so that each is measured while it is in cache.
    for (Index i = 0; i < support.rows; ++i) {
      simd::rows().add_scaled(support[i], center.data, support.cols, -1, support[i]);
      norms.data[i] = simd::rows().squares_about(support[i], support.cols, 0);
    }
    state.set("center", std::move(center));
    state.set("norms", std::move(norms));
  }
  state.set("support", std::move(support));
  state.set("gamma", gamma);
}

void Kernel::for_each_tile(const State& state, ConstView x,
                           const std::function<void(ConstView, Index)>& use) const {
  constexpr Index kSupportTile = 256;
  const ConstView support = state.get("support", State::kAny, x.cols);
  const double gamma = state.number("gamma");
  Matrix shifted, norms;
  if (uses_distances_) {
    x = shifted = centered(x, state.get("center", 1, x.cols).data);
    norms = squared_norms(x);
  }
  const double* row_norms = norms.data ? state.get("norms", 1, support.rows).data : nullptr;
  Matrix tile = Matrix::padded(x.rows, std::min(kSupportTile, support.rows));
  for (Index first = 0; first < support.rows; first += kSupportTile) {
    if (first > 0) checkpoint();
    const ConstView rows = support.row_range(first, std::min(kSupportTile, support.rows - first));
    const MatrixView values = tile.col_range(0, rows.rows);
    dot_rows(values, x, rows);
    for (Index i = 0; i < x.rows; ++i) {
      if (row_norms) {
        simd::rows().dots_to_distances(values[i], x[i], norms.data[i], rows, row_norms + first);
      }
      evaluate(gamma, values[i], values.cols, values[i]);
    }
    use(values, first);
  }
}

void Kernel::expand(const State& state, const Expansion& expansion, ConstView x,
                    MatrixView out) const {
  state.get("support", expansion.coefficients.cols, x.cols);
  fill(out, 0);
  for_each_tile(state, x,
                [&](ConstView values, Index first) { expansion.add(values, first, out); });
}

void Kernel::expand(double gamma, ConstView base, std::span<const Index> support,
                    const Expansion& expansion, std::span<const Index> queries,
                    MatrixView out) const {
  fill(out, 0);
  parallel_ranges(out.rows, 64, [&](Index first, Index count) {
    Matrix values = Matrix::padded(count, std::ssize(support));
    for (Index i = 0; i < count; ++i) {
      gather_columns(base.row_range(queries[first + i], 1), support, values.row_range(i, 1));
      evaluate(gamma, values[i], values.cols, values[i]);
    }
    expansion.add(values, 0, out.row_range(first, count));
  });
}

void Expansion::add(ConstView values, Index first, MatrixView out) const {
  const Index whole[] = {0, coefficients.cols};
  const std::span<const Index> edges = starts.empty() ? whole : starts;
  Matrix part(values.rows, coefficients.rows);
  for (Index group = 0; group + 1 < std::ssize(edges); ++group) {
    const Index from = std::max(edges[group], first);
    const Index count = std::min(edges[group + 1], first + values.cols) - from;
    if (count <= 0) continue;
    dot_rows(part, values.col_range(from - first, count), coefficients.col_range(from, count));
    for (Index i = 0; i < part.rows; ++i) {
      for (Index j = 0; j < part.cols; ++j) out[i][group * part.cols + j] += part[i][j];
    }
  }
}

}  // namespace swarmfit
