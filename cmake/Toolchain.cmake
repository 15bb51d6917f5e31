# Cross compilers come later than native ones, so they may be a release behind.
set(oldest_GNU 16)
if(CMAKE_CROSSCOMPILING)
  set(oldest_GNU 15)
endif()
set(oldest_Clang 22)
if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS "${oldest_${CMAKE_CXX_COMPILER_ID}}")
  message(FATAL_ERROR "foreflow needs GCC ${oldest_GNU} or Clang ${oldest_Clang}, but ${CMAKE_CXX_COMPILER} is "
    "version ${CMAKE_CXX_COMPILER_VERSION}. Set CXX to a newer compiler, and start from an empty build folder.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)  # there are none, and the scan reads every source again
