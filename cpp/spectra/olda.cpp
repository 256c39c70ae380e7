// Orthogonal linear discriminant analysis with Foley-Sammon vectors (1975): each maximises
// Fisher's ratio while orthogonal to the earlier ones, so there can be more than classes - 1.
// Without that constraint they are the canonical variates of ordinary LDA.
// It holds a square matrix as large as the features, or as the rows if those are far fewer.
#include <cmath>

#include "base/call.hpp"
#include "linalg/cholesky.hpp"
#include "linalg/eigen.hpp"
#include "linalg/products.hpp"
#include "linalg/statistics.hpp"
#include "simd/product.hpp"
#include "simd/rows.hpp"
#include "steps/step.hpp"

namespace swarmfit {
namespace {

// Removes from each row its parts along the orthonormal rows of `basis`.
void project_out(MatrixView rows, ConstView basis) {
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

class Olda : public Step {
 public:
  Olda(const Settings& settings, bool orthogonal)
      : orthogonal_(orthogonal),
        components_(settings.holds<std::monostate>("n_components")
                        ? 0
                        : settings.integer("n_components", 1)),
        ridge_(settings.positive("ridge")) {}

  State fit(ConstView x, const Targets& targets) const override {
    targets.require_rows(x.rows, true);
    const Index count = std::min(components_ ? components_ : targets.class_count() - 1, x.cols);
    Matrix mean = column_means(x), rows = centered(x, mean.data), vectors;
    // Larger factorisations would be too long to wait for on Ctrl-C.
    if (x.cols > 2 * x.rows && x.rows <= 4000) vectors = find_in_row_space(rows, targets, count);
    if (!vectors.data) vectors = find(std::move(rows), targets, count, x.cols);
    State state;
    state.set("mean", std::move(mean));
    state.set("components", std::move(vectors));
    return state;
  }

  Index output_width(const State& state, Index width) const override {
    return state.get("components", State::kAny, width).rows;
  }

  void apply(const State& state, ConstView x, MatrixView out) const override {
    dot_centered_rows(out, x, state.get("mean", 1, x.cols).data,
                      state.get("components", out.cols, x.cols));
  }

 private:
  // The vectors lie in the span of the rows, so narrow rows with the same dot products find them.
  // Returns nothing if that span has no room for `count`.
  Matrix find_in_row_space(ConstView rows, const Targets& targets, Index count) const {
    Matrix gram(rows.rows, rows.rows);
    upper_gram(gram, rows);
    std::vector<Index> order;
    const Matrix narrow = gram_root(gram, &order);
    const Index rank = std::ssize(order);
    if (count > rank) return {};
    const Matrix found = find(Matrix::copy_of(narrow), targets, count, rows.cols);
    // Each vector is the same mix of the wide rows as of the narrow ones.
    Matrix mix = Matrix::filled(count, rows.rows, 0), vectors(count, rows.cols);
    for (Index k = 0; k < count; ++k) {
      for (Index j = rank - 1; j >= 0; --j) {
        const double share = mix[k][order[j]] = found[k][j] / narrow[order[j]][j];
        simd::rows().add_scaled(found[k], narrow[order[j]], j, -share, found[k]);
      }
    }
    simd::product().multiply({vectors, mix, rows});
    for (Index k = 0; orthogonal_ && k < count; ++k)
      orthonormalize_last(vectors.row_range(0, k + 1));
    return vectors;
  }

  // `rows` are centred, and stand for rows of this many `features`.
  Matrix find(Matrix rows, const Targets& targets, Index count, Index features) const {
    const Index width = rows.cols, samples = rows.rows, classes = targets.class_count();
    const Matrix system = whitening_system(std::move(rows), targets, features);
    // In whitened space the ratio is a plain length, and orthogonality is a set of constraints.
    const Matrix between = transposed(system.col_range(width, classes));
    const MatrixView one_side = system.col_range(0, width + 1), side = system.col_range(width, 1);
    const auto unwhiten = [&](ConstView from, MatrixView to) {
      transpose(from, side);
      copy(back_substitute(one_side), to);
    };

    Matrix vectors(count, width), constraints(count, width), whitened(1, width);
    DominantDirection dominant(classes);
    double first_ratio = 0;
    for (Index k = 0; k < count; ++k) {
      if (width > 256) checkpoint();
      const double ratio = dominant.find(between, whitened.data);
      if (k == 0) first_ratio = ratio;
      // If no direction that is left separates the classes, any will do.
      const bool separates = ratio > 1e-24 * first_ratio;
      const MatrixView vector = vectors.row_range(k, 1), constraint = constraints.row_range(k, 1);
      if (orthogonal_) {
        separates ? unwhiten(whitened, vector) : set_to_freest_axis(vectors.row_range(0, k + 1));
        orthonormalize_last(vectors.row_range(0, k + 1));
        transpose(vector, side);
        forward_substitute(one_side);
        transpose(side, constraint);
        orthonormalize_last(constraints.row_range(0, k + 1));
      } else {
        separates ? copy(whitened, constraint)
                  : set_to_freest_axis(constraints.row_range(0, k + 1));
        orthonormalize_last(constraints.row_range(0, k + 1));
        unwhiten(constraint, vector);
        simd::rows().shift_scale(vector.data, width, 0, std::sqrt(samples), vector.data);
      }
      project_out(between, constraints.row_range(0, k + 1));
    }
    return vectors;
  }

  // The within-class scatter, eliminated, with each class's weighted mean as a right-hand side.
  Matrix whitening_system(Matrix rows, const Targets& targets, Index features) const {
    const Index width = rows.cols, classes = targets.class_count();
    const std::vector<Index> sizes = targets.class_sizes();
    Matrix means = Matrix::filled(classes, width, 0);
    for (Index i = 0; i < rows.rows; ++i) {
      const Index label = targets.labels[i];
      simd::rows().add_scaled(means[label], rows[i], width, 1.0 / sizes[label], means[label]);
    }
    const double scatter = simd::rows().squares_about(rows.data, rows.rows * width, 0);
    for (Index i = 0; i < rows.rows; ++i) {
      simd::rows().add_scaled(rows[i], means[targets.labels[i]], width, -1, rows[i]);
    }
    Matrix system = make_system(width, classes);
    upper_gram(system, transposed(rows));
    for (Index j = 0; j < width; ++j) {
      system[j][j] += scatter > 0 ? ridge_ * scatter / features : 1;
      for (Index c = 0; c < classes; ++c) system[j][width + c] = std::sqrt(sizes[c]) * means[c][j];
    }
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
