#pragma once

#include <sndfile.h>

#include <functional>
#include <memory>
#include <mutex>
#include <string>

namespace foreflow::io {

using SndfileHandle = std::unique_ptr<SNDFILE, int (*)(SNDFILE*)>;

/// Null if `open` fails, with libsndfile's reason in `problem`.
inline SndfileHandle open_sndfile(const std::function<SNDFILE*()>& open, std::string& problem) {
  static std::mutex mutex;  // The reason is kept in a global.
  const std::scoped_lock lock(mutex);
  SndfileHandle file(open(), sf_close);
  if (!file) problem = sf_strerror(nullptr);
  return file;
}

}  // namespace foreflow::io
