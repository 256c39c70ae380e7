#include "bindings/common.hpp"
#include "swarm/objective.hpp"

namespace swarmfit::bindings {

void register_swarm(py::module_ module) { py::classh<Objective>(module, "Objective"); }

}  // namespace swarmfit::bindings
