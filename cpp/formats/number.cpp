#include "formats/number.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <string>

namespace swarmfit::detail {

double rounded(const char* first, const char* last, std::int64_t exponent) {
  // Without a decimal mark, the text means the same in every locale.
  constexpr std::size_t kRoomForExponent = 24;
  char small[64];
  const std::size_t size = last - first + kRoomForExponent;
  std::string large(size > sizeof small ? size : 0, '\0');
  char* const text = large.empty() ? small : large.data();
  char* end = std::copy_if(first, last, text, is_digit);
  *end++ = 'e';
  end = std::to_chars(end, text + size, exponent).ptr;
  *end = '\0';
  // It is several times faster than strtod, but Apple's library lacks it for doubles.
#ifdef __cpp_lib_to_chars
  if (double value; std::from_chars(text, end, value).ec == std::errc{}) return value;
#endif
  return std::strtod(text, nullptr);
}

}  // namespace swarmfit::detail
