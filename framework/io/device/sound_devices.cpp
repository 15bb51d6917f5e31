#include "framework/io/device/sound_devices.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <portaudio.h>

#include <algorithm>

#include "framework/base/descriptor.hpp"
#include "framework/base/text.hpp"

namespace foreflow::io {
namespace {

void say_nothing() {}

/// PortAudio is never terminated: that hangs when the sound server is frozen.
void initialise() {
  static const PaError error = [] {
    for (const char* setter :
         {"snd_lib_error_set_handler", "jack_set_error_function", "jack_set_info_function"}) {
      if (void* found = dlsym(RTLD_DEFAULT, setter)) {
        reinterpret_cast<void (*)(void (*)())>(found)(say_nothing);
      }
    }
    const Hush hush;
    return Pa_Initialize();
  }();
  if (error != paNoError) fail("cannot start the sound system: {}", Pa_GetErrorText(error));
}

std::vector<SoundDevice> matches(const std::vector<SoundDevice>& devices, const std::string& wanted,
                                 bool input) {
  std::vector<SoundDevice> partial;
  for (const SoundDevice& device : devices) {
    const bool is_default = input ? device.default_input : device.default_output;
    if (wanted.empty() ? is_default
                       : wanted == device.name || wanted == std::to_string(device.index)) {
      return {device};
    }
    if (!wanted.empty() && !parse_number(wanted) &&
        lower_case(device.name).contains(lower_case(wanted))) {
      partial.push_back(device);
    }
  }
  return partial;
}

}  // namespace

Hush::Hush() : standard_error_(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)) {
  dup2(Descriptor(open("/dev/null", O_WRONLY | O_CLOEXEC)).get(), STDERR_FILENO);
}

Hush::~Hush() {
  dup2(Descriptor(standard_error_).get(), STDERR_FILENO);
}

std::vector<SoundDevice> sound_devices() {
  initialise();
  std::vector<SoundDevice> devices;
  for (int i = 0; i < Pa_GetDeviceCount(); ++i) {
    const PaDeviceInfo& info = *Pa_GetDeviceInfo(i);
    devices.push_back({i, info.name, Pa_GetHostApiInfo(info.hostApi)->name,
                       static_cast<std::size_t>(info.maxInputChannels),
                       static_cast<std::size_t>(info.maxOutputChannels), info.defaultSampleRate,
                       i == Pa_GetDefaultInputDevice(), i == Pa_GetDefaultOutputDevice()});
  }
  return devices;
}

SoundDevice find_device(const std::string& wanted, Direction direction, std::size_t channels,
                        const Location& where) {
  const bool input = direction == Direction::input;
  const char* kind = input ? "input" : "output";
  const auto capacity = input ? &SoundDevice::inputs : &SoundDevice::outputs;
  std::vector<SoundDevice> devices = sound_devices();
  std::erase_if(devices, [&](const SoundDevice& device) { return device.*capacity == 0; });
  if (devices.empty()) {
    refuse(where, "there is no sound {} device; connect one, or start the sound server", kind);
  }
  const std::vector<SoundDevice> found = matches(devices, wanted, input);
  if (found.size() != 1) {
    std::vector<std::string> names;
    for (const SoundDevice& device : found.empty() ? devices : found) {
      names.push_back(fmt::format("{} {}", device.index, quote(device.name)));
    }
    refuse(where, "{} sound {} device matches {}; choose among {}",
           found.empty() ? "no" : "more than one", kind, quote(wanted.empty() ? "default" : wanted),
           list_of(names));
  }
  if (found[0].*capacity < channels) {
    refuse(where, "the device {} has {} {} channels, not {}; use fewer", quote(found[0].name),
           found[0].*capacity, kind, channels);
  }
  return found[0];
}

double usable_rate(const SoundDevice& device, Direction direction, std::size_t channels,
                   double rate) {
  const PaStreamParameters format{device.index, static_cast<int>(channels), paFloat32, 0.05,
                                  nullptr};
  const bool input = direction == Direction::input;
  const Hush hush;
  const PaError error =
      Pa_IsFormatSupported(input ? &format : nullptr, input ? nullptr : &format, rate);
  return error == paInvalidSampleRate ? device.usual_rate : rate;
}

}  // namespace foreflow::io
