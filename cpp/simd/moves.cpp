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

void fly(RandomState& state, const Box& box, const ParticleWeights& weights, double* x, double* v,
         const double* own, const double* guide) {
  for_each_draw(state, box.width, [=](Index j, Draws& draws) {
    const auto [r1, r2] = draws.uniform_pair();
    const V lo = load(box.lo + j), hi = load(box.hi + j), here = load(x + j);
    const V cap = weights.max_speed * (hi - lo);
    const V speed =
        clip(weights.inertia * load(v + j) + weights.cognitive * r1 * (load(own + j) - here) +
                 weights.social * r2 * (load(guide + j) - here),
             -cap, cap);
    const V free = here + speed;
    const V inside = clip(free, lo, hi);
    inside.store_aligned(x + j);
    xsimd::select(inside == free, speed, V(0.0)).store_aligned(v + j);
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

const MoveKernels moves_table = {scatter, fly, encircle, strike, chase};

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
