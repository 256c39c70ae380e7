#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <span>

#include "base/call.hpp"
#include "base/error.hpp"
#include "base/matrix.hpp"

namespace swarmfit::bindings {

namespace py = pybind11;
using namespace py::literals;

void register_base(py::module_ module);
void register_swarm(py::module_ module);
void register_swarm_objectives(py::module_ module);
void register_batch(py::module_ module);
void register_pareto(py::module_ module);
void register_steps(py::module_ module);
void register_spectra(py::module_ module);
void register_enose(py::module_ module);
void register_grnn(py::module_ module);
void register_rnn(py::module_ module);
void register_drift(py::module_ module);
void register_search(py::module_ module);
void register_formats(py::module_ module);

// An argument as a contiguous array of T, copied only if it is not one already.
template <class T = double>
using Input = py::array_t<T, py::array::c_style | py::array::forcecast>;

template <class T>
View<const T> view_of(const Input<T>& array, const char* name) {
  require(array.ndim() == 2, name, " must have 2 dimensions, got ", array.ndim());
  return {array.data(), array.shape(0), array.shape(1)};
}

template <class T>
std::span<const T> span_of(const Input<T>& array, const char* name) {
  require(array.ndim() == 1, name, " must have 1 dimension, got ", array.ndim());
  return {array.data(), static_cast<std::size_t>(array.size())};
}

// Hands the memory to NumPy without a copy.
template <class T>
py::array_t<T> to_numpy(Array<T>&& array) {
  const View<T> view = array.release();
  constexpr Index kItem = sizeof(T);
  return {{view.rows, view.cols},
          {view.stride * kItem, kItem},
          view.data,
          view.data ? py::capsule(view.data, deallocate) : py::handle()};
}

template <class Values>
py::array_t<typename Values::value_type> copy_to_numpy(const Values& values) {
  return py::array_t<typename Values::value_type>(std::ssize(values), values.data());
}

// Runs `work` without the GIL, on up to `threads` threads, watching for Ctrl-C.
template <class Work>
auto run_native(int threads, const Work& work) {
  const py::gil_scoped_release released;
  const Call call(threads, [] {
    const py::gil_scoped_acquire held;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  });
  return work();
}

}  // namespace swarmfit::bindings
