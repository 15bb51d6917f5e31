cmake_minimum_required(VERSION 4.4)
project(own_node CXX)
find_package(foreflow 0.2 REQUIRED)

# Linking a node's file is all that it takes to use its type.
add_executable(own_node main.cpp ../plugin/smoother.cpp)
target_link_libraries(own_node PRIVATE foreflow::foreflow)
