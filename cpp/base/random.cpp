#include "base/random.hpp"

#include <cmath>

#include "simd/gaussian.hpp"

namespace swarmfit {
namespace {

std::uint64_t split_mix(std::uint64_t& counter) {
  std::uint64_t z = counter += 0x9E3779B97F4A7C15;
  z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
  z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
  return z ^ (z >> 31);
}

}  // namespace

Random::Random(std::uint64_t seed, std::uint64_t stream) {
  // Mixed twice, so that neighbouring seeds and streams start far apart.
  std::uint64_t key = split_mix(seed) ^ stream;
  std::uint64_t counter = split_mix(key);
  for (auto& lanes : state_.words) {
    for (std::uint64_t& word : lanes) word = split_mix(counter);
  }
}

void Random::refill() {
  simd::random().fill_bits(state_, buffer_, kBuffered);
  used_ = 0;
}

// Marsaglia's polar method.
double Random::normal() {
  while (true) {
    const double x = uniform(-1, 1);
    const double y = uniform(-1, 1);
    const double radius = x * x + y * y;
    if (radius > 0 && radius < 1) return x * std::sqrt(-2 * std::log(radius) / radius);
  }
}

void Random::fill_uniform(std::span<double> out) {
  const Index whole = std::ssize(out) / simd::kRandomBlock * simd::kRandomBlock;
  simd::random().fill_uniform(state_, out.data(), whole);
  for (double& value : out.subspan(whole)) value = uniform();
}

void Random::fill_normal(std::span<double> out) {
  simd::gaussian().fill_normal(state_, out.data(), std::ssize(out));
}

}  // namespace swarmfit
