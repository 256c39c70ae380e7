#include "simd/rocket.hpp"

#include "simd/vector.hpp"

namespace swarmfit::simd::SWARMFIT_LEVEL {
namespace {

using V = Vec<float>;
constexpr Index kWidth = kLanes<float>, kReach = kRocketTaps / 2;

// Calls use(step, output). T is a float, or a vector with a lane a recording.
template <class T, class Use>
SWARMFIT_INLINE void each_output(View<const T> x, const Convolution& kernel, T* space,
                                 const Use& use) {
  const Index gap = lesser(kernel.dilation, x.rows), margin = kReach * gap;
  T* sums = space + margin;
  for (Index t = 0; t < margin; ++t) space[t] = sums[x.rows + t] = T(0.0f);
  for (Index t = 0; t < x.rows; ++t) {
    T sum = x[t][kernel.sensors[0]];
    for (int s = 1; s < kernel.sensor_count; ++s) sum += x[t][kernel.sensors[s]];
    sums[t] = sum;
  }
  const Index a = kernel.heavy[0] * gap, b = kernel.heavy[1] * gap, c = kernel.heavy[2] * gap;
  for (Index t = 0; t < x.rows; ++t) {
    const T* at = sums + t;
    const auto three = [&](Index middle) SWARMFIT_INLINE_LAMBDA {
      return at[middle - gap] + at[middle] + at[middle + gap];
    };
    const T heavy = at[a] + at[b] + at[c];
    use(t, (heavy + heavy + heavy) - (three(-3 * gap) + three(0) + three(3 * gap)));
  }
}

void convolve(View<const float> recording, const Convolution& kernel, float* space, float* out) {
  each_output(recording, kernel, space,
              [&](Index t, float output) SWARMFIT_INLINE_LAMBDA { out[t] = output; });
}

void shares(View<const float> tile, const float* lengths, const Convolution* kernels, Index count,
            float* space, double* const* out) {
  const View<const V> x(reinterpret_cast<const V*>(tile.data), tile.rows, tile.cols / kWidth);
  const V length = V::load_unaligned(lengths);
  for (Index k = 0; k < count; ++k) {
    const Convolution& kernel = kernels[k];
    const V margin = float(kernel.trimmed * kReach * kernel.dilation);
    const V first = xsimd::select(length > margin + margin, margin, V(0.0f)), end = length - first;
    V above[kRocketBiases], step = 0.0f;
    unroll<kRocketBiases>([&](auto b) SWARMFIT_INLINE_LAMBDA { above[b] = 0.0f; });
    each_output(
        x, kernel, reinterpret_cast<V*>(space), [&](Index, V output) SWARMFIT_INLINE_LAMBDA {
          output = xsimd::select((step >= first) & (step < end), output, V(-__builtin_inff()));
          step += 1.0f;
          unroll<kRocketBiases>([&](auto b) SWARMFIT_INLINE_LAMBDA {
#ifdef __AVX512F__
            above[b] = _mm512_mask_add_ps(above[b], output > kernel.biases[b], above[b], V(1.0f));
#else
        above[b] += xsimd::select(output > kernel.biases[b], V(1.0f), V(0.0f));
#endif
          });
        });
    float found[kRocketBiases][kWidth];
    for (int b = 0; b < kRocketBiases; ++b) (above[b] / (end - first)).store_unaligned(found[b]);
    for (Index lane = 0; lane < kWidth && out[lane]; ++lane) {
      for (int b = 0; b < kRocketBiases; ++b) out[lane][k * kRocketBiases + b] = found[b][lane];
    }
  }
}

}  // namespace

const RocketKernels rocket_table = {kWidth, convolve, shares};

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
