#include "apps/jobs/input.hpp"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <ranges>

#include "framework/base/descriptor.hpp"
#include "framework/base/text.hpp"
#include "framework/io/sound_signature.hpp"

namespace foreflow::jobs {
namespace {

/// The first bytes of a file, or those that have reached a pipe. They stay in it.
std::string peek(int descriptor) {
  std::string start(io::mpeg_run_size, '\0');
  std::array<int, 2> ends{};
  ssize_t count = pread(descriptor, start.data(), start.size(), 0);
  if (count < 0 && pipe2(ends.data(), O_CLOEXEC) == 0) {
    const Descriptor reading(ends[0]);
    const Descriptor writing(ends[1]);
    if (tee(descriptor, writing.get(), start.size(), 0) > 0) {
      count = read(reading.get(), start.data(), start.size());
    }
  }
  start.resize(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
  return start;
}

bool is_a_line_of_text(std::string_view bytes) {
  return bytes.find_first_of("\r\n") != std::string::npos &&
         bytes.find_first_of(std::string_view("\0\xFF", 2)) == std::string::npos;
}

bool starts_with_sound(int descriptor) {
  // A pipe may need a moment to bring enough to tell by.
  constexpr int most_waits = 2000 / patience_ms;
  bool may_grow = lseek(descriptor, 0, SEEK_CUR) < 0;
  for (int waits = 0;; ++waits) {
    const std::string start = peek(descriptor);
    if (io::begins_as_sound(start)) return true;
    if (!may_grow || start.empty() || start.size() == io::mpeg_run_size ||
        is_a_line_of_text(start)) {
      return false;
    }
    may_grow = !ready(descriptor, POLLHUP) && waits < most_waits;
  }
}

bool holds_audio(const std::string& input) {
  if (names_audio(input)) return true;
  std::error_code ignored;
  // Opening a named pipe just to look would end its writer.
  if (std::filesystem::is_fifo(input, ignored) && !input.starts_with("/dev/")) return false;
  return starts_with_sound(
      input == "-" ? STDIN_FILENO : Descriptor(open(input.c_str(), O_RDONLY | O_CLOEXEC)).get());
}

}  // namespace

bool names_audio(const std::string& path) {
  static constexpr std::array extensions{".wav", ".flac", ".ogg",  ".oga", ".opus",
                                         ".mp3", ".aif",  ".aiff", ".au",  ".caf",
                                         ".w64", ".rf64", ".m4a",  ".aac", ".wma"};
  return std::ranges::find(extensions,
                           lower_case(std::filesystem::path(path).extension().string())) !=
         extensions.end();
}

Value source_for(const std::string& input, const InputOptions& options) {
  Value source = Value::map();
  const auto set = [&](const std::string& key, const std::string& text) {
    if (!text.empty()) source.set(key, {text, {"--" + key}});
  };
  const auto as_typed = [](const std::string& text) {
    return Value(text.starts_with('$') ? "$" + text : text);
  };
  set("rate", options.rate);
  if (input == "mic" || input.starts_with("mic:")) {
    source.set("type", "microphone");
    if (input != "mic") source.set("device", as_typed(input.substr(4)));
    return source;
  }
  source.set("path", as_typed(input));
  if (holds_audio(input)) {
    source.set("type", "audio_in");
    set("channel", options.channel);
    return source;
  }
  source.set("type", "csv_in");
  set("separator", options.separator);
  set("decimal", options.decimal);
  set("time", options.time);
  set("odd_rows", options.odd_rows);
  for (const auto& [key, texts] : {std::pair("column", &options.columns),
                                   {"where", &options.conditions},
                                   {"missing", &options.missing}}) {
    const std::vector list(std::from_range, *texts | std::views::transform(as_typed));
    if (!list.empty()) source.set(key, Value::list(list));
  }
  return source;
}

}  // namespace foreflow::jobs
