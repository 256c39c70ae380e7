#include "bindings/common.hpp"

PYBIND11_MODULE(_core, module) {
  using namespace swarmfit::bindings;
  // Modules built with one pybind11 share their translators, and some turn every exception into a
  // RuntimeError. A module's own comes first.
  pybind11::register_local_exception_translator(pybind11::detail::translate_exception);
  register_base(module);
  register_swarm(module.def_submodule("swarm"));
  register_batch(module.def_submodule("batch"));
  register_pareto(module.def_submodule("pareto"));
  register_steps(module.def_submodule("steps"));
  register_spectra(module.def_submodule("spectra"));
  register_enose(module.def_submodule("enose"));
  register_grnn(module.def_submodule("grnn"));
  register_rnn(module.def_submodule("rnn"));
  register_drift(module.def_submodule("drift"));
  register_search(module.def_submodule("search"));
  register_formats(module.def_submodule("formats"));
}
