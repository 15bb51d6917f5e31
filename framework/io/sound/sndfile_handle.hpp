#pragma once

#include <fcntl.h>
#include <sndfile.h>

#include <memory>
#include <mutex>
#include <string>

namespace foreflow::io {

using SndfileHandle = std::unique_ptr<SNDFILE, int (*)(SNDFILE*)>;

/// Null if it fails, with libsndfile's reason in `problem`. `descriptor` stays the caller's.
inline SndfileHandle open_sndfile(int descriptor, int mode, SF_INFO& info, std::string& problem) {
  static std::mutex mutex;  // The reason is kept in a global.
  const std::scoped_lock lock(mutex);
  // It gets a copy, because on failure it closes the descriptor even when told not to.
  SndfileHandle file(sf_open_fd(fcntl(descriptor, F_DUPFD_CLOEXEC, 0), mode, &info, SF_TRUE),
                     sf_close);
  if (!file) problem = sf_strerror(nullptr);
  return file;
}

}  // namespace foreflow::io
