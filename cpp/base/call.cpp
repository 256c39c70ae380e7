#include "base/call.hpp"

#include <algorithm>
#include <utility>

namespace swarmfit {

using Clock = std::chrono::steady_clock;
constexpr auto kPollInterval = std::chrono::milliseconds(50);

ThreadState& ThreadState::current() {
  thread_local ThreadState state;
  return state;
}

Call::Call(int threads, std::function<void()> poll)
    : poll_(std::move(poll)),
      next_poll_(Clock::now() + kPollInterval),
      outer_(std::exchange(ThreadState::current(), {this, std::max(threads, 1), true})) {}

Call::~Call() { ThreadState::current() = outer_; }

void checkpoint() {
  const ThreadState& state = ThreadState::current();
  Call* call = state.call;
  if (!call) return;
  if (call->cancelled_.load(std::memory_order_relaxed)) throw Cancelled();
  if (!state.polls || Clock::now() < call->next_poll_) return;
  try {
    call->poll_();
  } catch (...) {
    call->cancelled_ = true;
    throw;
  }
  call->next_poll_ = Clock::now() + kPollInterval;
}

}  // namespace swarmfit
