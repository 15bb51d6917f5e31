// Preloaded, this gives PortAudio's devices the faults of real ones, as the environment asks.
//   ONLY_RATE      the one rate that they accept
//   RATE_FACTOR    they run so much faster than was asked, and say so
//   SPEAKER_SPEED  the speaker's clock runs so much faster, and it does not know

#include <dlfcn.h>
#include <portaudio.h>

#include <cstdlib>

namespace {

double setting(const char* name, double otherwise) {
  const char* text = secure_getenv(name);
  return text ? std::strtod(text, nullptr) : otherwise;
}

template <class Function>
Function* original(Function& /*replacement*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

PaStream* speaker = nullptr;

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
PaError Pa_IsFormatSupported(const PaStreamParameters* in, const PaStreamParameters* out,
                             double rate) {
  if (rate != setting("ONLY_RATE", rate)) return paInvalidSampleRate;
  return original(Pa_IsFormatSupported, __func__)(in, out, rate);
}

PaError Pa_OpenStream(PaStream** stream, const PaStreamParameters* in,
                      const PaStreamParameters* out, double rate, unsigned long period,
                      PaStreamFlags flags, PaStreamCallback* callback, void* data) {
  rate *= setting("RATE_FACTOR", 1) * (out ? setting("SPEAKER_SPEED", 1) : 1);
  const PaError error =
      original(Pa_OpenStream, __func__)(stream, in, out, rate, period, flags, callback, data);
  if (out) speaker = *stream;
  return error;
}

const PaStreamInfo* Pa_GetStreamInfo(PaStream* stream) {
  static PaStreamInfo info;
  info = *original(Pa_GetStreamInfo, __func__)(stream);
  if (stream == speaker) info.sampleRate /= setting("SPEAKER_SPEED", 1);
  return &info;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
