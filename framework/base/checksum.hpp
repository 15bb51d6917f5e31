#pragma once

#include <cstdint>
#include <string_view>

namespace foreflow {

/// The CRC-32 of zip and PNG.
std::uint32_t checksum(std::string_view bytes);

}  // namespace foreflow
