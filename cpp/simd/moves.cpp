#include "simd/moves.hpp"

#include "simd/draws.hpp"

namespace swarmfit::simd::SWARMFIT_LEVEL {
namespace {

using V = Vec<double>;

SWARMFIT_INLINE V load(const double* from) { return V::load_aligned(from); }
SWARMFIT_INLINE V clip(V x, V lo, V hi) { return xsimd::min(xsimd::max(x, lo), hi); }

// out = move(offset, draws), clipped to the box.
template <class Move>
SWARMFIT_INLINE void place(RandomState& state, const Box box, double* out, const Move& move) {
  for_each_draw(state, box.width, [&](Index j, Draws& draws) SWARMFIT_INLINE_LAMBDA {
    clip(move(j, draws), load(box.lo + j), load(box.hi + j)).store_aligned(out + j);
  });
}

void scatter(RandomState& state, const Box& box, double* out) {
  place(state, box, out, [box](Index j, Draws& draws) {
    const V lo = load(box.lo + j);
    return lo + draws.uniform() * (load(box.hi + j) - lo);
  });
}

void fly(RandomState& state, const Box& given_box, const ParticleWeights& given_weights,
         MatrixView x, MatrixView v, ConstView own, const double* const* guides) {
  const Box box = given_box;
  const ParticleWeights weights = given_weights;
  // The draws are those of for_each_draw, row after row, with the generators kept in registers.
  for (Index lane = 0; lane < kRandomBlock; lane += kLanes<double>) {
    Draws draws;
    draws.load(state, lane);
    for (Index i = 0; i < x.rows; ++i) {
      const double* guide = guides[i];
      for (Index j = lane; j < box.width; j += kRandomBlock) {
        const auto [r1, r2] = draws.uniform_pair();
        const V lo = load(box.lo + j), hi = load(box.hi + j), here = load(x[i] + j);
        const V cap = weights.max_speed * (hi - lo);
        const V speed = clip(weights.inertia * load(v[i] + j) +
                                 weights.cognitive * r1 * (load(own[i] + j) - here) +
                                 weights.social * r2 * (load(guide + j) - here),
                             -cap, cap);
        const V free = here + speed;
        const V inside = clip(free, lo, hi);
        inside.store_aligned(x[i] + j);
        xsimd::select(inside == free, speed, V(0.0)).store_aligned(v[i] + j);
      }
    }
    draws.store(state, lane);
  }
}

void keep_better(ConstView trials, const double* trial_values, MatrixView members, double* values) {
  for_each_vector<double>(trials.rows, [&](Index first, auto lanes) SWARMFIT_INLINE_LAMBDA {
    const V offered = lanes.load(trial_values + first), held = lanes.load(values + first);
    const auto wins = offered < held;
    lanes.store(values + first, xsimd::select(wins, offered, held));
    // One branch that is hard to predict for a vector of members, and not one for each.
    for (auto left = wins.mask(); left; left &= left - 1) {
      const Index i = first + __builtin_ctzll(left);
      for (Index j = 0; j < trials.cols; j += kLanes<double>) {
        load(trials[i] + j).store_aligned(members[i] + j);
      }
    }
  });
}

void least_of_five(const double* values, Index count, double* offsets) {
  for_each_vector<double>(count, [&](Index first, auto lanes) SWARMFIT_INLINE_LAMBDA {
    V least = lanes.load(values + first + 2), offset = 2.0;
    unroll<5>([&](auto k) SWARMFIT_INLINE_LAMBDA {
      const V value = lanes.load(values + first + k);
      offset = xsimd::select(value < least, V(k + 0.0), offset);
      least = xsimd::min(least, value);
    });
    lanes.store(offsets + first, offset);
  });
}

void encircle(RandomState& state, const Box& box, double a, ConstView leaders, double* x) {
  place(state, box, x, [=](Index j, Draws& draws) {
    const V here = load(x + j);
    V sum(0.0);
    unroll<3>([&](auto k) SWARMFIT_INLINE_LAMBDA {
      const auto [r1, r2] = draws.uniform_pair();
      const V leader = load(leaders[k] + j);
      sum += leader - (2 * a * r1 - a) * xsimd::abs(2.0 * r2 * leader - here);
    });
    return sum * (1.0 / 3);
  });
}

void strike(RandomState& state, const Box& box, double prey_weight, const double* prey,
            double own_weight, const double* x, double* out) {
  place(state, box, out, [=](Index j, Draws& draws) {
    const V here = load(x + j);
    return here + draws.uniform() * (prey_weight * load(prey + j) + own_weight * here);
  });
}

void chase(RandomState& state, const Box& box, double radius, const double* x, double* out) {
  place(state, box, out, [=](Index j, Draws& draws) {
    const V here = load(x + j);
    return here + (2 * radius * draws.uniform() - radius) * here;
  });
}

}  // namespace

const MoveKernels moves_table = {scatter, fly, keep_better, least_of_five, encircle, strike, chase};

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
