#include "simd/functions.hpp"

#include <cmath>
#include <numbers>

#include "simd/exponential.hpp"

namespace swarmfit::simd::SWARMFIT_LEVEL {
namespace {

using V = Vec<double>;
using std::numbers::pi;

template <class T>
SWARMFIT_INLINE T square(T x) {
  return x * x;
}

// sin(pi x) / x in powers of x^2, fitted at the Chebyshev nodes of |x| <= 1/2 to within 4e-16.
constexpr double kSine[] = {3.1415926535897927,    -5.1677127800497855,   2.5501640398618677,
                            -0.599264528825224,    0.08214587881631043,   -0.0073703643265304155,
                            0.0004659870158043378, -2.113362735205297e-05};

// amplitude sin(pi x) for |x| <= 1/2. Even and odd powers are summed apart, to halve the wait.
SWARMFIT_INLINE V sin_pi_near_zero(V x, double amplitude = 1) {
  const V x2 = x * x, x4 = x2 * x2;
  V even(amplitude * kSine[6]), odd(amplitude * kSine[7]);
  unroll<3>([&](auto i) SWARMFIT_INLINE_LAMBDA {
    even = xsimd::fma(even, x4, V(amplitude * kSine[4 - 2 * i]));
    odd = xsimd::fma(odd, x4, V(amplitude * kSine[5 - 2 * i]));
  });
  return xsimd::fma(odd, x2, even) * x;
}

SWARMFIT_INLINE V sin_pi(V x) {
  const V turn = x - 2.0 * xsimd::nearbyint(0.5 * x);
  return sin_pi_near_zero(xsimd::max(xsimd::min(turn, 1.0 - turn), -1.0 - turn));
}

// Equal to (1 - cos(2 pi x)) / 2, but it keeps its digits near the optimum.
SWARMFIT_INLINE V sin_pi_squared(V x, double amplitude = 1) {
  return square(sin_pi_near_zero(x - xsimd::nearbyint(x), amplitude));
}

// exp(x) - 1 for x <= 0. Near 0 it comes from the series, which keeps its digits there.
SWARMFIT_INLINE V expm1_nonpositive(V x) {
  constexpr int kTerms = 12;
  V series = 1.0;
  unroll<kTerms - 1>([&](auto k) SWARMFIT_INLINE_LAMBDA {
    series = xsimd::fma(series, x * (1.0 / (kTerms - k)), V(1.0));
  });
  // Written so that NaN takes the series, and stays NaN.
  return xsimd::select(x < -0.25, exp2_nonpositive<double>(x * kLog2E) - 1.0, x * series);
}

SWARMFIT_INLINE V beyond(V z, double limit) { return xsimd::max(xsimd::abs(z) - limit, V(0.0)); }

// Up to a vector's worth of shifted points z, and the ways in which formulas walk along them. Each
// walk gives one lane a point, so what follows it is vectorised however few coordinates there are.
struct Points {
  const double* const* rows;
  Index count;
  const double* shift;
  const double* weights;
  Index dim;

  SWARMFIT_INLINE V each(auto value_of) const {
    V values = 0.0;
    for (Index i = 0; i < count; ++i) {
      values = xsimd::select(Part<double>{i}.mask(), values, V(value_of(rows[i])));
    }
    return values;
  }
  // Each point's sum over the lanes of its vector.
  SWARMFIT_INLINE V totals(auto vector_of) const {
    V vectors[kLanes<double>];
    unroll<kLanes<double>>([&](auto i) SWARMFIT_INLINE_LAMBDA { vectors[i] = 0.0; });
    for (Index i = 0; i < count; ++i) vectors[i] = vector_of(rows[i]);
    return xsimd::haddp(vectors);
  }
  SWARMFIT_INLINE V operator[](Index j) const {
    return each([&](const double* x) { return x[j] - shift[j]; });
  }
  SWARMFIT_INLINE V at(const double* x, Index j, auto lanes) const {
    return lanes.load(x + j) - lanes.load(shift + j);
  }

  // A term takes z_j, and its weight if it wants one.
  SWARMFIT_INLINE static V apply(auto term, V z, V weight) {
    if constexpr (std::is_invocable_v<decltype(term), V>) {
      return term(z);
    } else {
      return term(z, weight);
    }
  }
  // Folds a term over the coordinates of one point.
  SWARMFIT_INLINE V fold(const double* x, double neutral, auto combine, auto term) const {
    V total(neutral);
    for_each_vector<double>(dim, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
      const V value = apply(term, at(x, j, lanes), lanes.load(weights + j));
      total = combine(total, lanes.keep(value, neutral));
    });
    return total;
  }
  SWARMFIT_INLINE V sum(auto term) const {
    // A walk along so few coordinates would leave most lanes idle.
    if (2 * dim < kLanes<double>) {
      V total = 0.0;
      for (Index j = 0; j < dim; ++j) total += apply(term, (*this)[j], weights[j]);
      return total;
    }
    const auto add = [](V a, V b) { return a + b; };
    return totals([&](const double* x) { return fold(x, 0, add, term); });
  }
  SWARMFIT_INLINE V product(auto term) const {
    return each([&](const double* x) {
      double lanes[kLanes<double>];
      fold(x, 1, [](V a, V b) { return a * b; }, term).store_unaligned(lanes);
      double total = 1;
      for (const double lane : lanes) total *= lane;
      return total;
    });
  }
  // The sum of term(z_j, z_(j+1)).
  SWARMFIT_INLINE V sum_of_neighbours(auto term) const {
    return totals([&](const double* x) {
      V total(0.0);
      for_each_vector<double>(dim - 1, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
        total += lanes.keep(term(at(x, j, lanes), at(x, j + 1, lanes)));
      });
      return total;
    });
  }
};

SWARMFIT_INLINE V sphere(Points z) {
  return z.sum([](V z) { return z * z; });
}

SWARMFIT_INLINE V ellipsoid(Points z) {
  return z.sum([](V z, V weight) { return weight * z * z; });
}

SWARMFIT_INLINE V rosenbrock(Points z) {
  return z.sum_of_neighbours(
      [](V z, V next) { return 100.0 * square(next - z * z) + square(z - 1.0); });
}

SWARMFIT_INLINE V rastrigin(Points z) {
  return z.sum([](V z) { return z * z + sin_pi_squared(z, __builtin_sqrt(20.0)); });
}

SWARMFIT_INLINE V ackley(Points z) {
  const double share = 1.0 / z.dim;
  const V ripple = z.sum([](V z) { return sin_pi_squared(z); }) * share;
  return -20 * expm1_nonpositive(-0.2 * xsimd::sqrt(sphere(z) * share)) -
         std::numbers::e * expm1_nonpositive(-2 * ripple);
}

SWARMFIT_INLINE V griewank(Points z) {
  const V cosines = z.product([](V z, V weight) { return 1.0 - 2.0 * sin_pi_squared(z * weight); });
  return sphere(z) / 4000 + (1 - cosines);
}

// The formula falls further outside its box, which a shift or rotation would bring into reach.
SWARMFIT_INLINE V schwefel(Points z) {
  return z.sum([](V z) {
    const V inside = xsimd::clip(z, V(-500.0), V(500.0));
    return 418.9828872724338 - inside * sin_pi(xsimd::sqrt(xsimd::abs(inside)) * (1 / pi)) +
           0.01 * square(z - inside);
  });
}

SWARMFIT_INLINE V levy(Points z) {
  const V last = (z[z.dim - 1] - 1) / 4;
  return sin_pi_squared((z[0] - 1) / 4) + square(last) * (1 + sin_pi_squared(2 * last)) +
         z.sum_of_neighbours([](V z, V) {
           const V w = (z - 1.0) * 0.25;
           return w * w * (1.0 + 10.0 * sin_pi_squared(w + 1 / pi));
         });
}

SWARMFIT_INLINE V schwefel_1_2(Points z) {
  return z.each([&](const double* x) {
    double running = 0, total = 0;
    for (Index j = 0; j < z.dim; ++j) total += square(running += x[j] - z.shift[j]);
    return total;
  });
}

SWARMFIT_INLINE V schwefel_2_21(Points z) {
  const auto larger = [](V a, V b) { return xsimd::max(a, b); };
  const auto size = [](V z) { return xsimd::abs(z); };
  return z.each([&](const double* x) { return xsimd::reduce_max(z.fold(x, 0, larger, size)); });
}

SWARMFIT_INLINE V schwefel_2_22(Points z) {
  const auto size = [](V z) { return xsimd::abs(z); };
  return z.sum(size) + z.product(size);
}

SWARMFIT_INLINE V step(Points z) {
  return z.sum([](V z) { return square(xsimd::floor(z + 0.5)); });
}

SWARMFIT_INLINE V quartic(Points z) {
  return z.sum([](V z, V weight) { return weight * square(z * z); });
}

SWARMFIT_INLINE V penalized_1(Points z) {
  const V chain = z.sum_of_neighbours([](V z, V next) {
    return square((z + 1.0) * 0.25) * (1.0 + 10.0 * sin_pi_squared((next + 1.0) * 0.25));
  });
  const V ends = 10 * sin_pi_squared((z[0] + 1) / 4) + square((z[z.dim - 1] + 1) / 4);
  return pi / z.dim * (ends + chain) +
         100 * z.sum([](V z) { return square(square(beyond(z, 10))); });
}

SWARMFIT_INLINE V penalized_2(Points z) {
  const V chain = z.sum_of_neighbours(
      [](V z, V next) { return square(z - 1.0) * (1.0 + sin_pi_squared(3.0 * next)); });
  const V last = z[z.dim - 1];
  const V ends = sin_pi_squared(3 * z[0]) + square(last - 1) * (1 + sin_pi_squared(2 * last));
  return 0.1 * (ends + chain) + 100 * z.sum([](V z) { return square(square(beyond(z, 5))); });
}

SWARMFIT_INLINE V zakharov(Points z) {
  const V slope = square(0.5 * z.sum([](V z, V weight) { return weight * z; }));
  return sphere(z) + slope + square(slope);
}

SWARMFIT_INLINE V alpine(Points z) {
  return z.sum([](V z) { return xsimd::abs(z * (sin_pi(z * (1 / pi)) + 0.1)); });
}

template <V (*Function)(Points)>
__attribute__((flatten)) void each(const FunctionBatch& given) {
  const FunctionBatch batch = given;
  // One loop body for whole vectors and the rest, so that a point's value ignores its place.
  for (Index i = 0; i < batch.count; i += kLanes<double>) {
    const Index count = lesser(kLanes<double>, batch.count - i);
    Part<double>{count}.store(
        batch.values + i, Function({batch.rows + i, count, batch.shift, batch.weights, batch.dim}));
  }
}

double position(Index j, Index) { return j + 1; }
double conditioning(Index j, Index dim) { return j ? std::pow(1e6, double(j) / (dim - 1)) : 1; }
double frequency(Index j, Index) { return 1 / (2 * pi * std::sqrt(j + 1.0)); }

constexpr Formula kFormulas[] = {
    {"Sphere", 100, 0, each<sphere>},
    {"Ellipsoid", 100, 0, each<ellipsoid>, conditioning},
    {"Rosenbrock", 30, 1, each<rosenbrock>, nullptr, 2},
    {"Rastrigin", 5.12, 0, each<rastrigin>},
    {"Ackley", 32, 0, each<ackley>},
    {"Griewank", 600, 0, each<griewank>, frequency},
    {"Schwefel", 500, 420.9687463599820, each<schwefel>},
    {"Levy", 10, 1, each<levy>},
    {"Schwefel12", 100, 0, each<schwefel_1_2>},
    {"Schwefel221", 100, 0, each<schwefel_2_21>},
    {"Schwefel222", 10, 0, each<schwefel_2_22>},
    {"Step", 100, 0, each<step>},
    {"Quartic", 1.28, 0, each<quartic>, position},
    {"Penalized1", 50, -1, each<penalized_1>},
    {"Penalized2", 50, 1, each<penalized_2>},
    {"Zakharov", 10, 0, each<zakharov>, position},
    {"Alpine", 10, 0, each<alpine>},
};

}  // namespace

const Formulas formulas_table = {kFormulas, std::extent_v<decltype(kFormulas)>};

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
