#pragma once

#include <atomic>
#include <chrono>
#include <exception>
#include <functional>

namespace swarmfit {

// Unwinds the other threads of a Call whose own thread was interrupted.
struct Cancelled : std::exception {};

class Call;

// What the current thread is working for.
struct ThreadState {
  Call* call = nullptr;
  int threads = 1;
  bool polls = false;

  static ThreadState& current();
};

// One entry into the core: how many threads it may use, and how it notices an interrupt.
// It applies to the constructing thread while it lives, and to the tasks which that thread starts.
class Call {
 public:
  // `poll` runs now and then on the constructing thread, and throws to end the call.
  Call(int threads, std::function<void()> poll);
  ~Call();
  Call(const Call&) = delete;

 private:
  friend void checkpoint();

  std::function<void()> poll_;
  std::chrono::steady_clock::time_point next_poll_;
  std::atomic<bool> cancelled_ = false;
  ThreadState outer_;
};

// Throws if the call was interrupted. It costs a clock read: place it between units of work.
void checkpoint();

}  // namespace swarmfit
