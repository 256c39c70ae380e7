#include "simd/rnn.hpp"

#include "base/call.hpp"
#include "simd/exponential.hpp"
#include "simd/product.hpp"
#include "simd/tile.hpp"

namespace swarmfit::simd::SWARMFIT_LEVEL {
namespace {

using V = Vec<float>;
constexpr Index kWidth = kLanes<float>;
constexpr Index kGroup = 2 * kWidth;

// Covers `rows` with tiles of nearly equal height, so that none is too short to fill the pipes.
template <int Most, class Body>
SWARMFIT_INLINE void for_each_even_tile(Index rows, const Body& body) {
  const Index tiles = ceil_div(rows, Most), low = rows / tiles, taller = rows % tiles;
  for (Index tile = 0, first = 0; tile < tiles; ++tile) {
    const Index height = low + (tile < taller);
    unroll<Most>([&](auto k) SWARMFIT_INLINE_LAMBDA {
      if (height == k + 1) body(first, std::integral_constant<int, k + 1>());
    });
    first += height;
  }
}

// `depth` rows, and the weights from each of them to output 0. Strides lead to the others.
struct Term {
  const float* rows;
  Index depth;
  const float* weights;
};

template <int Rows>
__attribute__((noinline)) void layer_tile(const Term (&terms)[2], Index first, Index output_step,
                                          Index depth_step, float floor, float* out) {
  Tile<float, Rows, 2> tile;
  for (const Term& term : terms) {
    if (output_step == 1) {
      tile.accumulate(term.weights + first, 1, depth_step, term.rows, kGroup, term.depth);
    } else {
      tile.accumulate(term.weights + first * output_step, output_step, 1, term.rows, kGroup,
                      term.depth);
    }
  }
  tile.each([&](Index r, Index c, V sum, auto) SWARMFIT_INLINE_LAMBDA {
    // Written so that NaN passes through, and an overflow cannot hide.
    xsimd::select(sum < floor, V(floor), sum).store_unaligned(out + (first + r) * kGroup + c);
  });
}

// out = the sum of both terms, and at least `floor`. One of the two steps is 1.
SWARMFIT_INLINE void layer(const Term (&terms)[2], Index outputs, Index output_step,
                           Index depth_step, float floor, float* out) {
  for_each_even_tile<kRegisters == 32 ? 10 : 6>(outputs, [&](Index first, auto rows) {
    layer_tile<rows>(terms, first, output_step, depth_step, floor, out);
  });
}

// gradient[k][j] += the sum over steps and lanes of left[k] * right[j].
template <int Rows, int Cols>
void outer_tile(const float* left, Index left_step, const float* right, Index right_step,
                Index steps, float* gradient, Index stride) {
  V sums[Rows][Cols];
  unroll<Rows * Cols>([&](auto k) SWARMFIT_INLINE_LAMBDA { sums[k / Cols][k % Cols] = 0.f; });
  for (Index t = 0; t < steps; ++t, left += left_step, right += right_step) {
    unroll<2>([&](auto half) SWARMFIT_INLINE_LAMBDA {
      V held[Rows];
      unroll<Rows>([&](auto r) SWARMFIT_INLINE_LAMBDA {
        held[r] = V::load_unaligned(left + r * kGroup + half * kWidth);
      });
      unroll<Cols>([&](auto c) SWARMFIT_INLINE_LAMBDA {
        const V factor = V::load_unaligned(right + c * kGroup + half * kWidth);
        unroll<Rows>([&](auto r) SWARMFIT_INLINE_LAMBDA {
          sums[r][c] = xsimd::fma(held[r], factor, sums[r][c]);
        });
      });
    });
  }
  unroll<Rows * Cols>([&](auto k) SWARMFIT_INLINE_LAMBDA {
    gradient[k / Cols * stride + k % Cols] += xsimd::reduce_add(sums[k / Cols][k % Cols]);
  });
}

void outer(const float* left, Index left_rows, Index left_step, const float* right,
           Index right_rows, Index right_step, Index steps, float* gradient) {
  for_each_row_tile<4>(right_rows, [&](Index j, auto cols) {
    for_each_even_tile<kRegisters == 32 ? 5 : 3>(left_rows, [&](Index k, auto rows) {
      outer_tile<rows, cols>(left + k * kGroup, left_step, right + j * kGroup, right_step, steps,
                             gradient + k * right_rows + j, right_rows);
    });
  });
}

SWARMFIT_INLINE V sigmoid(V x) {
  const V small = exp2_nonpositive<float>(xsimd::abs(x) * float(-kLog2E));
  return xsimd::select(x < 0.f, small, V(1.f)) / (1.f + small);
}

SWARMFIT_INLINE V tanh(V x) {
  const V small = exp2_nonpositive<float>(xsimd::abs(x) * float(-2 * kLog2E));
  return ((1.f - small) / (1.f + small)) | (x & V(-0.f));
}

// A step's state, for groups of `lanes` recordings.
struct Step {
  float *h, *units, *c;
  Index size;

  Step(const RnnPass& pass, Index slot, Index lanes)
      : h(pass.work + slot * pass.shape.state_rows() * lanes),
        units(h + pass.shape.hidden * lanes),
        c(units + pass.shape.units() * lanes),
        size(pass.shape.hidden * lanes) {}

  void clear(Cell cell) const {
    __builtin_memset(h, 0, size * sizeof(float));
    if (cell == Cell::lstm) __builtin_memset(c, 0, size * sizeof(float));
  }
};

// From the units' sums to the new state. An LSTM's gates replace their sums.
void activate(Cell cell, Step now, Step before) {
  const Index n = now.size;
  for_each_vector<float>(n, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
    float* units = now.units + j;
    const V sum = lanes.load(units);
    if (cell == Cell::relu) return lanes.store(now.h + j, xsimd::select(sum < 0.f, V(0.f), sum));
    if (cell == Cell::tanh) return lanes.store(now.h + j, tanh(sum));
    const V input = sigmoid(sum), forget = sigmoid(lanes.load(units + n));
    const V candidate = tanh(lanes.load(units + 2 * n)),
            output = sigmoid(lanes.load(units + 3 * n));
    const V c = xsimd::fma(forget, lanes.load(before.c + j), input * candidate);
    lanes.store(units, input);
    lanes.store(units + n, forget);
    lanes.store(units + 2 * n, candidate);
    lanes.store(units + 3 * n, output);
    lanes.store(now.c + j, c);
  });
  // A loop of its own, because one long chain of exponentials would stall.
  for_each_vector<float>(
      cell == Cell::lstm ? n : 0, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
        lanes.store(now.h + j, lanes.load(now.units + 3 * n + j) * tanh(lanes.load(now.c + j)));
      });
}

// From the derivatives by h and c to those by the units' sums, and by the c before.
void differentiate(Cell cell, Step now, Step before, Step derivative) {
  const Index n = now.size;
  const Whole<float> lanes;
  for (Index j = 0; j < n; j += kWidth) {
    float* units = now.units + j;
    const V by_h = lanes.load(derivative.h + j), h = lanes.load(now.h + j);
    if (cell != Cell::lstm) {
      lanes.store(units,
                  cell == Cell::relu ? xsimd::select(h > 0.f, by_h, V(0.f)) : by_h * (1.f - h * h));
      continue;
    }
    const V input = lanes.load(units), forget = lanes.load(units + n);
    const V candidate = lanes.load(units + 2 * n), output = lanes.load(units + 3 * n);
    const V by_c = lanes.load(derivative.c + j) + by_h * (output - h * tanh(lanes.load(now.c + j)));
    lanes.store(units, by_c * candidate * input * (1.f - input));
    lanes.store(units + n, by_c * lanes.load(before.c + j) * forget * (1.f - forget));
    lanes.store(units + 2 * n, by_c * input * (1.f - candidate * candidate));
    lanes.store(units + 3 * n, by_h * h * (1.f - output));
    lanes.store(derivative.c + j, by_c * forget);
  }
}

// Looks for Ctrl-C after every few milliseconds of steps.
struct Watch {
  Index step_cost, spent = 0;

  void step() {
    if ((spent += step_cost) < (1 << 22)) return;
    spent = 0;
    checkpoint();
  }
};

void forward(const RnnPass& pass, bool keep_steps) {
  const RnnShape shape = pass.shape;
  Watch watch{shape.size()};
  const Index input_size = shape.inputs() * kGroup;
  const bool relu = shape.cell == Cell::relu;
  Step before(pass, 0, kGroup);
  before.clear(shape.cell);
  for (Index t = 1; t <= pass.steps; ++t) {
    watch.step();
    const Step now(pass, keep_steps ? t : t & 1, kGroup);
    layer({{pass.x + (t - 1) * input_size, shape.inputs(), pass.weights},
           {before.h, shape.hidden, pass.weights + shape.recurrent_offset()}},
          shape.units(), 1, shape.units(), relu ? 0 : -__builtin_inff(), relu ? now.h : now.units);
    if (!relu) activate(shape.cell, now, before);
    before = now;
  }
  const float* output = pass.weights + shape.output_offset();
  const float* begun = pass.x + pass.steps * input_size - kGroup;
  layer({{before.h, shape.hidden, output}, {begun, 1, output + shape.hidden * shape.classes}},
        shape.classes, 1, shape.classes, -__builtin_inff(), pass.logits);
}

void forward_one(const RnnPass& pass) {
  const RnnShape shape = pass.shape;
  const auto multiply = [](float* out, Index outputs, Term term, bool accumulate) {
    product_table.multiply_float({{out, 1, outputs},
                                  {term.rows, 1, term.depth},
                                  {term.weights, term.depth, outputs},
                                  false,
                                  1,
                                  accumulate});
  };
  Watch watch{shape.size()};
  Step before(pass, 0, 1);
  before.clear(shape.cell);
  for (Index t = 1; t <= pass.steps; ++t) {
    watch.step();
    const Step now(pass, t & 1, 1);
    multiply(now.units, shape.units(),
             {pass.x + (t - 1) * shape.inputs(), shape.inputs(), pass.weights}, false);
    multiply(now.units, shape.units(),
             {before.h, shape.hidden, pass.weights + shape.recurrent_offset()}, true);
    activate(shape.cell, now, before);
    before = now;
  }
  const float* output = pass.weights + shape.output_offset();
  __builtin_memcpy(pass.logits, output + shape.hidden * shape.classes,
                   shape.classes * sizeof(float));
  multiply(pass.logits, shape.classes, {before.h, shape.hidden, output}, true);
}

double cross_entropy(float* logits, Index classes, const Index* labels, Index count, float scale) {
  const Whole<float> lanes;
  float own[kGroup], tops[kGroup], totals[kGroup];
  for (Index i = 0; i < count; ++i) own[i] = logits[labels[i] * kGroup + i];
  for (Index half = 0; half < kGroup; half += kWidth) {
    float* column = logits + half;
    V top = lanes.load(column), total = 0.f;
    for (Index c = 1; c < classes; ++c) top = xsimd::max(top, lanes.load(column + c * kGroup));
    for (Index c = 0; c < classes; ++c) {
      const V logit = lanes.load(column + c * kGroup);
      const V weight = exp2_nonpositive<float>((logit - top) * float(kLog2E));
      lanes.store(column + c * kGroup, weight);
      // The exponential turns NaN into 0; this keeps it.
      total += xsimd::fma(logit, V(0.f), weight);
    }
    const V share = Part<float>{count - half}.keep(scale / total);
    for (Index c = 0; c < classes; ++c)
      lanes.store(column + c * kGroup, lanes.load(column + c * kGroup) * share);
    lanes.store(tops + half, top);
    lanes.store(totals + half, total);
  }
  double margins = 0, product = 1;
  for (Index i = 0; i < count; ++i) {
    margins += double(tops[i]) - own[i];
    product *= totals[i];
    logits[labels[i] * kGroup + i] -= scale;
  }
  return margins + __builtin_log(product);
}

void backward(const RnnPass& pass, float* gradient) {
  const RnnShape shape = pass.shape;
  const Index input_size = shape.inputs() * kGroup, state_size = shape.state_rows() * kGroup;
  const Step derivative(pass, pass.steps + 1, kGroup);
  const auto send_back = [&](Term term) {
    layer({term, {term.rows, 0, term.weights}}, shape.hidden, term.depth, 1, -__builtin_inff(),
          derivative.h);
  };

  float* output = gradient + shape.output_offset();
  const float* begun = pass.x + pass.steps * input_size - kGroup;
  outer(Step(pass, pass.steps, kGroup).h, shape.hidden, 0, pass.logits, shape.classes, 0, 1,
        output);
  outer(begun, 1, 0, pass.logits, shape.classes, 0, 1, output + shape.hidden * shape.classes);
  derivative.clear(shape.cell);
  send_back({pass.logits, shape.classes, pass.weights + shape.output_offset()});

  // The weights' gradient is summed over as many steps at once as stay in cache.
  const Index span = 16 + (256 << 10) / (sizeof(float) * (input_size + state_size));
  for (Index end = pass.steps; end > 0; end -= span) {
    if (end < pass.steps) checkpoint();
    const Index first = end > span ? end - span : 0;
    for (Index t = end; t > first; --t) {
      const Step now(pass, t, kGroup);
      differentiate(shape.cell, now, Step(pass, t - 1, kGroup), derivative);
      send_back({now.units, shape.units(), pass.weights + shape.recurrent_offset()});
    }
    const float* by_units = Step(pass, first + 1, kGroup).units;
    outer(pass.x + first * input_size, shape.inputs(), input_size, by_units, shape.units(),
          state_size, end - first, gradient);
    outer(Step(pass, first, kGroup).h, shape.hidden, state_size, by_units, shape.units(),
          state_size, end - first, gradient + shape.recurrent_offset());
  }
}

}  // namespace

const RnnKernels rnn_table = {kGroup, forward, forward_one, cross_entropy, backward};

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
