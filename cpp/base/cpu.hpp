#pragma once

#include <string>
#include <vector>

namespace swarmfit {

// "baseline" is SSE2 on x86-64 and NEON on Arm.
enum class SimdLevel { baseline, avx2, avx512 };

// The level in use: the best that the CPU has, unless choose_simd_level() lowered it.
extern SimdLevel active_simd_level;

std::string active_simd_name();
std::vector<std::string> supported_simd_names();
void choose_simd_level(const std::string& name);

// The CPUs that this process may run on.
int usable_cpus();
// The same, capped by OMP_NUM_THREADS, which joblib and Dask set in their workers.
int default_threads();

}  // namespace swarmfit
