// Orthogonal linear discriminant analysis with Foley-Sammon vectors (1975): each maximises
// Fisher's ratio while orthogonal to the earlier ones, so there can be more than classes - 1.
// Without that constraint they are the canonical variates of ordinary LDA.
// It holds a square matrix as large as the features, or as the rows if those are far fewer.
#include <cmath>

#include "base/call.hpp"
#include "linalg/cholesky.hpp"
#include "linalg/eigen.hpp"
#include "linalg/products.hpp"
#include "linalg/scatter.hpp"
#include "linalg/statistics.hpp"
#include "simd/product.hpp"
#include "simd/projection.hpp"
#include "simd/rows.hpp"
#include "spectra/projecting_step.hpp"

namespace swarmfit {
namespace {

// Removes from each row its parts along the orthonormal rows of `basis`.
void project_out(MatrixView rows, ConstView basis) {
  if (basis.rows == 0) return;
  Matrix overlaps(rows.rows, basis.rows);
  // Twice, because one pass leaves rounding errors that a later normalisation would magnify.
  for (int pass = 0; pass < 2; ++pass) {
    simd::product().dot_rows(overlaps, rows, basis);
    simd::product().multiply({rows, overlaps, basis, false, -1, true});
  }
}

// Makes the last row a unit vector orthogonal to the others.
void orthonormalize_last(MatrixView rows) {
  const MatrixView last = rows.row_range(rows.rows - 1, 1);
  project_out(last, rows.row_range(0, rows.rows - 1));
  const double length = std::sqrt(simd::rows().squares_about(last.data, last.cols, 0));
  simd::rows().shift_scale(last.data, last.cols, 0, 1 / length, last.data);
}

// Makes the last row the coordinate axis that the other, orthonormal rows cover least.
void set_to_freest_axis(MatrixView rows) {
  const MatrixView last = rows.row_range(rows.rows - 1, 1);
  fill(last, 0);
  const Matrix cover = squared_norms(transposed(rows));
  last.data[std::min_element(cover.data, cover.data + cover.cols) - cover.data] = 1;
}

// Below this share of the first ratio, no direction that is left separates the classes.
constexpr double kLeastRatio = 1e-24;

Matrix orthogonal_vectors(MatrixView system, MatrixView between, Index count) {
  const Index width = system.rows;
  const MatrixView one_side = system.col_range(0, width + 1), side = system.col_range(width, 1);
  Matrix vectors(count, width), constraints(count, width), whitened(1, width);
  double first_ratio = 0;
  for (Index k = 0; k < count; ++k) {
    if (width > 256) checkpoint();
    if (k > 0) {
      transpose(vectors.row_range(k - 1, 1), side);
      forward_substitute(one_side);
      transpose(side, constraints.row_range(k - 1, 1));
      orthonormalize_last(constraints.row_range(0, k));
      project_out(between, constraints.row_range(0, k));
    }
    const double ratio = DominantDirection(between).find(whitened.data);
    if (k == 0) first_ratio = ratio;
    if (ratio > kLeastRatio * first_ratio) {
      transpose(whitened, side);
      copy(back_substitute(one_side), vectors.row_range(k, 1));
    } else {
      set_to_freest_axis(vectors.row_range(0, k + 1));
    }
    orthonormalize_last(vectors.row_range(0, k + 1));
  }
  return vectors;
}

Matrix canonical_variates(MatrixView system, MatrixView between, Index count, Index samples) {
  const Index width = system.rows, sides = between.rows;
  Matrix whitened(count, width), vectors(count, width);
  double first_ratio = 0;
  for (Index k = 0; k < count;) {
    if (k > 0) project_out(between, whitened.row_range(0, k));
    const Index found = leading_directions(between, whitened.row_range(k, count - k));
    const double ratio = simd::rows().squares_about(whitened[k], width, 0);
    if (k == 0) first_ratio = ratio;
    const bool separates = ratio > kLeastRatio * first_ratio;
    for (const Index end = separates ? k + found : count; k < end; ++k) {
      if (width > 256) checkpoint();
      if (!separates) set_to_freest_axis(whitened.row_range(0, k + 1));
      orthonormalize_last(whitened.row_range(0, k + 1));
    }
  }
  simd::rows().shift_scale(whitened.data, count * width, 0, std::sqrt(samples), whitened.data);
  for (Index first = 0; first < count; first += sides) {
    const Index part = std::min(sides, count - first);
    transpose(whitened.row_range(first, part), system.col_range(width, part));
    copy(back_substitute(system.col_range(0, width + part)), vectors.row_range(first, part));
  }
  return vectors;
}

class Olda : public ProjectingStep {
 public:
  Olda(const Settings& settings, bool orthogonal)
      : orthogonal_(orthogonal),
        components_(settings.optional_count("n_components")),
        ridge_(settings.positive("ridge")) {}

  State fit(ConstView x, const Targets& targets) const override {
    targets.require_rows(x.rows, true);
    const Index count = std::min(components_ ? components_ : targets.class_count() - 1, x.cols);
    Matrix mean(1, x.cols), vectors;
    // Larger factorisations would be too long to wait for on Ctrl-C.
    if (x.cols > 2 * x.rows && x.rows <= 4000) {
      mean = column_means(x);
      vectors = find_in_row_space(x, mean.data, targets, count);
    }
    if (!vectors.data) vectors = find(whiten(x, targets, x.cols, mean), count, x.rows);
    State state;
    state.set("mean", std::move(mean));
    state.set("components", std::move(vectors));
    return state;
  }

  Index output_width(const State& state, Index width) const override {
    return state.get("components", State::kAny, width).rows;
  }

 private:
  Projection projection(const State& state, Index width, Index outputs) const override {
    return {state.get("mean", 1, width).data, state.get("components", outputs, width)};
  }

  // The vectors lie in the span of the rows, so narrow rows with the same dot products find them.
  // Returns nothing if that span has no room for `count`.
  Matrix find_in_row_space(ConstView rows, const double* mean, const Targets& targets,
                           Index count) const {
    Matrix gram(rows.rows, rows.rows);
    upper_centered_gram(gram, rows, mean);
    std::vector<Index> order;
    const Matrix narrow = gram_root(gram, &order);
    const Index rank = std::ssize(order);
    if (count > rank) return {};
    const Matrix found =
        find(whiten(narrow, targets, rows.cols, Matrix(1, rank)), count, rows.rows);
    // Each vector is the same mix of the wide rows as of the narrow ones.
    Matrix mix = Matrix::filled(rows.rows, count, 0), vectors = Matrix::filled(count, rows.cols, 0);
    for (Index k = 0; k < count; ++k) {
      for (Index j = rank - 1; j >= 0; --j) {
        const double share = mix[order[j]][k] = found[k][j] / narrow[order[j]][j];
        simd::rows().add_scaled(found[k], narrow[order[j]], j, -share, found[k]);
      }
    }
    add_weighted_sums({rows, mean, index_range(rows.rows).data(), rows.rows}, mix, vectors);
    for (Index k = 0; orthogonal_ && k < count; ++k)
      orthonormalize_last(vectors.row_range(0, k + 1));
    return vectors;
  }

  Matrix find(MatrixView system, Index count, Index samples) const {
    // In whitened space the ratio is a plain length, and orthogonality is a set of constraints.
    const Matrix between = transposed(system.col_range(system.rows, system.cols - system.rows));
    return orthogonal_ ? orthogonal_vectors(system, between, count)
                       : canonical_variates(system, between, count, samples);
  }

  // The within-class scatter, eliminated, with each class's weighted mean as a right-hand side.
  // The rows of x stand for rows of this many `features`. It also finds their `mean`.
  Matrix whiten(ConstView x, const Targets& targets, Index features, MatrixView mean) const {
    const auto& rows = simd::rows();
    const Index width = x.cols, classes = targets.class_count();
    const std::vector<Index> sizes = targets.class_sizes();
    // Offsets from the first row keep the digits that a large common level would take.
    const Matrix offsets = Matrix::padded(classes, width), means = Matrix::padded(classes, width);
    std::fill_n(offsets.data, classes * offsets.stride, 0);
    simd::projection().sum_by_label(x, x[0], targets.labels.data(), offsets);
    fill(mean, 0);
    for (Index c = 0; c < classes; ++c) {
      rows.add_scaled(mean.data, offsets[c], width, 1.0 / x.rows, mean.data);
      rows.shift_scale(offsets[c], width, 0, 1.0 / sizes[c], offsets[c]);
      rows.add_scaled(x[0], offsets[c], width, 1, means[c]);
    }
    Matrix system = make_system(width, classes);
    upper_within_scatter(system, x, means, targets.labels.data());
    double scatter = 0;
    for (Index c = 0; c < classes; ++c) {
      rows.add_scaled(offsets[c], mean.data, width, -1, offsets[c]);
      rows.shift_scale(offsets[c], width, 0, std::sqrt(sizes[c]), offsets[c]);
      scatter += rows.squares_about(offsets[c], width, 0);
    }
    transpose(offsets, system.col_range(width, classes));
    rows.add_scaled(x[0], mean.data, width, 1, mean.data);
    for (Index j = 0; j < width; ++j) scatter += system[j][j];
    for (Index j = 0; j < width; ++j) system[j][j] += scatter > 0 ? ridge_ * scatter / features : 1;
    eliminate(system, width, 0);
    return system;
  }

  bool orthogonal_;
  Index components_;
  double ridge_;
};

const bool registered = register_step<Olda, true>("olda") && register_step<Olda, false>("lda");

}  // namespace
}  // namespace swarmfit
