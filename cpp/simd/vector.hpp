// Vector helpers for the sources in this folder, and for them alone.
#pragma once

#include <type_traits>
#include <utility>
#include <xsimd/xsimd.hpp>

#include "base/view.hpp"

#define SWARMFIT_INLINE inline __attribute__((always_inline))
#define SWARMFIT_INLINE_LAMBDA __attribute__((always_inline))

namespace swarmfit::simd::SWARMFIT_LEVEL {

template <class T>
using Vec = xsimd::batch<T>;

template <class T>
inline constexpr Index kLanes = Vec<T>::size;

#if defined(__AVX512F__) || defined(__aarch64__)
inline constexpr int kRegisters = 32;
#else
inline constexpr int kRegisters = 16;
#endif

SWARMFIT_INLINE constexpr Index lesser(Index a, Index b) { return a < b ? a : b; }

// Calls body(0) ... body(N - 1) with compile-time indices, so arrays of vectors stay in registers.
template <int N, class Body>
SWARMFIT_INLINE void unroll(const Body& body) {
  [&]<int... I>(std::integer_sequence<int, I...>) SWARMFIT_INLINE_LAMBDA {
    (body(std::integral_constant<int, I>()), ...);
  }(std::make_integer_sequence<int, N>());
}

// Reads and writes every lane.
template <class T>
struct Whole {
  SWARMFIT_INLINE Vec<T> load(const T* from) const { return Vec<T>::load_unaligned(from); }
  SWARMFIT_INLINE void store(T* to, Vec<T> value) const { value.store_unaligned(to); }
  SWARMFIT_INLINE Vec<T> keep(Vec<T> value, Vec<T> = T(0)) const { return value; }
};

// Reads and writes the first `count` lanes, and touches no memory beyond. The others load as 0.
template <class T>
struct Part {
  Index count;

  SWARMFIT_INLINE xsimd::batch_bool<T> mask() const {
    alignas(64) static constexpr T kOrder[16] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                 8, 9, 10, 11, 12, 13, 14, 15};
    return Vec<T>::load_aligned(kOrder) < T(count);
  }

  SWARMFIT_INLINE Vec<T> load(const T* from) const {
#if defined(__AVX512F__)
    if constexpr (sizeof(T) == 8) {
      return _mm512_maskz_loadu_pd((1u << count) - 1, from);
    } else {
      return _mm512_maskz_loadu_ps((1u << count) - 1, from);
    }
#elif defined(__AVX2__)
    if constexpr (sizeof(T) == 8) {
      return _mm256_maskload_pd(from, _mm256_castpd_si256(mask()));
    } else {
      return _mm256_maskload_ps(from, _mm256_castps_si256(mask()));
    }
#else
    T lanes[kLanes<T>];
    unroll<kLanes<T> >([&](auto i) { lanes[i] = i < count ? from[i] : T(0); });
    return Vec<T>::load_unaligned(lanes);
#endif
  }

  SWARMFIT_INLINE void store(T* to, Vec<T> value) const {
#if defined(__AVX512F__)
    if constexpr (sizeof(T) == 8) {
      _mm512_mask_storeu_pd(to, (1u << count) - 1, value);
    } else {
      _mm512_mask_storeu_ps(to, (1u << count) - 1, value);
    }
#else
    T lanes[kLanes<T>];
    value.store_unaligned(lanes);
    unroll<kLanes<T> >([&](auto i) {
      if (i < count) to[i] = lanes[i];
    });
#endif
  }

  // `value` in the live lanes and `others` in the rest: for sums and extremes.
  SWARMFIT_INLINE Vec<T> keep(Vec<T> value, Vec<T> others = T(0)) const {
    return xsimd::select(mask(), value, others);
  }
};

// Calls body(offset, lanes) along `size` elements; `lanes` is Whole, or Part for the tail.
template <class T, class Body>
SWARMFIT_INLINE void for_each_vector(Index size, const Body& body) {
  Index offset = 0;
  for (; offset + kLanes<T> <= size; offset += kLanes<T>) body(offset, Whole<T>());
  if (offset < size) body(offset, Part<T>{size - offset});
}

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
