// C-support vector classification (Cortes and Vapnik, 1995), one against one.
#include <cmath>

#include "linalg/products.hpp"
#include "linalg/statistics.hpp"
#include "models/class_members.hpp"
#include "models/class_weights.hpp"
#include "models/kernel.hpp"
#include "models/one_against_one.hpp"

namespace swarmfit {
namespace {

// Whether kernel values should come from a stored base, and not from the data as they are needed.
// A base that several folds share, or that stays in cache, pays at fewer columns.
bool suits_whole_base(ConstView x, bool shared) {
  constexpr Index kMostRows = 8192;  // 512 MB
  return x.rows <= kMostRows && x.cols > (shared || x.rows <= 256 ? 24 : 48);
}

// With minus half the squared distance as the kernel, a pair's sum is normal . (x - center) plus a
// constant, which goes into its bias.
void store_planes(ConstView rows, const SupportVectors& support, MatrixView biases, State& state) {
  const Index width = rows.cols, classes = support.coefficients.rows + 1;
  Matrix center = column_means(rows), terms(width + 1, rows.rows);
  const Matrix shifted = centered(rows, center.data);
  transpose(shifted, terms);
  copy(squared_norms(shifted), terms.row_range(width, 1));
  const Matrix class_sums = Matrix::filled(terms.rows, 2 * biases.cols, 0);
  Expansion{support.coefficients, support.starts}.add(terms, 0, class_sums);
  const Matrix sums = pair_sums(class_sums, classes);
  for (Index pair = 0; pair < biases.cols; ++pair) biases.data[pair] -= sums[width][pair] / 2;
  state.set("center", std::move(center));
  state.set("normals", transposed(sums.row_range(0, width)));
}

class Svm : public Step {
 public:
  explicit Svm(const Settings& settings)
      : kernel_(settings, Kernel::Origin::free),
        c_(settings.positive("C")),
        weights_(settings),
        calibrates_(settings.flag("probability")),
        limits_{settings.positive("tol"), settings.integer("max_iter", 1)} {}

  State fit(ConstView x, const Targets& targets) const override {
    targets.require_rows(x.rows, true);
    // Without the weights, as in scikit-learn's SVC.
    const double gamma = kernel_.gamma(x);
    PairMachines machines = train(x, targets, gamma);
    SupportVectors support(machines.coefficients, targets);

    State state;
    if (kernel_.is_linear()) {
      store_planes(take_rows(x, support.rows), support, machines.biases, state);
    } else {
      kernel_.store_support(take_rows(x, support.rows), gamma, state);
    }
    state.set_indices("support_rows", support.rows);
    state.set_indices("class_starts", support.starts);
    state.set("dual_coef", std::move(support.coefficients));
    state.set("biases", std::move(machines.biases));
    if (calibrates_) state.set("temperatures", std::move(machines.temperatures));
    state.set("steps", std::move(machines.steps));
    return state;
  }

  Index output_width(const State& state, Index) const override {
    return state.get("dual_coef").rows + 1;
  }
  Index batch_rows(Index) const override { return 192; }

  void apply(const State& state, ConstView x, MatrixView out) const override {
    const Index classes = out.cols, pairs = classes * (classes - 1) / 2;
    const double* biases = state.get("biases", 1, pairs).data;
    const double* temperatures = calibrates_ ? state.get("temperatures", 1, pairs).data : nullptr;
    // With many classes, the decisions of a whole batch would not stay in cache.
    const Index band = std::max<Index>(24, (1 << 15) / pairs);
    for (Index first = 0; first < x.rows; first += band) {
      const Index count = std::min(band, x.rows - first);
      decide(pair_decisions(state, x.row_range(first, count), classes), biases, temperatures,
             out.row_range(first, count));
    }
  }

  Matrix probabilities(const State& state, ConstView x) const override {
    require(calibrates_, "probabilities need a fit with probability=True");
    return apply_step(*this, state, x);
  }

  double class_loss(std::span<const double> scores, Index truth) const override {
    if (calibrates_) return Step::class_loss(scores, truth);
    if (truth < 0) return 1;
    // A squared hinge on the decision, or on the confidence that comes with the votes.
    const double clean_sweep = scores.size() == 2 ? 1 : scores.size() - 1 + 1.0 / 3;
    return std::pow(std::max(0.0, clean_sweep - scores[truth]), 2);
  }

  Matrix predict_split(const Split& split) const override {
    if (!suits_whole_base(split.table.shape(), split.sharing_folds > 1))
      return Step::predict_split(split);
    const Targets& targets = split.train_targets;
    targets.require_rows(std::ssize(split.train), true);
    const auto in_table = [&](std::vector<Index> rows) {
      for (Index& row : rows) row = split.train[row];
      return rows;
    };
    const double gamma = kernel_.gamma(split);
    const SharedMatrix base = kernel_.base(split.table);
    const PairMachines machines = train(targets, [&](const std::vector<Index>& rows) {
      return KernelRows::from_base(kernel_, gamma, *base, in_table(rows));
    });
    const SupportVectors support(machines.coefficients, targets);
    Matrix sums(std::ssize(split.test), 2 * machines.biases.cols);
    kernel_.expand(gamma, *base, in_table(support.rows), {support.coefficients, support.starts},
                   split.test, sums);
    Matrix out(sums.rows, targets.class_count());
    decide(pair_sums(sums, out.cols), machines.biases.data, machines.temperatures.data, out);
    return out;
  }

 private:
  // Without the biases.
  Matrix pair_decisions(const State& state, ConstView x, Index classes) const {
    const Index pairs = classes * (classes - 1) / 2;
    if (kernel_.is_linear()) {
      Matrix decisions(x.rows, pairs);
      dot_centered_rows(decisions, x, state.get("center", 1, x.cols).data,
                        state.get("normals", pairs, x.cols));
      return decisions;
    }
    const ConstView coefficients = state.get("dual_coef");
    const std::vector<Index> starts = state.indices("class_starts", coefficients.cols + 1);
    require(std::ssize(starts) == classes + 1,
            "the fitted array 'class_starts' has the wrong size");
    Matrix sums(x.rows, 2 * pairs);
    kernel_.expand(state, {coefficients, starts}, x, sums);
    return pair_sums(sums, classes);
  }

  PairMachines train(const Targets& targets, const KernelAmong& kernel_among) const {
    std::vector<double> costs = weights_.of_rows(targets, std::ssize(targets.labels));
    for (double& cost : costs) cost *= c_;
    return train_pairs(targets, costs, kernel_among, limits_, calibrates_);
  }

  PairMachines train(ConstView x, const Targets& targets, double gamma) const {
    if (!suits_whole_base(x, false)) {
      return train(targets, [&](const std::vector<Index>& rows) {
        return KernelRows::from_data(kernel_, gamma, x, rows);
      });
    }
    // With the classes together, a pair reads two short runs of each row of the base.
    const bool sorts = targets.class_count() > 2 && x.rows > 256;
    const std::vector<Index> order = sorts ? ClassMembers(targets).rows : index_range(x.rows);
    const Matrix base = sorts ? kernel_.base(take_rows(x, order)) : kernel_.base(x);
    std::vector<Index> place(x.rows);
    for (Index k = 0; k < x.rows; ++k) place[order[k]] = k;
    return train(targets, [&](std::vector<Index> rows) {
      for (Index& row : rows) row = place[row];
      return KernelRows::from_base(kernel_, gamma, base, std::move(rows));
    });
  }

  // With probabilities on they are the scores, so that their largest is the prediction.
  static void decide(MatrixView decisions, const double* biases, const double* temperatures,
                     MatrixView out) {
    add_to_rows(decisions, biases);
    temperatures ? couple_probabilities(decisions, temperatures, out) : count_votes(decisions, out);
  }

  Kernel kernel_;
  double c_;
  ClassWeights weights_;
  bool calibrates_;
  SmoLimits limits_;
};

const bool registered = register_step<Svm>("svm_classifier");

}  // namespace
}  // namespace swarmfit
