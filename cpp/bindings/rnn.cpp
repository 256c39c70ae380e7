#include <pybind11/functional.h>

#include "bindings/steps.hpp"
#include "rnn/loss.hpp"
#include "rnn/training.hpp"

namespace swarmfit::bindings {
namespace {

// Values, lengths and labels.
using RecordingArrays = std::tuple<Input<float>, Input<Index>, Input<Index>>;

Recordings recordings_of(const RecordingArrays& arrays, const RnnShape& shape) {
  const auto& [values, lengths, labels] = arrays;
  Recordings recordings(view_of(values, "X"), span_of(lengths, "lengths"), span_of(labels, "y"));
  require(recordings.sensors() == shape.sensors, "X has ", recordings.sensors(),
          " sensors, but the network takes ", shape.sensors);
  return recordings;
}

py::array logits(const RnnShape& shape, const Input<>& weights, const RecordingArrays& arrays,
                 int threads) {
  require(weights.size() == shape.size(), "this network has ", shape.size(), " weights, got ",
          weights.size());
  const Recordings recordings = recordings_of(arrays, shape);
  return to_numpy(
      run_native(threads, [&] { return rnn_logits(shape, weights.data(), recordings); }));
}

py::tuple train(const Trainer& trainer, const RnnShape& shape, const Input<>& start,
                const RecordingArrays& arrays, Index training_count, std::uint64_t seed,
                const std::function<void(Index, double)>& report, int threads) {
  const Recordings recordings = recordings_of(arrays, shape);
  const Index held_out = recordings.size() - training_count;
  require(training_count > 0 && held_out >= 0, "there is no recording to train on");
  const auto weights = span_of(start, "weights");
  TrainingResult result = run_native(threads, [&] {
    return trainer.train(shape, weights, recordings, index_range(training_count),
                         index_range(held_out, training_count), seed, report);
  });
  return py::make_tuple(to_numpy(std::move(result.weights)), result.losses,
                        result.validation_losses, result.recoveries);
}

}  // namespace

void register_rnn(py::module_ module) {
  py::classh<RnnShape>(module, "Shape")
      .def(py::init(&make_rnn_shape), "sensors"_a, "hidden"_a, "classes"_a, "cell"_a);
  module.def("logits", logits, "shape"_a, "weights"_a, "recordings"_a, "threads"_a);

  py::classh<RnnLoss, Objective>(module, "Loss")
      .def(py::init([](const RnnShape& shape, const RecordingArrays& arrays, int threads) {
             const Recordings recordings = recordings_of(arrays, shape);
             return run_native(threads, [&] {
               return std::make_unique<RnnLoss>(shape, recordings, index_range(recordings.size()));
             });
           }),
           "shape"_a, "recordings"_a, "threads"_a)
      .def(
          "gradient",
          [](const RnnLoss& loss, const Input<>& weights) {
            const auto flat = span_of(weights, "weights");
            return to_numpy(run_native(1, [&] { return loss.gradient(flat); }));
          },
          "weights"_a);

  py::classh<Trainer>(module, "Trainer")
      .def(py::init([](const py::dict& settings) { return Trainer(to_settings(settings)); }),
           "settings"_a)
      .def("train", train, "shape"_a, "start"_a, "recordings"_a, "training_count"_a, "seed"_a,
           "report"_a, "threads"_a);
}

}  // namespace swarmfit::bindings
