# Programs that run the core without Python: under ThreadSanitizer, and on emulated CPUs.
foreach(program pool_stress kernel_digest)
  add_executable(${program} ${program}.cpp)
  link_core(${program})
endforeach()
