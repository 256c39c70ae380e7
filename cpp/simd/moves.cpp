#include "simd/moves.hpp"

#include "simd/draws.hpp"

namespace swarmfit::simd::SWARMFIT_LEVEL {
namespace {

using V = Vec<double>;

SWARMFIT_INLINE V load(const double* from) { return V::load_aligned(from); }
SWARMFIT_INLINE V clip(V x, V lo, V hi) { return xsimd::min(xsimd::max(x, lo), hi); }

// Calls body(row, lane, draws) for each vector of generators, which serves the coordinates from
// `lane` on, kRandomBlock apart. It stays in registers over as many rows as the nearest cache
// holds.
SWARMFIT_INLINE void for_each_row(RandomState& state, Index rows, Index width, auto body) {
  const Index block = 1 + 512 / width;
  for (Index first = 0; first < rows; first += block) {
    const Index end = lesser(first + block, rows);
    for_each_draw(state, kRandomBlock, [&](Index lane, Draws& draws) SWARMFIT_INLINE_LAMBDA {
      for (Index i = first; i < end; ++i) body(i, lane, draws);
    });
  }
}

SWARMFIT_INLINE void place(const Box& box, double* out, Index j, V x) {
  clip(x, load(box.lo + j), load(box.hi + j)).store_aligned(out + j);
}

// out = move(offset, r), where one draw gives the r of two coordinates.
SWARMFIT_INLINE void place_in_pairs(const Box& box, double* out, Index j, Draws& draws, auto move) {
  for (; j + kRandomBlock < box.width; j += 2 * kRandomBlock) {
    const auto [r, spare] = draws.uniform_and_spare();
    place(box, out, j, move(j, r));
    place(box, out, j + kRandomBlock, move(j + kRandomBlock, spare));
  }
  if (j < box.width) place(box, out, j, move(j, draws.uniform()));
}

void scatter(RandomState& state, const Box& given_box, double* out) {
  const Box box = given_box;
  for_each_draw(state, box.width, [=](Index j, Draws& draws) SWARMFIT_INLINE_LAMBDA {
    const V lo = load(box.lo + j);
    place(box, out, j, lo + draws.uniform() * (load(box.hi + j) - lo));
  });
}

void fly(RandomState& state, const Box& given_box, const ParticleWeights& given_weights,
         MatrixView positions, MatrixView velocities, ConstView bests,
         const double* const* guides) {
  const Box box = given_box;
  const ParticleWeights weights = given_weights;
  const auto row = [=](Index i, Index lane, Draws& draws, bool may_brake) SWARMFIT_INLINE_LAMBDA {
    double *x = positions[i], *v = velocities[i];
    const double *own = bests[i], *guide = guides[i];
    for (Index j = lane; j < box.width; j += kRandomBlock) {
      const auto [r1, r2] = draws.uniform_pair(weights.cognitive, weights.social);
      const V lo = load(box.lo + j), hi = load(box.hi + j), here = load(x + j);
      const V speed = clip(weights.inertia * load(v + j) + r1 * (load(own + j) - here) +
                               r2 * (load(guide + j) - here),
                           load(weights.speeds.lo + j), load(weights.speeds.hi + j));
      const V free = here + speed;
      V inside = clip(free, lo, hi);
      const auto crossed = inside != free;
      if (may_brake) {
        const auto is_far = xsimd::abs(here - inside) > weights.brake_gap * (hi - lo);
        inside = xsimd::select(crossed & is_far, 0.5 * (here + inside), inside);
      }
      inside.store_aligned(x + j);
      xsimd::select(crossed, V(0.0), speed).store_aligned(v + j);
    }
  };
  for_each_row(state, positions.rows, box.width,
               [=](Index i, Index lane, Draws& draws) SWARMFIT_INLINE_LAMBDA {
                 i % 2 ? row(i, lane, draws, true) : row(i, lane, draws, false);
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
  for_each_row(
      state, x.rows, box.width, [=](Index i, Index lane, Draws& draws) SWARMFIT_INLINE_LAMBDA {
        for (Index j = lane; j < box.width; j += kRandomBlock) {
          // (2 r1 - 1) |2 r2 L - x| = 4 (r1 - 1/2) |r2 L - x/2|, and one draw holds all six r.
          const Bits word = draws.bits();
          const V half = 0.5 * load(x[i] + j);
          V centre = -0.0, step = -0.0;
          unroll<3>([&](auto k) SWARMFIT_INLINE_LAMBDA {
            const V leader = load(leaders[k] + j);
            centre += leader;
            step = xsimd::fma(Draws::coarse<k>(word, -0.5),
                              xsimd::abs(Draws::coarse<k + 3>(word, 0) * leader - half), step);
          });
          place(box, x[i], j, (centre - 4 * a * step) * (1.0 / 3));
        }
      });
}

void strike(RandomState& state, const Box& given_box, double prey_weight, const double* prey,
            double own_weight, const double* x, double* out) {
  const Box box = given_box;
  for_each_draw(state, kRandomBlock, [=](Index lane, Draws& draws) SWARMFIT_INLINE_LAMBDA {
    place_in_pairs(box, out, lane, draws, [=](Index j, V r) SWARMFIT_INLINE_LAMBDA {
      const V here = load(x + j);
      return here + r * (prey_weight * load(prey + j) + own_weight * here);
    });
  });
}

void chase(RandomState& state, const Box& given_box, double radius, ConstView x, MatrixView out) {
  const Box box = given_box;
  for_each_row(state, out.rows, box.width,
               [=](Index i, Index lane, Draws& draws) SWARMFIT_INLINE_LAMBDA {
                 place_in_pairs(box, out[i], lane, draws, [=](Index j, V r) SWARMFIT_INLINE_LAMBDA {
                   const V here = load(x[i] + j);
                   return here + (2 * radius * r - radius) * here;
                 });
               });
}

}  // namespace

const MoveKernels moves_table = {scatter, fly, keep_better, least_of_five, encircle, strike, chase};

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
