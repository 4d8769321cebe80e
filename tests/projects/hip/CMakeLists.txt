cmake_minimum_required(VERSION 3.20)
project(squares LANGUAGES CXX)
find_package(hip 6 REQUIRED)

add_executable(squares squares.cpp)
target_link_libraries(squares hip::device)
