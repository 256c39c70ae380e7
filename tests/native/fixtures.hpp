#pragma once

#include <cmath>

#include "base/blas.hpp"
#include "base/random.hpp"
#include "steps/step.hpp"

namespace swarmfit {

// SciPy is not here to lend its BLAS. The core only ever asks for transposed left operands.
inline void use_plain_blas() {
  blas.dgemm = [](const char*, const char*, const int* m, const int* n, const int* k, const double*,
                  const double* a, const int* lda, const double* b, const int* ldb, const double*,
                  double* c, const int* ldc) {
    for (int j = 0; j < *n; ++j) {
      for (int i = 0; i < *m; ++i) {
        c[j * *ldc + i] = std::inner_product(a + i * *lda, a + i * *lda + *k, b + j * *ldb, 0.0);
      }
    }
  };
  blas.dsyrk = [](const char*, const char*, const int* n, const int* k, const double* one,
                  const double* a, const int* lda, const double* zero, double* c, const int* ldc) {
    blas.dgemm("T", "N", n, n, k, one, a, lda, a, lda, zero, c, ldc);
  };
}

// Simulated positive rows of three classes, with one numeric target.
struct Sample {
  Matrix x;
  Targets targets;

  Sample(Index rows, Index cols) : x(rows, cols) {
    Random random(1);
    std::vector<Index> labels(rows);
    for (Index i = 0; i < rows; ++i) {
      labels[i] = i % 3;
      for (Index j = 0; j < cols; ++j)
        x[i][j] = 3 + std::sin(j * (labels[i] + 1)) + random.uniform(-1, 1);
    }
    targets = Targets(labels, x.col_range(1, 1));
  }
};

// Enough for any Step.
inline Settings every_setting() {
  Settings settings;
  const std::pair<const char*, Setting> values[] = {
      {"C", 10.0},          {"center_targets", 1.0}, {"class_weight", {}}, {"coef0", 1.0},
      {"cv", 3.0},          {"ddof", 0.0},           {"degree", 2.0},      {"deriv", 1.0},
      {"float32", 0.0},     {"floor", {}},           {"gamma", 0.01},      {"gamma_factor", 1.0},
      {"kernel", "rbf"},    {"kind", "l2"},          {"max_evals", {}},    {"max_iter", 1e6},
      {"method", "pso"},    {"n_components", 2.0},   {"n_runs", 5.0},      {"polyorder", 2.0},
      {"probability", 0.0}, {"random_state", 0.0},   {"ridge", 1e-6},      {"sample_fraction", 0.9},
      {"spread", "auto"},   {"targets", "classes"},  {"tol", 1e-9},        {"window_length", 7.0},
      {"landmarks", {}}};
  for (const auto& [name, value] : values) settings.set(name, value);
  return settings;
}

}  // namespace swarmfit
