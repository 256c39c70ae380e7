#include "bindings/common.hpp"

PYBIND11_MODULE(_core, module) {
  using namespace swarmfit::bindings;
  register_base(module);
  register_swarm(module.def_submodule("swarm"));
}
