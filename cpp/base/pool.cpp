#include "base/pool.hpp"

#ifndef _WIN32
#include <pthread.h>
#endif

#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace swarmfit::detail {
namespace {

using namespace std::chrono_literals;

// Batches follow each other within microseconds, sooner than a sleeping thread wakes.
template <class Condition>
bool spin_until(const Condition& condition) {
  const auto deadline = std::chrono::steady_clock::now() + 200us;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::yield();
  }
  return true;
}

struct Job {
  Index count;
  void (*task)(const void*, Index);
  const void* closure;
  Call* call;
  int free_seats;
  std::atomic<Index> next = 0;
  std::atomic<int> helpers = 0;
  std::mutex error_mutex = {};
  std::exception_ptr error = {};

  template <class Action>
  void guarded(const Action& action) {
    try {
      action();
    } catch (const Cancelled&) {
      next = count;  // The interrupt that caused it is the error to report.
    } catch (...) {
      next = count;
      const std::lock_guard lock(error_mutex);
      if (!error) error = std::current_exception();
    }
  }

  void work(bool polls) {
    const ThreadState outer = std::exchange(ThreadState::current(), {call, 1, polls});
    guarded([&] {
      for (Index i = next++; i < count; i = next++) {
        checkpoint();
        task(closure, i);
      }
    });
    ThreadState::current() = outer;
  }
};

class Pool {
 public:
  void run(Job& job) {
    {
      const std::lock_guard lock(mutex_);
      grow(job.free_seats);
      open_.push_back(&job);
      ++open_count_;
    }
    posted_.notify_all();
    job.work(ThreadState::current().polls);
    {
      const std::lock_guard lock(mutex_);
      open_count_ -= std::erase(open_, &job);
    }
    const auto finished = [&] { return job.helpers == 0; };
    for (bool done = spin_until(finished); !done;) {
      job.guarded(checkpoint);
      std::unique_lock lock(mutex_);
      done = left_.wait_for(lock, 20ms, finished);
    }
  }

 private:
  void grow(int workers) {
    try {
      for (; workers_ < workers; ++workers_) std::thread([this] { serve(); }).detach();
    } catch (const std::system_error&) {
      // Out of threads: the caller works too, so the job still finishes.
    }
  }

  void serve() {
    const auto has_work = [&] { return open_count_ > 0; };
    while (true) {
      const bool seen = spin_until(has_work);
      std::unique_lock lock(mutex_);
      if (!seen) posted_.wait(lock, has_work);
      if (open_.empty()) continue;
      Job& job = *open_.front();
      ++job.helpers;
      if (--job.free_seats == 0) open_count_ -= std::erase(open_, &job);
      lock.unlock();
      job.work(false);
      lock.lock();
      open_count_ -= std::erase(open_, &job);
      --job.helpers;
      left_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable posted_;
  std::condition_variable left_;
  std::vector<Job*> open_;
  std::atomic<Index> open_count_ = 0;
  int workers_ = 0;
};

// Never destroyed: its threads outlive main, and after a fork its locks may be held by nobody.
Pool* pool = [] {
#ifndef _WIN32
  pthread_atfork(nullptr, nullptr, [] { pool = new Pool; });
#endif
  return new Pool;
}();

}  // namespace

void run_on_pool(Index count, void (*task)(const void*, Index), const void* closure) {
  const ThreadState& state = ThreadState::current();
  Job job{count, task, closure, state.call,
          static_cast<int>(std::min<Index>(state.threads, count)) - 1};
  pool->run(job);
  if (job.error) std::rethrow_exception(job.error);
  checkpoint();
}

}  // namespace swarmfit::detail
