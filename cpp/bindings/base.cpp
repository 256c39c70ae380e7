#include <cstdlib>

#include "base/cgroup.hpp"
#include "base/cpu.hpp"
#include "base/memory.hpp"
#include "bindings/common.hpp"

namespace swarmfit::bindings {

void register_base(py::module_ module) {
  if (const char* level = std::getenv("SWARMFIT_SIMD"); level && *level) choose_simd_level(level);
  module.attr("compiler") = __VERSION__;
  module.def("usable_cpus", usable_cpus);
  module.def("cgroup_cpus", cgroup_cpus);
  module.def("cgroup_memory", cgroup_memory);
  module.def("available_memory", available_memory);
  module.def("default_threads", default_threads);
  module.def("simd_level", active_simd_name);
  module.def("simd_levels", supported_simd_names);
}

}  // namespace swarmfit::bindings
