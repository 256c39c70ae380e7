// The pool and the search's cache under callers on several threads, nesting, failures and
// interrupts. ThreadSanitizer does the judging of races.
#include <iostream>
#include <thread>

#include "base/pool.hpp"
#include "fixtures.hpp"
#include "search/cross_validation.hpp"

using namespace swarmfit;

namespace {

struct Interrupt {};

template <class Error, class Work>
void require_throws(const Work& work) {
  try {
    work();
  } catch (const Error&) {
    return;
  }
  require(false, "an exception was lost");
}

void nest_and_fail() {
  for (int round = 0; round < 200; ++round) {
    const Call call(2 + round % 5, [] {});
    std::vector<int> hits(35);
    parallel_for(7, [&](Index i) { parallel_for(5, [&](Index j) { ++hits[5 * i + j]; }); });
    require(std::ranges::count(hits, 1) == 35, "a task did not run exactly once");
    require_throws<std::invalid_argument>(
        [&] { parallel_for(50, [&](Index i) { require(i % 9 != round % 9, "on purpose"); }); });
  }
}

void interrupt() {
  const Call call(4, [] { throw Interrupt(); });
  require_throws<Interrupt>([] {
    parallel_for(8, [](Index) {
      while (true) checkpoint();
    });
  });
}

void share_a_small_cache() {
  const Call call(5, [] {});
  Cache cache(3000);
  parallel_for(2000, [&](Index i) {
    const auto make = [&] {
      if (i % 7 == 0) throw NumericalFailure("on purpose");
      return Matrix::filled(9, 9, i % 13);
    };
    try {
      require(cache.get(std::to_string(i % 13), make)->data[80] == i % 13, "a wrong entry");
    } catch (const NumericalFailure&) {
    }
  });
}

std::vector<double> search(int threads) {
  const Call call(threads, [] {});
  Sample sample(60, 30);
  std::vector<FoldRows> folds(3);
  for (Index i = 0; i < 60; ++i) {
    for (Index k = 0; k < 3; ++k) (i / 20 == k ? folds[k].test : folds[k].train).push_back(i);
  }
  const auto slot = [](const char* name, std::vector<Knob> knobs) {
    return Slot{{{name, every_setting(), std::move(knobs)}}, {}};
  };
  const std::vector<Slot> slots = {slot("snv", {}), slot("pls", {{"n_components", 0, {}}}),
                                   slot("kelm_classifier", {{"C", 1, {}}})};
  Trials trials(std::make_shared<CrossValidation>(
                    Samples{sample.x, false}, std::move(sample.targets), folds, slots,
                    Scoring{{&find_metric("accuracy")}, 1, {}}, std::vector<double>()),
                {});
  const Matrix points(24, 2);
  for (Index i = 0; i < 24; ++i) points[i][0] = 1 + i / 8, points[i][1] = 1 + i % 8;
  std::vector<double> values(24);
  trials.evaluate(points, MatrixView(values.data(), 24, 1));
  return values;
}

}  // namespace

int main() {
  use_plain_blas();
  const std::vector<double> expected = search(1);
  {
    std::vector<std::jthread> callers;
    for (int k = 0; k < 3; ++k) {
      callers.emplace_back([&] {
        nest_and_fail();
        interrupt();
        share_a_small_cache();
        require(search(4) == expected, "threads changed a search's scores");
      });
    }
  }
  std::cout << "the pool and the cache held\n";
}
