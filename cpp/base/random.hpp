#pragma once

#include <cstdint>
#include <iterator>
#include <span>
#include <utility>

#include "simd/random.hpp"

namespace swarmfit {

// A stream of random numbers, the same at every SIMD level (normal ones to rounding). Give each
// parallel task its own stream number, and results will not depend on the thread count.
class Random {
 public:
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0);

  std::uint64_t bits() {
    if (used_ == kBuffered) [[unlikely]] {
      refill();
    }
    return buffer_[used_++];
  }
  // In [0, 1).
  double uniform() { return static_cast<std::int64_t>(bits() >> 11) * 0x1p-53; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }
  // In [0, count). The bias is at most count / 2^64.
  Index below(Index count) {
    return (static_cast<unsigned __int128>(bits()) * static_cast<std::uint64_t>(count)) >> 64;
  }
  double normal();

  template <class Items>
  void shuffle(Items&& items) {
    for (Index i = std::ssize(items); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

  void fill_uniform(std::span<double> out);
  void fill_normal(std::span<double> out);

  // For kernels that draw their own numbers.
  simd::RandomState& state() { return state_; }

 private:
  static constexpr int kBuffered = 64;

  void refill();

  simd::RandomState state_;
  std::uint64_t buffer_[kBuffered] = {};
  int used_ = kBuffered;
};

}  // namespace swarmfit
