#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

namespace swarmfit {

template <class... Parts>
std::string join(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

// Refuses bad input. The message should name the argument and quote its value.
template <class... Parts>
void require(bool condition, const Parts&... message) {
  if (!condition) [[unlikely]] {
    throw std::invalid_argument(join(message...));
  }
}

// The arithmetic broke down for these settings. A search scores this worst and goes on.
struct NumericalFailure : std::domain_error {
  using std::domain_error::domain_error;
};

}  // namespace swarmfit
