// The members of an online ensemble: RBF SVMs or KELMs on some slots of a labelled set.
#pragma once

#include "models/kernel.hpp"
#include "models/smo.hpp"

namespace swarmfit {

class MemberModel {
 public:
  // Reads members, C, tol and the kernel's settings.
  explicit MemberModel(const Settings& settings);

  double gamma(ConstView rows) const { return kernel_.gamma(rows); }

  // A member on `slots`, whose classes `labels` gives by slot. An SVM starts from `previous`, if
  // that has entries, and leaves alone the pairs of classes whose rows are the same; `fresh` slots
  // hold other rows than they did then.
  State train(ConstView distances, std::span<const Index> labels, std::span<const Index> slots,
              const State& previous, std::span<const Index> fresh) const;

  // `distances` has a column a slot, and `out` a column for every class, also those it lacks.
  void probabilities(const State& member, ConstView distances, MatrixView out) const;

 private:
  void train_kelm(ConstView distances, const Targets& targets, std::span<const Index> slots,
                  State& member) const;
  void train_svm(ConstView distances, const Targets& targets, std::span<const Index> slots,
                 const State& previous, std::span<const Index> fresh, State& member) const;

  bool svm_;
  Kernel kernel_;
  double c_;
  SmoLimits limits_;
};

}  // namespace swarmfit
