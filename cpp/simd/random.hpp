#pragma once

#include <cstdint>

#include "base/view.hpp"
#include "simd/dispatch.hpp"

namespace swarmfit::simd {

// Numbers are drawn this many at a time at every SIMD level, so all levels draw the same ones.
inline constexpr Index kRandomBlock = 8;

// Eight xoshiro256++ generators (Blackman and Vigna), side by side.
struct RandomState {
  alignas(64) std::uint64_t words[4][kRandomBlock];
};

// `count` is a multiple of kRandomBlock.
struct RandomKernels {
  void (*fill_bits)(RandomState&, std::uint64_t* out, Index count);
  void (*fill_uniform)(RandomState&, double* out, Index count);
};

SWARMFIT_KERNEL_TABLE(RandomKernels, random)

}  // namespace swarmfit::simd
