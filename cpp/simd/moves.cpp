#include "simd/moves.hpp"

#include "simd/draws.hpp"

namespace swarmfit::simd::SWARMFIT_LEVEL {
namespace {

using V = Vec<double>;

SWARMFIT_INLINE V load(const double* from) { return V::load_aligned(from); }
SWARMFIT_INLINE V clip(V x, V lo, V hi) { return xsimd::min(xsimd::max(x, lo), hi); }

// The draws of for_each_draw, row after row, for the body that body_of(row) returns. The generators
// stay in registers over as many rows as the nearest cache holds.
SWARMFIT_INLINE void for_each_row(RandomState& state, Index rows, Index width, auto body_of) {
  const Index block = 1 + 512 / width;
  for (Index first = 0; first < rows; first += block) {
    for (Index lane = 0; lane < kRandomBlock; lane += kLanes<double>) {
      Draws draws;
      draws.load(state, lane);
      for (Index i = first; i < lesser(first + block, rows); ++i) {
        const auto body = body_of(i);
        for (Index j = lane; j < width; j += kRandomBlock) body(j, draws);
      }
      draws.store(state, lane);
    }
  }
}

// A body that sets out = move(offset, draws), clipped to the box.
SWARMFIT_INLINE auto placing(const Box box, double* out, auto move) {
  return [=](Index j, Draws& draws) SWARMFIT_INLINE_LAMBDA {
    clip(move(j, draws), load(box.lo + j), load(box.hi + j)).store_aligned(out + j);
  };
}

SWARMFIT_INLINE void place(RandomState& state, const Box box, double* out, auto move) {
  for_each_draw(state, box.width, placing(box, out, move));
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
  for_each_row(state, x.rows, box.width, [&](Index i) SWARMFIT_INLINE_LAMBDA {
    const double brake_gap = i % 2 ? weights.brake_gap : 1;
    return [&, brake_gap, x = x[i], v = v[i], own = own[i], guide = guides[i]](
               Index j, Draws& draws) SWARMFIT_INLINE_LAMBDA {
      const auto [r1, r2] = draws.uniform_pair();
      const V lo = load(box.lo + j), hi = load(box.hi + j), here = load(x + j);
      const V cap = weights.max_speed * (hi - lo);
      const V speed =
          clip(weights.inertia * load(v + j) + weights.cognitive * r1 * (load(own + j) - here) +
                   weights.social * r2 * (load(guide + j) - here),
               -cap, cap);
      const V free = here + speed;
      const V inside = clip(free, lo, hi);
      const auto crossed = inside != free;
      const auto brakes = crossed & (xsimd::abs(here - inside) > brake_gap * (hi - lo));
      xsimd::select(brakes, 0.5 * (here + inside), inside).store_aligned(x + j);
      xsimd::select(crossed, V(0.0), speed).store_aligned(v + j);
    };
  });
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

void encircle(RandomState& state, const Box& given_box, double a, ConstView leaders, MatrixView x) {
  const Box box = given_box;
  for_each_row(state, x.rows, box.width, [=](Index i) SWARMFIT_INLINE_LAMBDA {
    return placing(box, x[i], [=, x = x[i]](Index j, Draws& draws) SWARMFIT_INLINE_LAMBDA {
      // With both halved, |2 r2 L - x| is one fused operation.
      const V half = 0.5 * load(x + j);
      V sum = load(leaders[0] + j) + load(leaders[1] + j) + load(leaders[2] + j);
      unroll<3>([&](auto k) SWARMFIT_INLINE_LAMBDA {
        const auto [r1, r2] = draws.uniform_pair();
        sum -= (4 * a * r1 - 2 * a) * xsimd::abs(r2 * load(leaders[k] + j) - half);
      });
      return sum * (1.0 / 3);
    });
  });
}

void strike(RandomState& state, const Box& box, double prey_weight, const double* prey,
            double own_weight, const double* x, double* out) {
  place(state, box, out, [=](Index j, Draws& draws) {
    const V here = load(x + j);
    return here + draws.uniform() * (prey_weight * load(prey + j) + own_weight * here);
  });
}

void chase(RandomState& state, const Box& given_box, double radius, ConstView x, MatrixView out) {
  const Box box = given_box;
  for_each_row(state, out.rows, box.width, [=](Index i) SWARMFIT_INLINE_LAMBDA {
    return placing(box, out[i], [=, x = x[i]](Index j, Draws& draws) SWARMFIT_INLINE_LAMBDA {
      const V here = load(x + j);
      return here + (2 * radius * draws.uniform() - radius) * here;
    });
  });
}

}  // namespace

const MoveKernels moves_table = {scatter, fly, keep_better, least_of_five, encircle, strike, chase};

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
