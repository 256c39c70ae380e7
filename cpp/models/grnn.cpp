// General regression neural network (Specht, 1991): a Gaussian-weighted mean of the training
// targets. Every prediction visits every training row, and irrelevant features blur the weights.
#include "base/pool.hpp"
#include "models/distances.hpp"
#include "models/grnn_leave_one_out.hpp"
#include "models/grnn_spread.hpp"
#include "models/grnn_sums.hpp"

namespace swarmfit {
namespace {

class Grnn : public Step {
 public:
  Grnn(const Settings& settings, bool classifies)
      : classifies_(classifies), single_(settings.flag("float32")) {
    if (settings.holds<double>("spread")) {
      given_ = {settings.positive("spread")};
    } else if (settings.holds<std::vector<double>>("spread")) {
      given_ = settings.numbers("spread");
      require_spreads(given_);
    } else {
      per_feature_ = settings.option("spread", {"auto", "per_feature"},
                                     "a positive number, one a feature") == 1;
    }
    std::vector<std::string> methods = method_names();
    std::erase(methods, "grid");
    swarm_.method = methods[settings.option("method", methods)];
    swarm_.batch = 8;  // Threads share the points of a batch.
    if (!settings.holds<std::monostate>("max_evals"))
      swarm_.max_evals = settings.integer("max_evals", 1);
    swarm_.seed = settings.integer("random_state", 0);
  }

  State fit(ConstView x, const Targets& targets) const override {
    State state;
    const std::vector<double> spread = given_.empty() ? tune(x, targets, state) : given_;
    state.set("spread", Matrix::copy_of(ConstView(spread.data(), 1, std::ssize(spread))));
    single_ ? store<float>(x, targets, spread, state) : store<double>(x, targets, spread, state);
    return state;
  }

  Index output_width(const State& state, Index) const override {
    return state.get(classifies_ ? "class_sizes" : "target_scale").cols;
  }
  Index batch_rows(Index) const override { return 192; }

  void apply(const State& state, ConstView x, MatrixView out) const override {
    single_ ? predict<float>(state, x, out) : predict<double>(state, x, out);
  }

  Matrix predict_split(const Split& split) const override {
    // Looking a distance up beats computing it only for wide rows, and the table holds n^2 of them.
    constexpr Index kFewestFeatures = 48, kMostRows = 4096;
    const Index n = std::ssize(split.train);
    if (given_.size() != 1) return Step::predict_split(split);
    const ConstView shape = split.table.shape();
    if (shape.cols < kFewestFeatures || shape.rows > kMostRows) return Step::predict_split(split);

    const SharedMatrix distances = squared_distances(split.table);
    const std::vector<Index> order = rows_by_class(split.train_targets, n, classifies_);
    State state;
    Responses<double>::store(split.train_targets, order, classifies_, state);
    const Responses<double> responses(state, n, classifies_);
    Matrix out(std::ssize(split.test), responses.width());
    parallel_ranges(out.rows, weight_kernels<double>().panel, [&](Index start, Index count) {
      const auto look_up = [&](Index first, MatrixView block) {
        for (Index i = 0; i < block.rows; ++i) {
          gather_columns(distances->row_range(split.train[order[first + i]], 1),
                         split.test.subspan(start, count), block.row_range(i, 1));
        }
      };
      responses.average(look_up, weight_rate(given_[0]), out.row_range(start, count));
    });
    return out;
  }

 private:
  // Always in double, so that the precision of the input cannot tip the choice.
  std::vector<double> tune(ConstView x, const Targets& targets, State& state) const {
    const GrnnLeaveOneOut left_out(x, targets, classifies_);
    const SpreadErrors errors = [&](ConstView spreads) { return left_out.errors(spreads); };
    const ChosenSpread chosen =
        per_feature_ ? choose_feature_spreads(x, errors, swarm_) : choose_spread(x, errors);
    state.set("leave_one_out_error", chosen.error);
    return chosen.spread;
  }

  template <class T>
  void store(ConstView x, const Targets& targets, std::span<const double> spread,
             State& state) const {
    const std::vector<Index> order = rows_by_class(targets, x.rows, classifies_);
    Support<T>::store(x, order, spread, Support<T>::Distances::fastest, state);
    Responses<T>::store(targets, order, classifies_, state);
  }

  template <class T>
  void predict(const State& state, ConstView x, MatrixView out) const {
    const Support<T> support(state, x.cols);
    predict_means(support, Responses<T>(state, support.rows.rows, classifies_), x, out);
  }

  bool classifies_;
  bool single_;
  std::vector<double> given_;
  bool per_feature_ = false;
  RunSettings swarm_;
};

const bool registered =
    register_step<Grnn, true>("grnn_classifier") && register_step<Grnn, false>("grnn_regressor");

}  // namespace
}  // namespace swarmfit
