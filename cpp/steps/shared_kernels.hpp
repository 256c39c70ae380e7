#pragma once

namespace swarmfit {

// For Settings::largest_searched(): how many kernels the candidates of a search have between them,
// if each is tried with so many values of C that one decomposition should serve them all.
inline constexpr char kSharedKernels[] = "count of shared kernels";

}  // namespace swarmfit
