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
double scaled_variance(ConstView x) {
  double sum = 0, squares = 0;
  for (Index i = 0; i < x.rows; ++i) sum += simd::rows().sum(x[i], x.cols);
  for (Index i = 0; i < x.rows; ++i) {
    squares += simd::rows().squares_about(x[i], x.cols, sum / (x.rows * x.cols));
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

double width_of(ConstView x, bool median) {
  const double width = median ? median_squared_distance(x) : scaled_variance(x);
  return width > 0 ? width : 1;
}

}  // namespace

Kernel::Kernel(const Settings& settings)
    : kind_(static_cast<Kind>(settings.option("kernel", {"rbf", "linear", "poly"}))),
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

double Kernel::gamma(ConstView x) const {
  return learns_gamma() ? gamma_ / width_of(x, rule_ == Rule::median) : gamma_;
}

double Kernel::gamma(const Split& split) const {
  if (!learns_gamma()) return gamma_;
  const bool median = rule_ == Rule::median;
  const auto width = split.table.derived(split.name + (median ? " median" : " variance"), [&] {
    return Matrix::filled(1, 1, width_of(take_rows(*split.table.values(), split.train), median));
  });
  return gamma_ / width->data[0];
}

void Kernel::upper_base(ConstView x, MatrixView out) const {
  kind_ == Kind::rbf ? upper_squared_distances(x, out) : upper_gram(out, x);
}

SharedMatrix Kernel::base(const Table& table) const {
  return table.derived(kind_ == Kind::rbf ? "distances" : "dots", [&] {
    const SharedMatrix x = table.values();
    Matrix base = Matrix::padded(x->rows, x->rows);
    upper_base(*x, base);
    mirror_upper(base);
    return base;
  });
}

void Kernel::evaluate(double gamma, const double* base, Index count, double* out) const {
  if (kind_ == Kind::rbf) {
    simd::rows().decay(base, count, gamma, out);
  } else if (kind_ == Kind::poly) {
    for (Index j = 0; j < count; ++j) out[j] = integer_power(gamma * base[j] + coef0_, degree_);
  } else if (out != base) {
    std::copy_n(base, count, out);
  }
}

void Kernel::gather(double gamma, ConstView base, std::span<const Index> rows,
                    std::span<const Index> cols, bool upper, MatrixView out) const {
  for (Index i = 0; i < std::ssize(rows); ++i) {
    const Index first = upper ? i : 0;
    const double* source = base[rows[i]];
    double* target = out[i];
    for (Index j = first; j < std::ssize(cols); ++j) target[j] = source[cols[j]];
    evaluate(gamma, target + first, std::ssize(cols) - first, target + first);
  }
}

void Kernel::store_support(Matrix support, double gamma, State& state) const {
  if (kind_ == Kind::rbf) {
    Matrix center = column_means(support);
    support = centered(support, center.data);
    state.set("center", std::move(center));
    state.set("norms", squared_norms(support));
  }
  state.set("support", std::move(support));
  state.set("gamma", gamma);
}

void Kernel::expand(const State& state, ConstView coefficients, ConstView x, MatrixView out) const {
  constexpr Index kSupportTile = 256;
  const ConstView support = state.get("support", coefficients.cols, x.cols);
  const double gamma = state.number("gamma");
  Matrix shifted, norms;
  if (kind_ == Kind::rbf) {
    x = shifted = centered(x, state.get("center", 1, x.cols).data);
    norms = squared_norms(x);
  }
  Matrix tile = Matrix::padded(x.rows, std::min(kSupportTile, support.rows));
  Matrix part(out.rows, out.cols);
  fill(out, 0);
  for (Index first = 0; first < support.rows; first += kSupportTile) {
    if (first > 0) checkpoint();
    const ConstView rows = support.row_range(first, std::min(kSupportTile, support.rows - first));
    const MatrixView values = tile.col_range(0, rows.rows);
    dot_rows(values, x, rows);
    const double* row_norms = norms.data ? state.get("norms", 1, support.rows).data : nullptr;
    for (Index i = 0; i < x.rows; ++i) {
      if (row_norms) {
        simd::rows().dots_to_distances(values[i], x[i], norms.data[i], rows, row_norms + first);
      }
      evaluate(gamma, values[i], values.cols, values[i]);
    }
    dot_rows(part, values, coefficients.col_range(first, rows.rows));
    for (Index i = 0; i < out.rows; ++i) {
      for (Index j = 0; j < out.cols; ++j) out[i][j] += part[i][j];
    }
  }
}

}  // namespace swarmfit
