#include "apps/cli/command.hpp"
#include "apps/cli/ending.hpp"
#include "apps/cli/files.hpp"
#include "apps/cli/printing.hpp"
#include "apps/cli/terminal.hpp"
#include "apps/jobs/compression.hpp"
#include "framework/graph/files.hpp"
#include "framework/io/destination.hpp"

namespace foreflow::cli {
namespace {

using Job = lossless::Outcome (*)(const std::string&, const std::string&, const lossless::Options&);

std::string sizes_of(const lossless::Outcome& outcome) {
  const double bits =
      8 * static_cast<double>(outcome.compressed_bytes) / static_cast<double>(outcome.samples);
  return fmt::format("{} samples in {} bytes: {} bits a sample", outcome.samples,
                     outcome.compressed_bytes, fixed(bits, 3));
}

void run_codec(Job job, lossless::Options options, const Arguments& arguments) {
  if (const auto to = Destination(arguments.output).descriptor; to && isatty(*to) != 0) {
    refuse({"-o"}, "the output is not text, so it cannot go to a terminal; name a file");
  }
  StatusLines status;
  options.threads = arguments.run.threads;
  options.flags = &Ending::get().flags();
  options.transaction = Ending::get().transaction();
  options.progress = [&, shown = Clock::now()](const lossless::Outcome& so_far,
                                               std::optional<double> fraction) mutable {
    if (Clock::now() < shown + std::chrono::milliseconds(100)) return;
    shown = Clock::now();
    fraction ? status.show_progress(*fraction) : status.show(sizes_of(so_far) + "\n");
  };
  try {
    const lossless::Outcome outcome = job(arguments.inputs.front(), arguments.output, options);
    status.show("");
    warn(outcome.warnings);
    print(sizes_of(outcome) + "\n", takes_stdout(all_files(arguments)));
  } catch (const OutputClosed&) {
    return;  // Its reader has had enough.
  }
}

void compress(const Arguments& arguments) {
  if (jobs::names_audio(arguments.output))
    refuse({"-o"}, "'{}' is the name of a sound file; end it in .ffl", arguments.output);
  const lossless::Options options =
      arguments.with.empty() ? lossless::Options() : jobs::compression_with(arguments.with.front());
  if (is_stream(arguments.inputs.front())) Ending::get().keep_results();
  run_codec(lossless::compress, options, arguments);
}

void decompress(const Arguments& arguments) {
  run_codec(lossless::decompress, {}, arguments);
}

const Command compress_command{
    "compress",
    Section::jobs,
    compress,
    "Make a sound file smaller, and lose nothing",
    "foreflow compress take.wav -o take.ffl\n  arecord -f cd | foreflow compress - -o live.ffl\n  "
    "foreflow compress take.wav -o quick.ffl --with speech_fast",
    [](Options& o, Arguments& a) {
      o.add("input", a.inputs, "INPUT", "WAV, FLAC or other integer PCM, or -", Times::once);
      o.add("-o,--output", a.output, "FILE", "The compressed file, or -", Times::once);
      o.predictors(Times::at_most_once);
      o.threads();
    }};

const Command decompress_command{
    "decompress",
    Section::jobs,
    decompress,
    "Restore what compress was given",
    "foreflow decompress take.ffl -o take.wav\n  foreflow decompress take.ffl -o - | aplay",
    [](Options& o, Arguments& a) {
      o.add("input", a.inputs, "FILE", "A file from compress, or -", Times::once);
      o.add("-o,--output", a.output, "OUTPUT", "WAV, or FLAC, AIFF or AU by its extension; or -",
            Times::once);
      o.threads();
    }};

}  // namespace
}  // namespace foreflow::cli
