cmake_minimum_required(VERSION 4.4)
project(smoother CXX)
find_package(foreflow 0.2 REQUIRED)

# foreflow --plugin libsmoother.so compare speech.wav --with smoother
add_library(smoother MODULE smoother.cpp)
target_link_libraries(smoother PRIVATE foreflow::core)
