#include "simd/projection.hpp"

#include "simd/tile.hpp"

namespace swarmfit::simd::SWARMFIT_LEVEL {
namespace {

using V = Vec<double>;
constexpr int kRows = kRegisters / 4;

// Directions that share one pass over a band of rows.
constexpr int kDirections = kRegisters == 32 ? 3 : 2;

template <class Lanes>
SWARMFIT_INLINE V widened(Lanes lanes, const double* from) {
  return lanes.load(from);
}

template <class Lanes>
SWARMFIT_INLINE V widened(Lanes lanes, const float* from) {
  using Floats = float __attribute__((vector_size(sizeof(V) / 2)));
  Floats narrow;
  if constexpr (std::is_same_v<Lanes, Whole<double>>) {
    __builtin_memcpy(&narrow, from, sizeof narrow);
  } else {
    const Vec<float> all = Part<float>{lanes.count}.load(from);
    __builtin_memcpy(&narrow, &all, sizeof narrow);
  }
#ifdef __AVX512F__
  // GCC 12 would convert the halves apart.
  return _mm512_maskz_cvtps_pd(0xff, narrow);
#else
  using Doubles = double __attribute__((vector_size(sizeof(V))));
  return V::register_type(__builtin_convertvector(narrow, Doubles));
#endif
}

// The largest size among the values seen, if `Wanted`. Two chains hide the latency.
template <bool Wanted>
struct Extent {
  V chains[2] = {0.0, 0.0};

  SWARMFIT_INLINE void see(int k, V values) {
    if constexpr (Wanted) chains[k % 2] = xsimd::max(chains[k % 2], xsimd::abs(values));
  }
  SWARMFIT_INLINE V value() const { return xsimd::max(chains[0], chains[1]); }
};

// A few rows. `Center` is a pointer, or nullptr_t.
template <int Rows, class Center, class T = double>
struct Band {
  static constexpr int kHeight = Rows;
  const T* row[Rows];
  Center center;

  SWARMFIT_INLINE Band(const auto& row_at, Center center) : center(center) {
    unroll<Rows>([&](auto r) SWARMFIT_INLINE_LAMBDA { row[r] = row_at(r); });
  }

  // Calls body(r, values) for each row's vector at column j.
  SWARMFIT_INLINE void at(Index j, auto lanes, const auto& body) const {
    V middle = 0.0;
    if constexpr (std::is_pointer_v<Center>) middle = lanes.load(center + j);
    unroll<Rows>([&](auto r) SWARMFIT_INLINE_LAMBDA {
      const V values = widened(lanes, row[r] + j);
      body(r, std::is_pointer_v<Center> ? values - middle : values);
    });
  }

  template <int Count, bool Measures = false>
  SWARMFIT_INLINE V project(ConstView directions, MatrixView scores) const {
    V sums[Count][Rows];
    Extent<Measures> extent;
    unroll<Count * Rows>([&](auto k) SWARMFIT_INLINE_LAMBDA { sums[k / Rows][k % Rows] = 0.0; });
    for_each_vector<double>(directions.cols, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
      V factors[Count];
      unroll<Count>([&](auto a)
                        SWARMFIT_INLINE_LAMBDA { factors[a] = lanes.load(directions[a] + j); });
      at(j, lanes, [&](auto r, V values) SWARMFIT_INLINE_LAMBDA {
        extent.see(r, values);
        unroll<Count>([&](auto a) SWARMFIT_INLINE_LAMBDA {
          sums[a][r] = xsimd::fma(factors[a], values, sums[a][r]);
        });
      });
    });
    unroll<Count>([&](auto a) SWARMFIT_INLINE_LAMBDA { sum_lanes<Rows>(sums[a], scores[a]); });
    return extent.value();
  }

  // The first pass is the one that waits for memory, so it takes the fewest directions.
  template <bool Measures = false>
  V project_all(ConstView directions, MatrixView scores) const {
    const Band band = *this;
    const Index odd = (directions.rows - 1) % kDirections + 1;
    V extent = 0.0;
    unroll<kDirections>([&](auto k) SWARMFIT_INLINE_LAMBDA {
      if (odd == k + 1) extent = band.template project<k + 1, Measures>(directions, scores);
    });
    for (Index a = odd; a < directions.rows; a += kDirections) {
      band.template project<kDirections>(directions.row_range(a, 0), scores.row_range(a, 0));
    }
    return extent;
  }

  // out += the sum of weights[r * step] * row r
  SWARMFIT_INLINE void add_combination(const double* weights, Index step, Index size,
                                       double* out) const {
    V weight[Rows];
    unroll<Rows>([&](auto r) SWARMFIT_INLINE_LAMBDA { weight[r] = weights[r * step]; });
    for_each_vector<double>(size, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
      V sum = lanes.load(out + j);
      at(j, lanes, [&](auto r, V values) SWARMFIT_INLINE_LAMBDA {
        sum = xsimd::fma(weight[r], values, sum);
      });
      lanes.store(out + j, sum);
    });
  }
};

// Calls body(first, band) over the rows.
SWARMFIT_INLINE void for_each_band(const ListedRows& given, const auto& body) {
  const ListedRows rows = given;
  const auto about = [&](auto center) SWARMFIT_INLINE_LAMBDA {
    for_each_row_tile<kRows>(rows.count, [&](Index first, auto height) SWARMFIT_INLINE_LAMBDA {
      const auto row_at = [&](Index r) { return rows.x[rows.list[first + r]]; };
      body(first, Band<height, decltype(center)>(row_at, center));
    });
  };
  rows.center ? about(rows.center) : about(nullptr);
}

void project_and_back(const ListedRows& rows, const double* direction, double* scores,
                      double* back) {
  const Index width = rows.x.cols;
  for_each_band(rows, [&](Index first, const auto band) SWARMFIT_INLINE_LAMBDA {
    band.template project<1>({direction, 1, width}, {scores + first, 1, 0});
    band.add_combination(scores + first, 1, width, back);
  });
}

void project(const ListedRows& rows, ConstView directions, MatrixView scores) {
  for_each_band(rows, [&](Index first, const auto band) {
    band.project_all(directions, scores.col_range(first, 0));
  });
}

template <class T, int Count, int Vectors, class Last>
V project_column_tile(View<const T> x, const double* center, ConstView directions,
                      MatrixView scores, bool continues, Index ahead, Last last) {
  Tile<double, Count, Vectors, Last> tile(last);
  Extent<sizeof(T) == 8> extent;
  if (continues) {
    tile.each([&](Index a, Index i, V& sum, auto lanes)
                  SWARMFIT_INLINE_LAMBDA { sum = lanes.load(scores[a] + i); });
  }
  for (Index j = 0; j < x.rows; ++j) {
    V values[Vectors];
    unroll<Vectors>([&](auto v) SWARMFIT_INLINE_LAMBDA {
      values[v] = widened(tile.template lanes<v>(), x[j] + v * kLanes<double>) - center[j];
      extent.see(v, values[v]);
      if (ahead) __builtin_prefetch(x[j] + ahead + v * kLanes<double>, 0, 2);
    });
    tile.each([&](Index a, Index i, V& sum, auto) SWARMFIT_INLINE_LAMBDA {
      sum = xsimd::fma(V(directions[a][j]), values[i / kLanes<double>], sum);
    });
  }
  tile.each([&](Index a, Index i, V sum, auto lanes)
                SWARMFIT_INLINE_LAMBDA { lanes.store(scores[a] + i, sum); });
  return extent.value();
}

template <class T>
double project_stored(const StoredProjection<T>& job) {
  const View<const T> x = job.x;
  V extent = 0.0;
  if (!job.by_columns) {
    for_each_row_tile<kRows>(x.rows, [&](Index first, auto height) {
      const Band<height, const double*, T> band([&](Index r) { return x[first + r]; }, job.center);
      extent = xsimd::max(extent, band.template project_all<sizeof(T) == 8>(
                                      job.directions, job.scores.col_range(first, 0)));
    });
    return xsimd::reduce_max(extent);
  }
  // The hardware does not foresee the jump from one block of columns to the next.
  const Index block = x.cols <= 64 ? 64 : 16;
  for (Index left = 0; left < x.rows; left += block) {
    const Index ahead = x.cols > 64 && left + 2 * block <= x.rows ? block * x.stride : 0;
    for_each_column_tile<double, 3>(x.cols, [&](Index first, auto vectors, auto last) {
      for_each_row_tile<kRegisters == 32 ? 8 : 3>(job.scores.rows, [&](Index a, auto count) {
        const V seen = project_column_tile<T, count, vectors>(
            job.x.block(left, first, lesser(block, job.x.rows - left), 0), job.center + left,
            job.directions.block(a, left, 0, 0), job.scores.block(a, first, 0, 0), left > 0, ahead,
            last);
        extent = xsimd::max(extent, seen);
      });
    });
  }
  return xsimd::reduce_max(extent);
}

void unexplained(const ListedRows& rows, ConstView scores, ConstView loadings, double* out) {
  for_each_band(rows, [&](Index first, const auto band) SWARMFIT_INLINE_LAMBDA {
    constexpr int kHeight = decltype(band)::kHeight;
    V squares[kHeight];
    unroll<kHeight>([&](auto r) SWARMFIT_INLINE_LAMBDA { squares[r] = 0.0; });
    for_each_vector<double>(loadings.cols, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
      V rest[kHeight];
      band.at(j, lanes, [&](auto r, V values) SWARMFIT_INLINE_LAMBDA { rest[r] = values; });
      for (Index a = 0; a < loadings.rows; ++a) {
        const V loading = lanes.load(loadings[a] + j);
        unroll<kHeight>([&](auto r) SWARMFIT_INLINE_LAMBDA {
          rest[r] = xsimd::fnma(V(scores[a][first + r]), loading, rest[r]);
        });
      }
      unroll<kHeight>([&](auto r) SWARMFIT_INLINE_LAMBDA {
        squares[r] = xsimd::fma(rest[r], rest[r], squares[r]);
      });
    });
    sum_lanes<kHeight>(squares, out + first);
  });
}

void weighted_sums(const ListedRows& rows, ConstView weights, MatrixView out) {
  for_each_band(rows, [&](Index first, const auto band) SWARMFIT_INLINE_LAMBDA {
    for (Index c = 0; c < weights.cols; ++c) {
      band.add_combination(weights[first] + c, weights.stride, out.cols, out[c]);
    }
  });
}

void sum_by_label(ConstView x, const double* center, const Index* labels, MatrixView sums) {
  for (Index i = 0; i < x.rows; ++i) {
    double* sum = sums[labels[i]];
    for_each_vector<double>(x.cols, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
      const V offset = lanes.load(x[i] + j) - lanes.load(center + j);
      (V::load_aligned(sum + j) + offset).store_aligned(sum + j);
    });
  }
}

void center_by_label(ConstView x, ConstView centers, const Index* labels, MatrixView out) {
  for (Index i = 0; i < x.rows; ++i) {
    const double* center = centers[labels[i]];
    for_each_vector<double>(x.cols, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
      lanes.store(out[i] + j, lanes.load(x[i] + j) - lanes.load(center + j));
    });
  }
}

void rotate(double* a, double* b, Index size, double cosine, double sine) {
  for (Index j = 0; j < size; j += kLanes<double>) {
    const V first = V::load_aligned(a + j), second = V::load_aligned(b + j);
    (cosine * first - sine * second).store_aligned(a + j);
    (sine * first + cosine * second).store_aligned(b + j);
  }
}

}  // namespace

const ProjectionKernels projection_table = {project_stored<double>,
                                            project_stored<float>,
                                            unexplained,
                                            project_and_back,
                                            project,
                                            weighted_sums,
                                            sum_by_label,
                                            center_by_label,
                                            rotate};

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
