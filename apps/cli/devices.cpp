#include "apps/cli/command.hpp"
#include "apps/cli/printing.hpp"
#include "framework/io/device/sound_devices.hpp"

namespace foreflow::cli {
namespace {

void devices(const Arguments& /*arguments*/) {
  Table rows{{"index", "name", "system", "default for", "inputs", "outputs", "rate"}};
  for (const io::SoundDevice& device : io::sound_devices()) {
    const std::string role =
        std::string(device.default_input ? "input " : "") + (device.default_output ? "output" : "");
    rows.push_back({std::to_string(device.index), device.name, device.system, role,
                    std::to_string(device.inputs), std::to_string(device.outputs),
                    fixed(device.usual_rate, 0)});
  }
  print(rows.size() == 1 ? "There are no sound devices.\n" : aligned(rows, 4));
}

const Command devices_command{"devices",
                              Section::reference,
                              devices,
                              "List the sound devices",
                              "foreflow devices",
                              [](Options& /*o*/, Arguments& /*a*/) {}};

}  // namespace
}  // namespace foreflow::cli
