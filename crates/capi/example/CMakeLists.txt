cmake_minimum_required(VERSION 3.20)
project(example C)
find_package(hachure REQUIRED)

add_executable(example main.c)
target_link_libraries(example PRIVATE hachure::static)

hachure_add_shaders(shaders SOURCES ../../../examples/lit.hlsl EXTENSIONS spv metal OPTIONS -O)
