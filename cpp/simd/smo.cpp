#include "simd/smo.hpp"

#include "simd/tile.hpp"

namespace swarmfit::simd::SWARMFIT_LEVEL {
namespace {

using V = Vec<double>;
constexpr Index kWidth = kLanes<double>;
constexpr double kInfinity = __builtin_inf();
alignas(64) constexpr double kLane[] = {0, 1, 2, 3, 4, 5, 6, 7};

SWARMFIT_INLINE V load(const double* from) { return V::load_unaligned(from); }

// The position of the largest value. Positions ride in the values' lowest bits, so that a step
// waits for one reduction alone; values that differ only there count as ties.
class Leader {
 public:
  SWARMFIT_INLINE explicit Leader(Index size)
      : low_(~0ull >> __builtin_clzll(size)), tags_(Bits(low_) - Bits::load_aligned(kTag)) {}

  SWARMFIT_INLINE V tag(V value) {
    const Bits tagged = (xsimd::bitwise_cast<std::uint64_t>(value) & ~low_) | tags_;
    tags_ -= kWidth;
    return xsimd::bitwise_cast<double>(tagged);
  }
  SWARMFIT_INLINE void see(V tagged) { best_ = xsimd::max(tagged, best_); }
  // Past the end if no value was finite.
  SWARMFIT_INLINE Index position() const {
    return ~__builtin_bit_cast(std::uint64_t, xsimd::reduce_max(best_)) & low_;
  }

 private:
  using Bits = Vec<std::uint64_t>;
  alignas(64) static constexpr std::uint64_t kTag[] = {0, 1, 2, 3, 4, 5, 6, 7};

  std::uint64_t low_;
  Bits tags_;
  V best_ = -kInfinity;
};

struct Violation {
  Index rising;
  double top, bottom;
};

// gradient -= step * (rising_row - falling_row), and the violation that is left.
SWARMFIT_INLINE Violation move(const SmoProblem& p, V step, const double* rising_row,
                               const double* falling_row) {
  Leader leader(p.size);
  V steepest = -kInfinity, flattest = kInfinity;
  for (Index j = 0; j < p.size; j += kWidth) {
    const V change = load(rising_row + j) - load(falling_row + j);
    const V gradient = xsimd::fnma(step, change, load(p.gradient + j));
    gradient.store_unaligned(p.gradient + j);
    const V block = load(p.rise_block + j);
    // A tagged zero would be a denormal, which some libraries set the processor to flush.
    leader.see(leader.tag(gradient + 1e-290) - block);
    steepest = xsimd::max(steepest, gradient - block);
    flattest = xsimd::min(flattest, gradient + load(p.fall_block + j));
  }
  return {leader.position(), xsimd::reduce_max(steepest), xsimd::reduce_min(flattest)};
}

// The coefficient whose fall gains most against the rising one, to second order.
SWARMFIT_INLINE Index partner(const SmoProblem& p, Index rising, const double* rising_row) {
  const V top = p.gradient[rising], own = p.diagonal[rising];
  Leader best(p.size);
  for (Index j = 0; j < p.size; j += kWidth) {
    const V slope = xsimd::max(top - load(p.gradient + j) - load(p.fall_block + j), V(0.0));
    const V curvature = xsimd::fnma(V(2.0), load(rising_row + j), own + load(p.diagonal + j));
    best.see(best.tag(slope * slope / xsimd::max(curvature, V(p.least_curvature))));
  }
  return best.position();
}

// One coefficient and its box, the same in every lane. Vectors keep its update free of branches.
struct Coefficient {
  Index at;
  V value, floor, ceiling;

  SWARMFIT_INLINE Coefficient(const SmoProblem& p, Index at)
      : at(at),
        value(p.coefficients[at]),
        floor(xsimd::min(V(p.bounds[at]), V(0.0))),
        ceiling(xsimd::max(V(p.bounds[at]), V(0.0))) {}

  // The blocks are stored as whole vectors, or the next pass would stall on reading them.
  SWARMFIT_INLINE void set(const SmoProblem& p, V next) const {
    const Index first = at & -kWidth;
    const auto own = load(kLane) == kLane[at - first];
    const auto put = [&](double* array, V entry) SWARMFIT_INLINE_LAMBDA {
      xsimd::select(own, entry, load(array + first)).store_unaligned(array + first);
    };
    p.coefficients[at] = next.get(0);
    put(p.rise_block, xsimd::select(next < ceiling, V(0.0), V(kInfinity)));
    put(p.fall_block, xsimd::select(next > floor, V(0.0), V(kInfinity)));
  }
};

SmoProgress advance(const SmoProblem& problem, double tolerance, Index most) {
  const SmoProblem p = problem;
  Violation worst = move(p, 0.0, p.diagonal, p.diagonal);
  Index steps = 0;
  for (; worst.top - worst.bottom > tolerance && steps < most; ++steps) {
    const Index i = worst.rising;
    if (i >= p.size || p.rise_block[i] > 0) break;
    const double* rising_row = p.rows[i] ? p.rows[i] : p.load(p.source, i, -1);
    const Index j = partner(p, i, rising_row);
    if (j >= p.size || !(p.gradient[i] > p.gradient[j] + p.fall_block[j])) break;
    const double* falling_row = p.rows[j] ? p.rows[j] : p.load(p.source, j, i);
    const Coefficient up(p, i), down(p, j);
    const V room_up = up.ceiling - up.value, room_down = down.value - down.floor;
    const V curvature =
        xsimd::max(p.diagonal[i] + V(p.diagonal[j]) - 2 * V(rising_row[j]), V(p.least_curvature));
    const V step =
        xsimd::min((p.gradient[i] - V(p.gradient[j])) / curvature, xsimd::min(room_up, room_down));
    // A coefficient left a rounding error short of its bound would pin the bias.
    constexpr double kNearly = 1 - 1e-10;
    up.set(p, xsimd::select(step >= kNearly * room_up, up.ceiling, up.value + step));
    down.set(p, xsimd::select(step >= kNearly * room_down, down.floor, down.value - step));
    worst = move(p, step, rising_row, falling_row);
  }
  return {steps, worst.top, worst.bottom};
}

template <bool Distances>
void compare_with(const double* panels, Index size, Index width, Index point, double* out) {
  const double* own = panels + point / kPanelPoints * kPanelPoints * width + point % kPanelPoints;
  for (Index first = 0; first < size; first += kPanelPoints) {
    const Index vectors = lesser(kPanelPoints, size - first) / kWidth;
    for_each_row_tile<8>(vectors, [&](Index v, auto count) SWARMFIT_INLINE_LAMBDA {
      const double* others = panels + first * width + v * kWidth;
      V sums[count];
      unroll<count>([&](auto c) SWARMFIT_INLINE_LAMBDA { sums[c] = 0.0; });
      for (Index k = 0; k < width * kPanelPoints; k += kPanelPoints) {
        unroll<count>([&](auto c) SWARMFIT_INLINE_LAMBDA {
          const V mine = own[k], theirs = load(others + k + c * kWidth);
          sums[c] = Distances ? xsimd::fma(mine - theirs, mine - theirs, sums[c])
                              : xsimd::fma(mine, theirs, sums[c]);
        });
      }
      unroll<count>([&](auto c) SWARMFIT_INLINE_LAMBDA {
        sums[c].store_unaligned(out + first + (v + c) * kWidth);
      });
    });
  }
}

void compare(const double* panels, Index size, Index width, Index point, bool distances,
             double* out) {
  (distances ? compare_with<true> : compare_with<false>)(panels, size, width, point, out);
}

void tally(const double* decisions, Index classes, double* votes, double* confidence) {
  for (Index a = 0; a + 1 < classes; decisions += classes - ++a) {
    const Index second = a + 1;
    V losses = 0.0, favour = 0.0;
    for_each_vector<double>(classes - second, [&](Index b, auto lanes) SWARMFIT_INLINE_LAMBDA {
      const V decision = lanes.load(decisions + b);
      const V lost = xsimd::select(decision < 0.0, V(1.0), V(0.0));
      lanes.store(votes + second + b, lanes.load(votes + second + b) + lost);
      lanes.store(confidence + second + b, lanes.load(confidence + second + b) - decision);
      losses += lost;
      favour += decision;
    });
    votes[a] += classes - second - xsimd::reduce_add(losses);
    confidence[a] += xsimd::reduce_add(favour);
  }
}

}  // namespace

const SmoKernels smo_table = {advance, compare, tally};

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
