// The register tile under every matrix product, for kernels that fuse their own ending onto it.
#pragma once

#include "simd/vector.hpp"

namespace swarmfit::simd::SWARMFIT_LEVEL {

inline constexpr int kTileVectors = kRegisters == 32 ? 4 : 3;

// The most rows that leave registers for the operands.
template <int Vectors>
inline constexpr int kTileRows = lesser(8, (kRegisters - Vectors - 1) / Vectors);

// Rows x Vectors sums in registers. `Last` is Whole or Part, and governs the last vector of a row.
template <class T, int Rows, int Vectors, class Last = Whole<T>>
struct Tile {
  Vec<T> sums[Rows][Vectors];
  Last last;

  SWARMFIT_INLINE explicit Tile(Last last = {}) : last(last) {
    each([](auto, auto, Vec<T>& sum, auto) SWARMFIT_INLINE_LAMBDA { sum = T(0); });
  }

  template <int V>
  SWARMFIT_INLINE auto lanes() const {
    if constexpr (V == Vectors - 1) {
      return last;
    } else {
      return Whole<T>();
    }
  }

  // Calls body(row, column, sum, lanes) for every vector.
  template <class Body>
  SWARMFIT_INLINE void each(const Body& body) {
    unroll<Rows>([&](auto r) SWARMFIT_INLINE_LAMBDA {
      unroll<Vectors>([&](auto v) SWARMFIT_INLINE_LAMBDA {
        body(r, v * kLanes<T>, sums[r][v], this->template lanes<v>());
      });
    });
  }

  // sums[r] += left[r * row_step + k * depth_step] * right[k * right_stride], for k below depth.
  SWARMFIT_INLINE void accumulate(const T* left, Index row_step, Index depth_step, const T* right,
                                  Index right_stride, Index depth) {
    for (Index k = 0; k < depth; ++k, left += depth_step, right += right_stride) {
      Vec<T> row[Vectors];
      unroll<Vectors>([&](auto v) SWARMFIT_INLINE_LAMBDA {
        row[v] = this->template lanes<v>().load(right + v * kLanes<T>);
      });
      unroll<Rows>([&](auto r) SWARMFIT_INLINE_LAMBDA {
        const Vec<T> factor(left[r * row_step]);
        unroll<Vectors>([&](auto v) SWARMFIT_INLINE_LAMBDA {
          sums[r][v] = xsimd::fma(factor, row[v], sums[r][v]);
        });
      });
    }
  }
};

// out[k] = the sum of the lanes of sums[k]. Whole groups of vectors share their shuffles.
template <int Count>
SWARMFIT_INLINE void sum_lanes(const Vec<double>* sums, double* out) {
  constexpr int kWidth = kLanes<double>, kGrouped = Count / kWidth * kWidth;
  unroll<Count / kWidth>([&](auto g) SWARMFIT_INLINE_LAMBDA {
    xsimd::haddp(sums + g * kWidth).store_unaligned(out + g * kWidth);
  });
  unroll<Count - kGrouped>([&](auto k) SWARMFIT_INLINE_LAMBDA {
    out[kGrouped + k] = xsimd::reduce_add(sums[kGrouped + k]);
  });
}

// Covers `rows` with calls of body(first, height), where height is a compile-time Most, 4, 2 or 1.
template <int Most, class Body>
SWARMFIT_INLINE void for_each_row_tile(Index rows, const Body& body, Index first = 0) {
  for (; first + Most <= rows; first += Most) body(first, std::integral_constant<int, Most>());
  if constexpr (Most > 1) for_each_row_tile<(Most > 4 ? 4 : Most > 2 ? 2 : 1)>(rows, body, first);
}

// Covers `cols` with calls of body(first, vectors, last), where vectors is compile-time.
template <class T, int Most = kTileVectors, class Body>
SWARMFIT_INLINE void for_each_column_tile(Index cols, const Body& body) {
  constexpr Index kWidth = Most * kLanes<T>;
  Index first = 0;
  for (; first + kWidth <= cols; first += kWidth) {
    body(first, std::integral_constant<int, Most>(), Whole<T>());
  }
  const Index vectors = ceil_div(cols - first, kLanes<T>);
  unroll<Most>([&](auto v) SWARMFIT_INLINE_LAMBDA {
    if (vectors != v + 1) return;
    body(first, std::integral_constant<int, v + 1>(), Part<T>{cols - first - v * kLanes<T>});
  });
}

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
