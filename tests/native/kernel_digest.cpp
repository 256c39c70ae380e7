// Drives every table of SIMD kernels, and prints a weighted sum of each result. Given a file of
// those lines from a CPU on which the Python tests pass, it checks itself against them instead.
#include <fstream>
#include <iomanip>
#include <iostream>

#include "base/cpu.hpp"
#include "fixtures.hpp"
#include "models/distances.hpp"
#include "rnn/loss.hpp"
#include "search/ridge_path.hpp"
#include "steps/series_step.hpp"
#include "swarm/run.hpp"
#include "swarm/test_function.hpp"

using namespace swarmfit;

namespace {

std::map<std::string, double> digests;

void record(const std::string& name, ConstView values) {
  Random random(2);
  for (Index i = 0; i < values.rows; ++i) {
    for (Index j = 0; j < values.cols; ++j)
      digests[name] += random.uniform() * std::abs(values[i][j]);
  }
}

void run_steps() {
  for (const Index width : {11, 37}) {
    const Sample sample(203, width);
    for (const std::string name :
         {"snv", "msc", "normalize", "savitzky_golay", "absorbance", "standardize", "pls", "olda",
          "cars", "kelm_classifier", "svm_classifier", "grnn_classifier", "grnn_regressor"}) {
      Settings settings = every_setting();
      settings.set("float32", double(name == "grnn_regressor"));
      const auto step = make_step(name, settings);
      record(join(name, width), apply_step(*step, step->fit(sample.x, sample.targets), sample.x));
    }
  }
}

void run_ridges() {
  const Sample sample(203, 11);
  const Matrix distances = relative_distances(sample.x);
  const RbfKernel kernels[] = {{distances, 0.5}};
  const double cs[] = {100};
  record("ridges", best_ridges(kernels, sample.targets, cs)[0].outputs);
}

void run_curves() {
  const Sample sample(203, 7);
  const Curves curves({{sample.x.data, 203, 7, sample.x.stride, 1}});
  Settings settings = every_setting();
  settings.set("size", 5.0);
  settings.set("steps", {});
  settings.set("kind", "robust");
  settings.set("n_kernels", 90.0);
  for (const std::string name : {"block_average", "scale_sensors", "rocket"}) {
    const auto step = make_step(name, settings);
    const SeriesStep& series = *as_series_step(*step);
    record(name, series.transform(series.learn(curves, {}), curves).values);
  }
}

void run_swarms() {
  for (const char* function :
       {"Sphere", "Rosenbrock", "Rastrigin", "Ackley", "Griewank", "Schwefel", "Levy"}) {
    for (const char* method : {"abc", "pso", "gwo", "ngo", "jso"}) {
      TestFunction objective(function, 13, 1, method[0] == 'p');
      Run run(objective.space(), {.method = method, .population = 9, .max_iter = 3});
      run.advance(objective);
      const std::vector<double> values = run.population().second;
      record(join(function, "-", method), {values.data(), 1, std::ssize(values)});
    }
  }
}

// Enough generations to reach the walls and to adapt, in both forms of the covariance.
void run_evolution() {
  for (const char* covariance : {"full", "diagonal"}) {
    for (const Index dim : {3, 13}) {
      TestFunction objective("Rosenbrock", dim, 1, true);
      Run run(objective.space(),
              {.method = "cmaes", .options = {{"covariance", covariance}}, .max_iter = 6});
      run.advance(objective);
      record(join("cmaes-", covariance, dim), run.ask());
    }
  }
}

void run_networks() {
  const Sample sample(37 * 6, 5);
  const auto values = Array<float>::copy_of(sample.x);
  const std::vector<Index> lengths(37, 6);
  const Recordings recordings(values, lengths, std::span(sample.targets.labels).first(37));
  for (const char* cell : {"relu", "tanh", "lstm"}) {
    const RnnShape shape = make_rnn_shape(5, 13, 3, cell);
    std::vector<double> weights(shape.size());
    Random random(3);
    for (double& weight : weights) weight = random.uniform(-0.2, 0.2);
    record(join(cell, "-logits"), rnn_logits(shape, weights.data(), recordings));
    record(join(cell, "-gradient"), RnnLoss(shape, recordings, index_range(37)).gradient(weights));
  }
}

}  // namespace

int main(int count, char** arguments) {
  use_plain_blas();
  run_steps();
  run_ridges();
  run_curves();
  run_swarms();
  run_evolution();
  run_networks();
  if (count == 1) {
    for (const auto& [name, value] : digests)
      std::cout << name << ' ' << std::setprecision(17) << value << '\n';
    return 0;
  }
  std::ifstream file(arguments[1]);
  std::size_t agreed = 0;
  std::string name;
  for (double expected; file >> name >> expected;) {
    const bool agrees = std::abs(digests.at(name) - expected) <= 1e-5 * expected;
    if (!agrees) std::cout << name << " is " << digests[name] << ", not " << expected << '\n';
    agreed += agrees;
  }
  std::cout << agreed << " of " << digests.size() << " results agree at the level "
            << active_simd_name() << '\n';
  return agreed != digests.size();
}
