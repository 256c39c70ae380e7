// PLS as a Step: its scores, its predictions of numbers or of class indicators, or its residuals.
#include "linalg/cholesky.hpp"
#include "linalg/products.hpp"
#include "linalg/scatter.hpp"
#include "linalg/statistics.hpp"
#include "simd/gather.hpp"
#include "simd/product.hpp"
#include "simd/rows.hpp"
#include "spectra/pls_fit.hpp"
#include "spectra/pls_folds.hpp"
#include "spectra/projecting_step.hpp"
#include "steps/column_subsets.hpp"

namespace swarmfit {
namespace {

enum class Output { scores, numbers, classes, residuals };

// Scores depend only on dot products between rows, so wide rows can be replaced once by narrow
// ones with the same products. This weighs that factorisation against what all folds would save.
bool worth_narrowing(ConstView x, const Split& split, Index components) {
  const double n = x.rows, p = x.cols;
  const double saved = split.sharing_folds * components * split.train.size() * (p - n) / 4;
  // Larger factorisations would be too long to wait for on Ctrl-C.
  return n <= 2000 && n * n * (p / 32 + n / 16) < saved;
}

// The rows that every fold of the table fits on, with their noise floor in a last row.
Matrix shared_rows(const Table& table, bool narrow) {
  const SharedMatrix x = table.values();
  const Matrix center = pls_center(*x);
  double floor;
  Matrix rows;
  if (narrow) {
    Matrix gram = make_system(x->rows, 0);
    upper_centered_gram(gram, *x, center.data);
    double spread = 0;
    for (Index i = 0; i < gram.rows; ++i) spread += gram[i][i];
    // The products carry half the digits of the rows.
    floor = pls_noise_floor(*x, center.data, spread) + 1e-15 * spread;
    const Matrix root = gram_root(gram);
    rows = Matrix::padded(x->rows + 1, root.cols);
    copy(root, rows);
  } else {
    floor = pls_noise_floor(*x, center.data);
    rows = Matrix::padded(x->rows + 1, x->cols);
    subtract_from_rows(*x, center.data, rows.row_range(0, x->rows));
  }
  rows[x->rows][0] = floor;
  return rows;
}

class Pls : public ProjectingStep, public PredictsFromColumns {
 public:
  Pls(const Settings& settings, Output output)
      : output_(output),
        kind_(output == Output::scores ? TargetKind(settings)
                                       : TargetKind(output == Output::classes)),
        components_(settings.integer("n_components", 1)),
        searched_components_(std::max(components_, settings.outlook.largest_of("n_components"))) {}

  State fit(ConstView x, const Targets& targets) const override {
    const Matrix y = kind_.columns(targets, x.rows);
    Matrix mean = pls_center(x);
    const std::vector<double> weights = relative_weights(targets.weights);
    PlsFit fit = fit_pls({x, mean.data, pls_noise_floor(x, mean.data)}, index_range(x.rows), y,
                         components_, weights);
    add_to_rows(mean, fit.mean.data);
    State state;
    state.set("x_mean", std::move(mean));
    state.set("coef", pls_coefficients(fit));
    state.set("score_squares", score_squares(fit.scores, weights));
    state.set("n_samples", x.rows);
    state.set("y_mean", std::move(fit.y_mean));
    state.set("weights", std::move(fit.weights));
    state.set("rotations", Matrix::copy_of(fit.rotations));
    state.set("loadings", Matrix::copy_of(fit.loadings));
    state.set("y_loadings", std::move(fit.y_loadings));
    return state;
  }

  Index output_width(const State& state, Index width) const override {
    if (output_ == Output::residuals) return 1;
    return state.get(output_ == Output::scores ? "rotations" : "coef", State::kAny, width).rows;
  }

  // Many directions are repacked for each batch. With few, a batch should stay in the nearest
  // cache.
  Index batch_rows(Index width) const override {
    return components_ > 12 ? 3 * Step::batch_rows(width) : round_up(ceil_div(2048, width), 8);
  }

  void apply(const State& state, ConstView x, MatrixView out) const override {
    if (output_ != Output::residuals) return ProjectingStep::apply(state, x, out);
    const ConstView rotations = state.get("rotations", State::kAny, x.cols);
    const std::vector<Index> all = index_range(x.rows);
    const simd::ListedRows rows{x, state.get("x_mean", 1, x.cols).data, all.data(), x.rows};
    const Matrix scores(rotations.rows, x.rows);
    simd::projection().project(rows, rotations, scores);
    simd::projection().unexplained(rows, scores, state.get("loadings", scores.rows, x.cols),
                                   out.data);
  }

  bool apply_as_stored(const State& state, const AnyRows& x, MatrixView out) const override {
    return output_ != Output::residuals && ProjectingStep::apply_as_stored(state, x, out);
  }

  bool caches_transform() const override { return true; }

  Matrix transform_split(const Split& split) const override {
    const SharedMatrix scores = nested_scores(split);
    return Matrix::copy_of(scores->col_range(0, std::min(components_, scores->cols)));
  }

  Matrix predict_split(const Split& split) const override {
    const Matrix scores = transform_split(split);
    const Index n = std::ssize(split.train);
    const std::vector<double> weights = relative_weights(split.train_targets.weights);
    const Matrix y = kind_.columns(split.train_targets, n), y_mean = column_means(y, weights);
    subtract_from_rows(y, y_mean.data, y);
    for (Index i = 0; i < std::ssize(weights); ++i)
      simd::rows().shift_scale(y[i], y.cols, 0, weights[i], y[i]);
    const Matrix train = transposed(scores.row_range(0, n)),
                 squares = score_squares(train, weights);
    // The scores are orthogonal, so each is regressed on by itself.
    Matrix loadings(train.rows, y.cols), out(scores.rows - n, y.cols);
    simd::product().multiply({loadings, train, y});
    for (Index a = 0; a < train.rows; ++a) {
      const double scale = squares.data[a] > 0 ? 1 / squares.data[a] : 0;
      simd::rows().shift_scale(loadings[a], y.cols, 0, scale, loadings[a]);
    }
    simd::product().multiply({out, scores.row_range(n, out.rows), loadings});
    add_to_rows(out, y_mean.data);
    return out;
  }

  Matrix predict_from_columns(const ColumnSubset& subset,
                              const Partition& partition) const override {
    const Matrix y = kind_.columns(partition.ordered_targets, std::ssize(partition.order));
    return pls_held_out(subset, partition, y, components_);
  }

 private:
  Projection projection(const State& state, Index width, Index outputs) const override {
    const double* mean = state.get("x_mean", 1, width).data;
    const ConstView rotations = state.get("rotations", State::kAny, width);
    if (output_ == Output::scores) return {mean, rotations};
    const double* offsets = state.get("y_mean", 1, outputs).data;
    // With more targets than components, the way through the scores is shorter.
    if (outputs <= rotations.rows) return {mean, state.get("coef", outputs, width), {}, offsets};
    return {mean, rotations, state.get("y_loadings", rotations.rows, outputs), offsets};
  }

  // Components nest, so one fit with the most that the search can ask for serves every count.
  SharedMatrix nested_scores(const Split& split) const {
    const std::string name = split.name + (kind_.classes() ? " class scores " : " scores ") +
                             std::to_string(searched_components_);
    return split.table.derived(name, [&] {
      const bool narrow = worth_narrowing(*split.table.values(), split, searched_components_);
      const SharedMatrix shared = split.table.derived(
          narrow ? "narrowed" : "centred", [&] { return shared_rows(split.table, narrow); },
          Table::Life::candidate);
      const PlsData data{shared->row_range(0, shared->rows - 1), nullptr,
                         (*shared)[shared->rows - 1][0]};
      const Index n = std::ssize(split.train);
      Matrix y = kind_.columns(split.train_targets, n);
      // The second of two indicator columns only mirrors the first.
      if (kind_.classes() && y.cols == 2) y.cols = 1;
      const PlsFit fit = fit_pls(data, split.train, y, searched_components_,
                                 relative_weights(split.train_targets.weights));
      Matrix scores(n + std::ssize(split.test), fit.scores.rows);
      const Matrix tested = pls_scores(fit, data, split.test);
      simd::gather().doubles(fit.scores.data, 1, n, scores.row_range(0, n));
      simd::gather().doubles(tested.data, 1, tested.cols, scores.row_range(n, tested.cols));
      return scores;
    });
  }

  Output output_;
  TargetKind kind_;
  Index components_;
  Index searched_components_;
};

const bool registered = register_step<Pls, Output::scores>("pls") &&
                        register_step<Pls, Output::numbers>("pls_regressor") &&
                        register_step<Pls, Output::classes>("pls_classifier") &&
                        register_step<Pls, Output::residuals>("pls_residuals");

}  // namespace
}  // namespace swarmfit
