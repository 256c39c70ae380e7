#include "base/pool.hpp"
#include "bindings/steps.hpp"
#include "drift/labelled_set.hpp"
#include "drift/members.hpp"
#include "drift/query.hpp"

namespace swarmfit::bindings {
namespace {

using Output = py::array_t<double, py::array::c_style>;

std::span<const Index> slots_of(const Input<Index>& array, Index count) {
  const auto slots = span_of(array, "slots");
  require(std::ranges::all_of(slots, [&](Index slot) { return slot >= 0 && slot < count; }),
          "a slot lies outside the labelled set");
  return slots;
}

// The corner of the distance matrix that is in use.
template <class T>
View<T> in_use(View<T> distances, Index count) {
  require(count > 0 && distances.rows >= count && distances.cols >= count,
          "the distances do not cover the labelled set");
  return distances.block(0, 0, count, count);
}

void refresh(const Input<>& rows, const Input<Index>& fresh, Output distances, int threads) {
  const ConstView labelled = view_of(rows, "rows");
  require(distances.ndim() == 2, "the distances must be a matrix");
  const MatrixView all(distances.mutable_data(), distances.shape(0), distances.shape(1));
  const auto slots = slots_of(fresh, labelled.rows);
  run_native(threads, [&] { update_distances(labelled, slots, in_use(all, labelled.rows)); });
}

py::dict train(const MemberModel& model, const Input<>& distances, const Input<Index>& labels,
               const Input<Index>& slots, const py::dict& previous, const Input<Index>& fresh,
               int threads) {
  const auto classes = span_of(labels, "labels");
  const ConstView used = in_use(view_of(distances, "distances"), std::ssize(classes));
  const auto own = slots_of(slots, used.rows), replaced = slots_of(fresh, used.rows);
  require(!own.empty(), "a member needs rows");
  const BorrowedState before(previous);
  return to_dict(
      run_native(threads, [&] { return model.train(used, classes, own, before, replaced); }));
}

py::tuple consult(const MemberModel& model, const std::vector<py::dict>& members,
                  const Input<>& rows, const Input<Index>& held, const Input<>& x, Index classes,
                  Index cosines, int threads) {
  const ConstView labelled = view_of(rows, "rows"), queries = view_of(x, "X");
  require(labelled.rows > 0 && labelled.cols == queries.cols && classes > 0 && cosines >= 0,
          "X does not match the labelled rows");
  const auto in_set = slots_of(held, labelled.rows);
  std::vector<std::unique_ptr<BorrowedState>> states;
  for (const py::dict& member : members) states.push_back(std::make_unique<BorrowedState>(member));
  Matrix probabilities(std::ssize(states) * queries.rows, classes);
  std::vector<double> similarity(queries.rows);
  run_native(threads, [&] {
    parallel_ranges(queries.rows, 192, [&](Index first, Index count) {
      const Comparison comparison =
          compare(queries.row_range(first, count), labelled, in_set, cosines);
      std::ranges::copy(comparison.similarity, similarity.begin() + first);
      for (Index m = 0; m < std::ssize(states); ++m) {
        model.probabilities(*states[m], comparison.distances,
                            probabilities.row_range(m * queries.rows + first, count));
      }
    });
  });
  return py::make_tuple(to_numpy(std::move(probabilities)), similarity);
}

Doubt doubt_of(const Input<>& members, const Input<>& ensemble) {
  const ConstView each = view_of(members, "members"), together = view_of(ensemble, "ensemble");
  require(together.rows > 0 && each.cols == together.cols && each.rows % together.rows == 0,
          "the members' probabilities do not match the ensemble's");
  return measure_doubt(each, together);
}

std::vector<Index> choose(const HybridQuery& query, const Input<>& pool, const Doubt& doubt,
                          const std::vector<double>& similarity) {
  const ConstView rows = view_of(pool, "pool");
  require(std::ssize(doubt.gap) == rows.rows && std::ssize(similarity) == rows.rows,
          "the scores do not match the pool");
  return run_native(1, [&] { return query.choose(rows, doubt, similarity); });
}

}  // namespace

void register_drift(py::module_ module) {
  module.def("update_distances", refresh, "rows"_a, "fresh"_a, "distances"_a.noconvert(),
             "threads"_a);
  py::classh<MemberModel>(module, "MemberModel")
      .def(py::init([](const py::dict& settings) { return MemberModel(to_settings(settings)); }),
           "settings"_a)
      .def(
          "gamma",
          [](const MemberModel& model, const Input<>& x) { return model.gamma(view_of(x, "X")); },
          "X"_a)
      .def("train", train, "distances"_a, "labels"_a, "slots"_a, "previous"_a, "fresh"_a,
           "threads"_a)
      .def("consult", consult, "members"_a, "rows"_a, "held"_a, "X"_a, "classes"_a, "cosines"_a,
           "threads"_a);
  py::classh<Doubt>(module, "Doubt")
      .def(py::init(&doubt_of), "members"_a, "ensemble"_a)
      .def_readonly("gap", &Doubt::gap)
      .def_readonly("disagreement", &Doubt::disagreement);
  py::classh<HybridQuery>(module, "HybridQuery")
      .def(py::init([](const py::dict& settings) { return HybridQuery(to_settings(settings)); }),
           "settings"_a)
      .def("choose", choose, "pool"_a, "doubt"_a, "similarity"_a);
}

}  // namespace swarmfit::bindings
