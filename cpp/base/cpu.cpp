#include "base/cpu.hpp"

#ifdef __linux__
#include <sched.h>
#endif

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <thread>

#include "base/cgroup.hpp"
#include "base/error.hpp"

namespace swarmfit {
namespace {

constexpr const char* kNames[] = {"baseline", "avx2", "avx512"};

SimdLevel best_level() {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return SimdLevel::baseline;
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
                      __builtin_cpu_supports("avx512vl");
  return avx512 ? SimdLevel::avx512 : SimdLevel::avx2;
#else
  return SimdLevel::baseline;
#endif
}

}  // namespace

SimdLevel active_simd_level = best_level();

std::string active_simd_name() { return kNames[static_cast<int>(active_simd_level)]; }

std::vector<std::string> supported_simd_names() {
  return {kNames, kNames + static_cast<int>(best_level()) + 1};
}

void choose_simd_level(const std::string& name) {
  const auto names = supported_simd_names();
  const auto found = std::ranges::find(names, name);
  std::string choices;
  for (const auto& choice : names) choices += (choices.empty() ? "" : ", ") + choice;
  require(found != names.end(), "SWARMFIT_SIMD='", name,
          "' is not a level this CPU has: ", choices);
  active_simd_level = static_cast<SimdLevel>(found - names.begin());
}

int usable_cpus() {
  static const double quota = std::ceil(cgroup_cpus());
#ifdef __linux__
  if (cpu_set_t cpus; sched_getaffinity(0, sizeof cpus, &cpus) == 0) {
    return std::min<double>(CPU_COUNT(&cpus), quota);
  }
#endif
  return std::clamp<double>(std::thread::hardware_concurrency(), 1, quota);
}

int default_threads() {
  const char* text = std::getenv("OMP_NUM_THREADS");
  const long cap = text ? std::strtol(text, nullptr, 10) : 0;
  return cap > 0 ? std::min<long>(cap, usable_cpus()) : usable_cpus();
}

}  // namespace swarmfit
