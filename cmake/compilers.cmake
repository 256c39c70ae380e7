# Stops a build that cannot succeed at once, and says what to use.
set(found "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} (${CMAKE_CXX_COMPILER})")

# The kernels use GCC's vector types and builtins, and 128-bit integers. Clang has these too, but
# with Microsoft's runtime it lacks the library behind them.
if(NOT CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang" OR CMAKE_CXX_SIMULATE_ID STREQUAL "MSVC")
  message(FATAL_ERROR "swarmfit cannot be built with ${found}. It needs GCC or Clang. On Windows "
                      "that is MinGW-w64's g++, not Visual Studio or clang-cl. Name the compiler "
                      "in the environment variable CXX; docs/install.md has the steps.")
endif()
if(NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  message(FATAL_ERROR "swarmfit needs a 64-bit compiler and Python, but ${found} is not 64-bit.")
endif()

set(oldest_GNU 12)
set(oldest_Clang 19)
set(oldest "${oldest_${CMAKE_CXX_COMPILER_ID}}")
if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS oldest)
  message(WARNING "${found} is older than any compiler that swarmfit has been built with. If the "
                  "build fails, name version ${oldest} or newer in the environment variable CXX.")
endif()
