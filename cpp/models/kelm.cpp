// Kernel extreme learning machine (Huang, Zhou, Ding and Zhang, 2012): solve (K + I / C) B = T.
// The exact fit takes n^2 memory and n^3 time; with landmarks, both are linear in the rows.
#include "base/pool.hpp"
#include "linalg/cholesky.hpp"
#include "linalg/ridge_fold.hpp"
#include "linalg/statistics.hpp"
#include "models/class_weights.hpp"
#include "models/held_out.hpp"
#include "models/kernel.hpp"
#include "models/kernel_ridge.hpp"
#include "models/reduced_ridge.hpp"
#include "models/softmax.hpp"

namespace swarmfit {
namespace {

constexpr Index kMostColumnsAnew = 24;

// Equal for the candidates of a search that differ only in C; empty unless there are many such.
std::string key_without_c(const Settings& settings) {
  if (!settings.outlook.shared_kernels) return {};
  Settings others = settings;
  others.set("C", {});
  return others.key();
}

class Kelm : public Step {
 public:
  Kelm(const Settings& settings, bool classifies)
      : kernel_(settings),
        c_(settings.positive("C")),
        landmarks_(settings.optional_count("landmarks")),
        classifies_(classifies),
        centers_(!classifies && centers(settings)),
        weights_(classifies ? ClassWeights(settings) : ClassWeights()),
        shared_key_(key_without_c(settings)) {}

  State fit(ConstView x, const Targets& given) const override {
    given.require_rows(x.rows, classifies_);
    const Coded coded = code(given);
    const double gamma = kernel_.gamma(x, given.weights);
    State state;
    RidgeSolution solution = reduces(x.rows) ? solve_reduced(x, given, coded.values, gamma, state)
                                             : solve_exact(x, given, coded.values, gamma, state);
    if (classifies_) state.set("temperature", solution.temperature);
    state.set("C", solution.c);
    state.set("dual_coef", std::move(solution.coefficients));
    state.set("intercept", Matrix::copy_of(coded.offsets));
    return state;
  }

  Index output_width(const State& state, Index) const override {
    return state.get("dual_coef").rows;
  }
  Index batch_rows(Index) const override { return 192; }

  void apply(const State& state, ConstView x, MatrixView out) const override {
    kernel_.expand(state, {state.get("dual_coef")}, x, out);
    add_to_rows(out, state.get("intercept", 1, out.cols).data);
  }

  double class_loss(std::span<const double> scores, Index truth) const override {
    return squared_error(scores, truth, -1) / 4;
  }

  Matrix probabilities(const State& state, ConstView x) const override {
    Matrix scores = apply_step(*this, state, x);
    softmax(scores, state.number("temperature"));
    return scores;
  }

  Matrix predict_split(const Split& split) const override {
    const Index n = std::ssize(split.train);
    if (reduces(n)) return Step::predict_split(split);
    split.train_targets.require_rows(n, classifies_);
    const Coded coded = code(split.train_targets);
    const std::vector<double> weights = weights_.of_rows(split.train_targets, n);
    Matrix out = shared_key_.empty() ? predict_by_cholesky(split, coded.values, weights)
                                     : predict_for_every_c(split, coded.values, weights);
    add_to_rows(out, coded.offsets.data);
    return out;
  }

  bool shares_folds() const override {
    return !kernel_.learns_gamma() && !weights_.learns() && !centers_ && !landmarks_ &&
           shared_key_.empty();
  }

  Matrix predict_partition(const Table& table, const Partition& partition) const override {
    const Targets& targets = partition.ordered_targets;
    targets.require_rows(std::ssize(partition.order), classifies_);
    const SharedMatrix base = kernel_.base(table.derive(
        "by fold", [&] { return take_rows(*table.values(), partition.order); },
        Table::Life::candidate));
    const Coded coded = code(targets);
    Matrix system = make_system(base->rows, coded.values.cols);
    evaluate_upper(kernel_.given_gamma(), *base, system);
    const double least_pivot = add_ridge(system, weights_.of_rows(targets, system.rows), c_);
    return held_out_predictions(system, coded.values, partition.starts, least_pivot);
  }

 private:
  struct Coded {
    Matrix values;
    Matrix offsets;
  };

  bool reduces(Index rows) const { return landmarks_ && landmarks_ < rows; }

  std::span<const Index> labels_of(const Targets& targets) const {
    return classifies_ ? std::span(targets.labels) : std::span<const Index>();
  }

  Matrix predict_by_cholesky(const Split& split, ConstView coded,
                             std::span<const double> weights) const {
    const double gamma = kernel_.gamma(split, split.train_targets.weights);
    Matrix system = make_system(coded.rows, coded.cols), out(std::ssize(split.test), coded.cols);
    const auto solve = [&] {
      copy(coded, system.col_range(coded.rows, coded.cols));
      eliminate(system, coded.rows, add_ridge(system, weights, c_));
      return back_substitute(system);
    };
    // Memory for the base of one fold's few columns costs more than computing it again.
    if (split.sharing_folds == 1 && split.table.shape().cols <= kMostColumnsAnew) {
      const SharedMatrix x = split.table.values();
      State state;
      kernel_.store_support(take_rows(*x, split.train), gamma, state);
      kernel_.upper_base(state, system);
      evaluate_upper(gamma, system, system);
      kernel_.expand(state, {solve()}, take_rows(*x, split.test), out);
    } else {
      const SharedMatrix base = kernel_.base(split.table);
      kernel_.gather_upper(gamma, *base, split.train, system);
      kernel_.expand(gamma, *base, split.train, {solve()}, split.test, out);
    }
    return out;
  }

  Matrix predict_for_every_c(const Split& split, ConstView coded,
                             std::span<const double> weights) const {
    const SharedMatrix turned = split.table.derived(split.name + " every C " + shared_key_, [&] {
      const double gamma = kernel_.gamma(split, split.train_targets.weights);
      const SharedMatrix base = kernel_.base(split.table);
      const auto kernel = [&](Index row, std::span<const Index> others, double* out) {
        gather_columns(base->row_range(row, 1), others, MatrixView(out, 1, std::ssize(others)));
        kernel_.evaluate(gamma, out, std::ssize(others), out);
      };
      return turn_fold(kernel, split.train, split.test, coded, weights);
    });
    return predict_turned_fold(*turned, coded.cols, c_);
  }

  Matrix exact_system(Index rows, Index outputs) const {
    try {
      return make_system(rows, outputs);
    } catch (const OutOfMemory& error) {
      throw OutOfMemory(join(error.what(), "; set landmarks=2000 for a reduced kernel"));
    }
  }

  RidgeSolution solve_exact(ConstView x, const Targets& given, ConstView coded, double gamma,
                            State& state) const {
    const Index n = x.rows;
    const Matrix system = exact_system(n, coded.cols);
    const std::vector<Index> order = classifies_ ? calibration_order(n) : index_range(n);
    const Targets targets = given.take(order);
    kernel_.store_support(take_rows(x, order), gamma, state);
    const auto write_kernel = [&] {
      kernel_.upper_base(state, system);
      evaluate_upper(gamma, system, system);
    };
    return solve_ridge(system, write_kernel, take_rows(coded, order), weights_.of_rows(targets, n),
                       c_, labels_of(targets), targets.weights);
  }

  RidgeSolution solve_reduced(ConstView x, const Targets& targets, ConstView coded, double gamma,
                              State& state) const {
    const std::vector<Index> chosen = choose_landmarks(x.rows, landmarks_, labels_of(targets));
    const ReducedKernel reduced(kernel_, gamma, x, chosen, state);
    return reduced.solve(x, coded, weights_.of_rows(targets, x.rows), c_, labels_of(targets),
                         targets.weights);
  }

  // A numeric gamma states the published model, which has no intercept.
  bool centers(const Settings& settings) const {
    if (settings.holds<double>("center_targets")) return settings.flag("center_targets");
    settings.option("center_targets", {"auto"}, "True or False");
    return kernel_.learns_gamma();
  }

  Coded code(const Targets& targets) const {
    if (classifies_) return {targets.indicators(-1), Matrix::filled(1, targets.class_count(), 0)};
    Matrix offsets = centers_ ? column_means(targets.numbers, targets.weights)
                              : Matrix::filled(1, targets.numbers.cols, 0);
    return {centered(targets.numbers, offsets.data), std::move(offsets)};
  }

  void evaluate_upper(double gamma, ConstView base, MatrixView system) const {
    const Index n = system.rows;
    parallel_ranges(n, rows_per_task(n), [&](Index first, Index count) {
      for (Index i = first; i < first + count; ++i) {
        kernel_.evaluate(gamma, base[i] + i, n - i, system[i] + i);
      }
    });
  }

  Kernel kernel_;
  double c_;
  // 0 for the exact model.
  Index landmarks_;
  bool classifies_;
  bool centers_;
  ClassWeights weights_;
  std::string shared_key_;
};

const bool registered =
    register_step<Kelm, true>("kelm_classifier") && register_step<Kelm, false>("kelm_regressor");

}  // namespace
}  // namespace swarmfit
