#include "drift/members.hpp"

#include <optional>

#include "linalg/cholesky.hpp"
#include "linalg/statistics.hpp"
#include "models/kernel_ridge.hpp"
#include "models/one_against_one.hpp"
#include "models/softmax.hpp"

namespace swarmfit {
namespace {

constexpr Index kAnyClass = Index(1) << 40;

// The earlier solution, with its coefficients moved to where their rows are now.
WarmStart carry_over(const State& previous, const Targets& targets, std::span<const Index> slots,
                     std::span<const Index> fresh, Index slot_count) {
  const Index classes = targets.class_count(), pairs = classes * (classes - 1) / 2;
  const std::vector<Index> old_slots = previous.indices("slots", slot_count);
  const ConstView old = previous.get("coefficients", classes - 1, std::ssize(old_slots));
  const ConstView old_sizes = previous.get("class_sizes", 1, classes);
  std::vector<Index> old_column(slot_count, -1);
  for (Index k = 0; k < old.cols; ++k) old_column[old_slots[k]] = k;
  for (const Index slot : fresh) old_column[slot] = -1;

  WarmStart start{Matrix::filled(old.rows, std::ssize(slots), 0),
                  previous.get("biases", 1, pairs).data,
                  previous.get("temperatures", 1, pairs).data,
                  {}};
  for (Index c = 0; const Index size : targets.class_sizes()) {
    start.changed.push_back(size != old_sizes.data[c++]);
  }
  for (Index k = 0; k < std::ssize(slots); ++k) {
    const Index column = old_column[slots[k]];
    if (column < 0) start.changed[targets.labels[k]] = true;
    for (Index r = 0; r < old.rows && column >= 0; ++r) start.coefficients[r][k] = old[r][column];
  }
  return start;
}

}  // namespace

MemberModel::MemberModel(const Settings& settings)
    : svm_(settings.option("members", {"svm", "kelm"}) == 0),
      kernel_(settings),
      c_(settings.positive("C")),
      limits_{settings.positive("tol"), 10'000'000} {}

State MemberModel::train(ConstView distances, std::span<const Index> labels,
                         std::span<const Index> slots, const State& previous,
                         std::span<const Index> fresh) const {
  const std::vector<Index> ordered = take_values(
      slots, svm_ ? index_range(std::ssize(slots)) : calibration_order(std::ssize(slots)));
  const Targets targets(take_values(labels, ordered), {});
  State member;
  member.set_indices("slots", ordered);
  member.set_indices("classes", targets.classes);
  if (targets.class_count() == 1) return member;
  svm_ ? train_svm(distances, targets, ordered, previous, fresh, member)
       : train_kelm(distances, targets, ordered, member);
  return member;
}

void MemberModel::train_kelm(ConstView distances, const Targets& targets,
                             std::span<const Index> slots, State& member) const {
  const Matrix system = make_system(std::ssize(slots), targets.class_count());
  RidgeSolution solution = solve_ridge(
      system, [&] { kernel_.gather_upper(kernel_.given_gamma(), distances, slots, system); },
      targets.indicators(-1), std::vector<double>(slots.size(), 1), c_, targets.labels);
  member.set("coefficients", std::move(solution.coefficients));
  member.set("temperature", solution.temperature);
}

void MemberModel::train_svm(ConstView distances, const Targets& targets,
                            std::span<const Index> slots, const State& previous,
                            std::span<const Index> fresh, State& member) const {
  std::optional<WarmStart> start;
  if (!previous.entries.empty() && previous.indices("classes", kAnyClass) == targets.classes) {
    start = carry_over(previous, targets, slots, fresh, distances.rows);
  }
  const auto kernel_among = [&](const std::vector<Index>& rows) {
    return KernelRows::from_base(kernel_, kernel_.given_gamma(), distances,
                                 take_values(slots, rows));
  };
  PairMachines machines = train_pairs(targets, std::vector<double>(slots.size(), c_), kernel_among,
                                      limits_, true, start ? &*start : nullptr);
  SupportVectors support(machines.coefficients, targets);
  member.set_indices("support_slots", take_values(slots, support.rows));
  member.set_indices("class_starts", support.starts);
  member.set_indices("class_sizes", targets.class_sizes());
  member.set("dual_coef", std::move(support.coefficients));
  member.set("coefficients", std::move(machines.coefficients));
  member.set("biases", std::move(machines.biases));
  member.set("temperatures", std::move(machines.temperatures));
}

void MemberModel::probabilities(const State& member, ConstView distances, MatrixView out) const {
  const std::vector<Index> classes = member.indices("classes", out.cols);
  const Index count = std::ssize(classes), pairs = count * (count - 1) / 2;
  const Matrix known = Matrix::filled(out.rows, count, 1);
  const auto expand = [&](std::span<const Index> slots, const Expansion& expansion,
                          MatrixView sums) {
    kernel_.expand(kernel_.given_gamma(), distances, slots, expansion, index_range(out.rows), sums);
  };
  if (count > 1 && svm_) {
    const std::vector<Index> slots = member.indices("support_slots", distances.cols);
    const std::vector<Index> starts = member.indices("class_starts", std::ssize(slots) + 1);
    require(std::ssize(starts) == count + 1, "the fitted array 'class_starts' has the wrong size");
    const Matrix sums(out.rows, 2 * pairs);
    expand(slots, {member.get("dual_coef", count - 1, std::ssize(slots)), starts}, sums);
    const Matrix decisions = pair_sums(sums, count);
    add_to_rows(decisions, member.get("biases", 1, pairs).data);
    couple_probabilities(decisions, member.get("temperatures", 1, pairs).data, known);
  } else if (count > 1) {
    const std::vector<Index> slots = member.indices("slots", distances.cols);
    expand(slots, {member.get("coefficients", count, std::ssize(slots))}, known);
    softmax(known, member.number("temperature"));
  }
  fill(out, 0);
  for (Index i = 0; i < out.rows; ++i) {
    for (Index c = 0; c < count; ++c) out[i][classes[c]] = known[i][c];
  }
}

}  // namespace swarmfit
