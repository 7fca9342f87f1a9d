# A program outside samestep's tree that uses the installed flat library. docs/embedding.md says how to build it.
cmake_minimum_required(VERSION 3.25)
project(walk_through_door LANGUAGES CXX)

find_package(samestep REQUIRED)

add_executable(walk_through_door walk_through_door.cpp)
target_link_libraries(walk_through_door PRIVATE samestep::flat)
