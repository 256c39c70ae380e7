#include "base/memory.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#endif

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "base/cgroup.hpp"
#include "base/error.hpp"

namespace swarmfit {
namespace {

// Asking the system costs more than it protects below this size.
constexpr double kCheckedBytes = 64 << 20;
constexpr std::size_t kStep = 512;

#if defined(_WIN32) || defined(__SANITIZE_ADDRESS__)
// MinGW may free a thread's variables before it runs their destructors, and a sanitizer has to see
// every block come and go.
void* take_block(std::size_t steps) { return std::malloc(steps * kStep); }
void give_block(void* block, std::size_t) { std::free(block); }
#else
// A search makes and drops the same small matrices again and again, in sizes for which malloc has
// no fast path. Each thread keeps a few blocks of each size.
class SpareBlocks {
 public:
  ~SpareBlocks() {
    for (Shelf& shelf : shelves_) {
      while (shelf.count > 0) std::free(shelf.blocks[--shelf.count]);
      shelf.room = 0;
    }
  }
  void* take(std::size_t steps) {
    if (steps >= kSizes || shelves_[steps].count == 0) return std::malloc(steps * kStep);
    return shelves_[steps].blocks[--shelves_[steps].count];
  }
  void give(void* block, std::size_t steps) {
    if (steps >= kSizes || shelves_[steps].count == shelves_[steps].room) return std::free(block);
    shelves_[steps].blocks[shelves_[steps].count++] = block;
  }

 private:
  static constexpr std::size_t kSizes = 48;
  struct Shelf {
    int count = 0, room = 6;
    void* blocks[6] = {};
  };
  std::array<Shelf, kSizes> shelves_;
};

thread_local SpareBlocks spare_blocks;

void* take_block(std::size_t steps) { return spare_blocks.take(steps); }
void give_block(void* block, std::size_t steps) { spare_blocks.give(block, steps); }
#endif

// Stands just before the memory that is handed out.
struct Header {
  void* block;
  std::size_t steps;
};

double gigabytes(double bytes) { return std::round(bytes / 1e7) / 100; }

}  // namespace

double available_memory() {
#ifdef _WIN32
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  GlobalMemoryStatusEx(&status);
  return std::min(status.ullAvailPhys, status.ullAvailPageFile);
#else
  const double page = sysconf(_SC_PAGESIZE);
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  return std::min({page * sysconf(_SC_PHYS_PAGES),
                   1024 * read_number("/proc/meminfo", "MemAvailable:", INFINITY), cgroup_memory(),
                   address_space.rlim_cur - 1024 * read_number("/proc/self/status", "VmSize:", 0)});
#endif
}

void* allocate(std::ptrdiff_t rows, std::ptrdiff_t cols, std::size_t item_size) {
  const double wanted = static_cast<double>(rows) * cols * item_size;
  if (wanted > kCheckedBytes) {
    if (const double available = available_memory(); wanted > available) {
      throw OutOfMemory(join("a ", rows, " x ", cols, " matrix needs ", gigabytes(wanted),
                             " GB of memory, but only ", gigabytes(available), " GB is available"));
    }
  }
  // Aligned by hand: glibc's aligned_alloc is slow and fragments the heap.
  const std::size_t bytes = static_cast<std::size_t>(wanted) + kCacheLine;
  const std::size_t steps = (bytes + kStep - 1) / kStep;
  void* block = take_block(steps);
  if (!block) throw std::bad_alloc();
  const auto address = reinterpret_cast<std::uintptr_t>(block);
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePageBytes = 4 << 20;
  if (bytes >= kHugePageBytes) {
    madvise(reinterpret_cast<void*>((address + 4095) / 4096 * 4096), bytes - 4096, MADV_HUGEPAGE);
  }
#endif
  auto* aligned = reinterpret_cast<Header*>((address + kCacheLine) / kCacheLine * kCacheLine);
  aligned[-1] = {block, steps};
  return aligned;
}

void deallocate(void* memory) {
  if (!memory) return;
  const Header header = static_cast<Header*>(memory)[-1];
  give_block(header.block, header.steps);
}

}  // namespace swarmfit
