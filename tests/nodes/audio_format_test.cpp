#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "framework/io/frame_reader.hpp"
#include "framework/io/sound/pcm_header.hpp"
#include "tests/support/catch.hpp"

using namespace foreflow;

TEST_CASE("A WAV header is valid on both sides of 4 GiB") {
  const std::uint64_t bytes =
      GENERATE(as<std::uint64_t>(), 1000, 0x7FFFF000, 0xFFFFFF00, 0xFFFFFFF0, 5'000'000'000);
  const auto path =
      std::filesystem::temp_directory_path() / fmt::format("foreflow-test-{}.wav", getpid());
  const std::string header(io::PcmHeader({".wav", io::Encoding::s16, 2, 48000}, bytes).bytes());
  std::ofstream(path, std::ios::binary) << header;
  std::filesystem::resize_file(path, header.size() + bytes);  // sparse
  const auto reader = io::open_audio(path, {});
  std::filesystem::remove(path);
  CHECK(reader->frames == bytes / 4);
  CHECK(header.substr(0, 4) == (bytes > 0xFFFFFF00 ? "RF64" : "RIFF"));
}
