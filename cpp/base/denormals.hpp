#pragma once

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace swarmfit {

// Treats subnormal numbers as zero on this thread while it lives: x86 is very slow on them, and
// decaying kernels and gradients are full of them. Put it inside a task, not around a parallel_for.
class FlushDenormals {
#ifdef __x86_64__
 public:
  FlushDenormals() : saved_(_mm_getcsr()) { _mm_setcsr(saved_ | kFlushResults | kFlushInputs); }
  ~FlushDenormals() { _mm_setcsr(saved_); }
  FlushDenormals(const FlushDenormals&) = delete;

 private:
  static constexpr unsigned kFlushResults = 0x8000;
  static constexpr unsigned kFlushInputs = 0x0040;
  unsigned saved_;
#else
 public:
  FlushDenormals() {}
#endif
};

}  // namespace swarmfit
