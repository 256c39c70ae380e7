#pragma once

#include "bindings/common.hpp"
#include "steps/step.hpp"

namespace swarmfit::bindings {

Setting to_setting(const std::string& name, py::handle value);
Settings to_settings(const py::dict& values);

// Class numbers and numeric targets; either may be empty.
using TargetArrays = std::pair<Input<Index>, Input<>>;
Targets to_targets(const TargetArrays& arrays, Index rows);

}  // namespace swarmfit::bindings
