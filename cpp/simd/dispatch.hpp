// Each source in this folder is compiled once per instruction set and defines one table of
// function pointers in namespace swarmfit::simd::SWARMFIT_LEVEL. Its header names the table with
// SWARMFIT_KERNEL_TABLE(Type, name); callers then write simd::name().kernel(...).
#pragma once

#include "base/cpu.hpp"

// clang-format off
#ifdef __x86_64__
#define SWARMFIT_KERNEL_TABLE(Type, name)                                   \
  namespace baseline { extern const Type name##_table; }                    \
  namespace avx2 { extern const Type name##_table; }                        \
  namespace avx512 { extern const Type name##_table; }                      \
  inline const Type& name() {                                               \
    return active_simd_level == SimdLevel::avx512 ? avx512::name##_table    \
           : active_simd_level == SimdLevel::avx2 ? avx2::name##_table      \
                                                  : baseline::name##_table; \
  }
#else
#define SWARMFIT_KERNEL_TABLE(Type, name)                \
  namespace baseline { extern const Type name##_table; } \
  inline const Type& name() { return baseline::name##_table; }
#endif
// clang-format on
