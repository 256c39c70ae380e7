#pragma once

#include <cstddef>
#include <new>
#include <string>

namespace swarmfit {

inline constexpr std::size_t kCacheLine = 64;

class OutOfMemory : public std::bad_alloc {
 public:
  explicit OutOfMemory(std::string message) : message_(std::move(message)) {}
  const char* what() const noexcept override { return message_.c_str(); }

 private:
  std::string message_;
};

// Bytes this process could still take: the least that the machine, cgroup and rlimit allow.
double available_memory();

// Uninitialised memory on a cache line. A size that cannot fit is refused with OutOfMemory,
// since the system would grant it and then kill the process.
void* allocate(std::ptrdiff_t rows, std::ptrdiff_t cols, std::size_t item_size);
void deallocate(void* memory);

}  // namespace swarmfit
