// Random numbers made in registers, for kernels that use them on the spot.
#pragma once

#include "simd/random.hpp"
#include "simd/vector.hpp"

namespace swarmfit::simd::SWARMFIT_LEVEL {

using Bits = std::uint64_t __attribute__((vector_size(sizeof(Vec<double>))));

// One vector of the generators in a RandomState.
class Draws {
 public:
  SWARMFIT_INLINE void load(const RandomState& state, Index lane) {
    unroll<4>([&](auto i) { __builtin_memcpy(&s_[i], state.words[i] + lane, sizeof(Bits)); });
  }
  SWARMFIT_INLINE void store(RandomState& state, Index lane) const {
    unroll<4>([&](auto i) { __builtin_memcpy(state.words[i] + lane, &s_[i], sizeof(Bits)); });
  }

  SWARMFIT_INLINE Bits bits() {
    const Bits result = rotate(s_[0] + s_[3], 23) + s_[0];
    const Bits carried = s_[1] << 17;
    s_[2] ^= s_[0];
    s_[3] ^= s_[1];
    s_[1] ^= s_[2];
    s_[0] ^= s_[3];
    s_[2] ^= carried;
    s_[3] = rotate(s_[3], 45);
    return result;
  }

  // In [0, 1), with 52 random bits.
  SWARMFIT_INLINE Vec<double> uniform() { return fraction(bits() >> 12); }

  // Two numbers in [0, 1) for the price of one, with 32 random bits each.
  struct Pair {
    Vec<double> first, second;
  };
  SWARMFIT_INLINE Pair uniform_pair() { return pair_from(0); }

  // The same numbers, each times a scale.
  SWARMFIT_INLINE Pair uniform_pair(double first_scale, double second_scale) {
    const auto [first, second] = pair_from(1);
    return {first * first_scale - first_scale, second * second_scale - second_scale};
  }

  // A pair whose first is what uniform() would give. Its last 20 bits lead the second.
  SWARMFIT_INLINE Pair uniform_and_spare() {
    const Bits word = bits();
    return {fraction(word >> 12), fraction((word << 20) & kTopOfMantissa)};
  }

  // Number K of the six in a word: the middle of one of 1,024 equal parts of [low, low + 1).
  template <int K>
  SWARMFIT_INLINE static Vec<double> coarse(Bits word, double low) {
    constexpr std::uint64_t kTop = 0x3FFull << 42;
    if constexpr (K < 4) word <<= 40 - 10 * K;
    if constexpr (K > 4) word >>= 10;
    return fraction(word & kTop, low + 0x1p-11);
  }

 private:
  static constexpr std::uint64_t kTopOfMantissa = 0xFFFFFFFFull << 20;

  SWARMFIT_INLINE Pair pair_from(double low) {
    const Bits word = bits();
    return {fraction((word >> 12) & kTopOfMantissa, low),
            fraction((word << 20) & kTopOfMantissa, low)};
  }
  SWARMFIT_INLINE static Bits rotate(Bits x, int by) { return (x << by) | (x >> (64 - by)); }
  SWARMFIT_INLINE static Vec<double> fraction(Bits mantissa, double low = 0) {
    constexpr std::uint64_t kOne = 0x3FFull << 52;
    return Vec<double>(reinterpret_cast<Vec<double>::register_type>(mantissa | kOne)) - (1 - low);
  }

  Bits s_[4];
};

// Calls body(offset, draws) for every vector of `count` elements, a multiple of kRandomBlock.
// Element j always draws from generator j % kRandomBlock.
template <class Body>
SWARMFIT_INLINE void for_each_draw(RandomState& state, Index count, const Body& body) {
  for (Index lane = 0; lane < kRandomBlock; lane += kLanes<double>) {
    Draws draws;
    draws.load(state, lane);
    for (Index offset = lane; offset < count; offset += kRandomBlock) body(offset, draws);
    draws.store(state, lane);
  }
}

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
