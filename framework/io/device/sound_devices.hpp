#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "framework/base/error.hpp"

namespace foreflow::io {

enum class Direction : std::uint8_t { input, output };

struct SoundDevice {
  int index = 0;
  std::string name;
  std::string system;
  std::size_t inputs = 0;
  std::size_t outputs = 0;
  double usual_rate = 0;
  bool default_input = false;
  bool default_output = false;
};

std::vector<SoundDevice> sound_devices();

/// By index, by name or part of it, or else the default. Refuses if there is none that fits.
SoundDevice find_device(const std::string& wanted, Direction direction, std::size_t channels,
                        const Location& where);

/// `rate` if the device can work at it, or else the device's usual rate.
double usable_rate(const SoundDevice& device, Direction direction, std::size_t channels,
                   double rate);

/// While one exists, what PortAudio, ALSA and JACK print on standard error goes nowhere.
class Hush {
 public:
  Hush();
  Hush(const Hush&) = delete;
  Hush& operator=(const Hush&) = delete;
  ~Hush();

 private:
  int standard_error_;
};

}  // namespace foreflow::io
