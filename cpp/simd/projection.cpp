#include "simd/projection.hpp"

#include "simd/tile.hpp"

namespace swarmfit::simd::SWARMFIT_LEVEL {
namespace {

using V = Vec<double>;
constexpr int kRows = kRegisters / 4;

// A few of the listed rows. `Center` is a pointer, or nullptr_t.
template <int Rows, class Center>
struct Band {
  const double* row[Rows];
  Center center;

  SWARMFIT_INLINE Band(const ListedRows& rows, Index first, Center center) : center(center) {
    unroll<Rows>([&](auto r) SWARMFIT_INLINE_LAMBDA { row[r] = rows.x[rows.list[first + r]]; });
  }

  // Calls body(r, values) for each row's vector at column j.
  SWARMFIT_INLINE void at(Index j, auto lanes, const auto& body) const {
    if constexpr (std::is_pointer_v<Center>) {
      const V middle = lanes.load(center + j);
      unroll<Rows>([&](auto r)
                       SWARMFIT_INLINE_LAMBDA { body(r, lanes.load(row[r] + j) - middle); });
    } else {
      unroll<Rows>([&](auto r) SWARMFIT_INLINE_LAMBDA { body(r, lanes.load(row[r] + j)); });
    }
  }

  template <int Count>
  SWARMFIT_INLINE void project(ConstView directions, MatrixView scores) const {
    V sums[Count][Rows];
    unroll<Count * Rows>([&](auto k) SWARMFIT_INLINE_LAMBDA { sums[k / Rows][k % Rows] = 0.0; });
    for_each_vector<double>(directions.cols, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
      V factors[Count];
      unroll<Count>([&](auto a)
                        SWARMFIT_INLINE_LAMBDA { factors[a] = lanes.load(directions[a] + j); });
      at(j, lanes, [&](auto r, V values) SWARMFIT_INLINE_LAMBDA {
        unroll<Count>([&](auto a) SWARMFIT_INLINE_LAMBDA {
          sums[a][r] = xsimd::fma(factors[a], values, sums[a][r]);
        });
      });
    });
    unroll<Count>([&](auto a) SWARMFIT_INLINE_LAMBDA { sum_lanes<Rows>(sums[a], scores[a]); });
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
      body(first, Band<height, decltype(center)>(rows, first, center));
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
    for_each_row_tile<kRegisters == 32 ? 3 : 2>(directions.rows, [&](Index a, auto count) {
      band.template project<count>(directions.row_range(a, count), scores.block(a, first, 0, 0));
    });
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

const ProjectionKernels projection_table = {project_and_back, project,         weighted_sums,
                                            sum_by_label,     center_by_label, rotate};

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
