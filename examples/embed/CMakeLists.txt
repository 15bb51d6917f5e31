cmake_minimum_required(VERSION 4.4)
project(embed CXX)

# cmake -DFOREFLOW_GIT_URL=... builds foreflow along with this project.
if(FOREFLOW_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(foreflow GIT_REPOSITORY ${FOREFLOW_GIT_URL} GIT_TAG main EXCLUDE_FROM_ALL)
  FetchContent_MakeAvailable(foreflow)
else()
  find_package(foreflow 0.2 REQUIRED)
endif()

add_executable(embed embed.cpp)
target_link_libraries(embed PRIVATE foreflow::core)
