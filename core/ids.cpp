#include "core/ids.hpp"

namespace samestep {

std::string to_hex(std::uint32_t value, int digits) {
  std::string text = "0x";
  for (int shift = 4 * (digits - 1); shift >= 0; shift -= 4) text += "0123456789ABCDEF"[(value >> shift) & 0xFU];
  return text;
}

}  // namespace samestep
