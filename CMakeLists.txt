cmake_minimum_required(VERSION 3.26)
project(swarmfit LANGUAGES CXX)

include(cmake/compilers.cmake)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
# Link-time optimisation could move AVX code into functions that older CPUs run.
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)

option(SWARMFIT_NATIVE_TESTS "Build tests/native; outside pip, in place of the Python module" OFF)
set(SWARMFIT_SANITIZE "" CACHE STRING "Passed to -fsanitize, such as address,undefined or thread")

find_package(Python REQUIRED COMPONENTS Interpreter)
find_package(Threads REQUIRED)

execute_process(
  COMMAND "${Python_EXECUTABLE}" -c
          "from importlib.util import find_spec; print(find_spec('pythran').submodule_search_locations[0])"
  OUTPUT_VARIABLE pythran_folder OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_path(xsimd_folder xsimd/xsimd.hpp HINTS "${pythran_folder}" NO_CACHE REQUIRED)

include_directories(cpp)
add_compile_options(-Wall -Wextra -Wno-psabi -fno-math-errno)
if(WIN32)
  # The module then needs no DLL of the compiler's.
  add_link_options(-static)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC on Windows keeps AVX registers on a stack that it has not aligned for them (bug 54412).
    add_compile_options(-Wa,-muse-unaligned-vector-move)
  endif()
endif()
if(SWARMFIT_SANITIZE)
  add_compile_options(-fsanitize=${SWARMFIT_SANITIZE} -fno-sanitize-recover=all -O1 -g1)
  add_link_options(-fsanitize=${SWARMFIT_SANITIZE})
  # These would keep the unrolled kernels' tiles out of registers, and take minutes a file to compile.
  set(kernel_exemptions -fno-sanitize-address-use-after-scope
                        -fno-sanitize=null,alignment,object-size,pointer-overflow,vptr)
endif()

# Reading the libraries' headers is half of a clean build. A compiler cache works better without.
if(CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
endif()
set(common_headers <algorithm> <array> <atomic> <chrono> <cmath> <functional> <map> <memory> <mutex>
                   <numeric> <optional> <span> <sstream> <string> <variant> <vector>)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS cpp/*.cpp)
list(FILTER core_sources EXCLUDE REGEX "/cpp/(simd|bindings)/[^/]*$")
add_library(core OBJECT ${core_sources})
target_precompile_headers(core PRIVATE ${common_headers})

file(GLOB simd_sources CONFIGURE_DEPENDS cpp/simd/*.cpp)
macro(add_simd_level level)
  add_library(simd_${level} OBJECT ${simd_sources})
  target_include_directories(simd_${level} SYSTEM PRIVATE "${xsimd_folder}")
  target_compile_definitions(simd_${level} PRIVATE SWARMFIT_LEVEL=${level})
  target_compile_options(simd_${level} PRIVATE ${ARGN} ${kernel_exemptions})
  target_precompile_headers(simd_${level} PRIVATE cpp/simd/vector.hpp)
  list(APPEND simd_levels simd_${level})
endmacro()

add_simd_level(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_simd_level(avx2 -mavx2 -mfma)
  add_simd_level(avx512 -mavx2 -mfma -mavx512f -mavx512cd -mavx512dq -mavx512bw -mavx512vl)
  # GCC 12 warns about its own AVX-512 headers, and a pragma does not survive their precompilation.
  target_compile_options(simd_avx512 PRIVATE
    $<$<CXX_COMPILER_ID:GNU>:-Wno-uninitialized -Wno-maybe-uninitialized>)
endif()

# The linker keeps the first copy of an inline function, so levels go from oldest to newest.
function(link_core target)
  target_link_libraries(${target} PRIVATE core ${simd_levels} Threads::Threads)
endfunction()

if(SWARMFIT_NATIVE_TESTS)
  add_subdirectory(tests/native)
  if(NOT SKBUILD)
    return()
  endif()
endif()

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)
file(GLOB binding_sources CONFIGURE_DEPENDS cpp/bindings/*.cpp)
pybind11_add_module(_core ${binding_sources})
target_compile_options(_core PRIVATE -Os)
target_precompile_headers(_core PRIVATE ${common_headers} cpp/bindings/common.hpp)
link_core(_core)
install(TARGETS _core DESTINATION swarmfit)
