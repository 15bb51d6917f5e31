// speexdsp RATE MICROPHONE REFERENCE CLEANED: runs speexdsp's echo canceller on bare 16-bit files,
// with a filter of 256 ms in blocks of 16 ms, and prints the nanoseconds that it takes per sample.

#include <fmt/format.h>
#include <speex/speex_echo.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <span>
#include <vector>

namespace {

using Sound = std::vector<spx_int16_t>;

Sound read_sound(const char* path) {
  Sound sound(std::filesystem::file_size(path) / sizeof(spx_int16_t));
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(sound.data()), std::ssize(std::as_bytes(std::span(sound))));
  return sound;
}

}  // namespace

int main(int count, char** words) try {
  if (count != 5) return 2;
  int rate = std::stoi(words[1]);
  const Sound microphone = read_sound(words[2]);
  Sound reference = read_sound(words[3]);
  reference.resize(microphone.size());
  Sound cleaned = microphone;

  const int block = rate * 16 / 1000;
  SpeexEchoState* state = speex_echo_state_init(block, 16 * block);
  speex_echo_ctl(state, SPEEX_ECHO_SET_SAMPLING_RATE, &rate);
  const auto start = std::chrono::steady_clock::now();
  for (std::size_t n = 0; n + block <= cleaned.size(); n += block) {
    speex_echo_cancellation(state, &microphone[n], &reference[n], &cleaned[n]);
  }
  const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
  speex_echo_state_destroy(state);

  std::ofstream(words[4], std::ios::binary)
      .write(reinterpret_cast<char*>(cleaned.data()),
             std::ssize(std::as_bytes(std::span(cleaned))));
  fmt::print("{}\n", time.count() / static_cast<double>(cleaned.size()));
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
