#include "simd/draws.hpp"

namespace swarmfit::simd::SWARMFIT_LEVEL {
namespace {

void fill_bits(RandomState& state, std::uint64_t* out, Index count) {
  for_each_draw(state, count, [=](Index j, Draws& draws) {
    const Bits bits = draws.bits();
    __builtin_memcpy(out + j, &bits, sizeof bits);
  });
}

void fill_uniform(RandomState& state, double* out, Index count) {
  for_each_draw(state, count,
                [=](Index j, Draws& draws) { draws.uniform().store_unaligned(out + j); });
}

}  // namespace

const RandomKernels random_table = {fill_bits, fill_uniform};

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
