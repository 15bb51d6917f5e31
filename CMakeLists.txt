cmake_minimum_required(VERSION 3.22)

file(STRINGS framework/base/version.hpp version_line REGEX "version = ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(foreflow VERSION ${version} LANGUAGES CXX
        DESCRIPTION "Dataflow framework for streaming adaptive prediction")

option(FOREFLOW_PROGRAM "Build the foreflow program" ${PROJECT_IS_TOP_LEVEL})
option(FOREFLOW_PYTHON "Build the Python module" OFF)
option(FOREFLOW_DEVELOPER "Build the tests and benchmarks" OFF)
option(FOREFLOW_WERROR "Treat warnings as errors" OFF)
option(FOREFLOW_FUZZ "Build the libFuzzer targets (clang only)" OFF)
set(FOREFLOW_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/CompilerOptions.cmake)
include(cmake/Embed.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS framework/*.cpp nodes/*.cpp apps/jobs/*.cpp)
add_library(foreflow SHARED ${sources})
add_library(foreflow::foreflow ALIAS foreflow)
set_target_properties(foreflow PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(foreflow PUBLIC cxx_std_20)
target_include_directories(foreflow PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/foreflow>)
target_link_libraries(foreflow
  PUBLIC fmt::fmt
  PRIVATE Boost::headers Eigen3::Eigen hwy::hwy nlohmann_json::nlohmann_json yaml-cpp
          PkgConfig::audio ${LIBCSV} Threads::Threads ${CMAKE_DL_LIBS})
# Whatever does arithmetic on every sample.
file(GLOB hot_sources CONFIGURE_DEPENDS
  framework/simd/*.cpp framework/learn/*.cpp framework/io/encoding.cpp nodes/*/*_model.cpp nodes/math/*.cpp)
set_source_files_properties(${hot_sources} PROPERTIES COMPILE_OPTIONS "${hot_options}" SKIP_PRECOMPILE_HEADERS ON)
target_precompile_headers(foreflow PRIVATE ${common_headers})
target_compile_definitions(foreflow PRIVATE ${highway_targets})

file(GLOB library_graphs CONFIGURE_DEPENDS graphs/library/*.yaml)
foreflow_embed(foreflow library_graphs ${library_graphs})

if(FOREFLOW_PROGRAM)
  add_subdirectory(apps/web)
  add_subdirectory(apps/cli)
endif()
if(FOREFLOW_PYTHON)
  add_subdirectory(apps/python)
endif()
if(FOREFLOW_DEVELOPER)
  add_subdirectory(benchmarks)
  add_subdirectory(tests)
endif()
include(cmake/Install.cmake)
