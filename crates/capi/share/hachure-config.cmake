# Targets: hachure::shared and hachure::static, the C library; hachure::command.
get_filename_component(_hachure_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if(NOT TARGET hachure::command)
  add_executable(hachure::command IMPORTED)
  add_library(hachure::shared SHARED IMPORTED)
  add_library(hachure::static STATIC IMPORTED)
  set_target_properties(hachure::command PROPERTIES IMPORTED_LOCATION "${_hachure_prefix}/bin/hachure")
  set_target_properties(hachure::shared PROPERTIES
    IMPORTED_LOCATION "${_hachure_prefix}/lib/libhachure_c.so"
    IMPORTED_NO_SONAME TRUE)
  set_target_properties(hachure::static PROPERTIES
    IMPORTED_LOCATION "${_hachure_prefix}/lib/libhachure_c.a"
    INTERFACE_LINK_LIBRARIES "m;pthread;dl")
  set_target_properties(hachure::shared hachure::static PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${_hachure_prefix}/include")
endif()

# hachure_add_shaders(<target> SOURCES <file>... [EXTENSIONS <extension>...] [OPTIONS <option>...])
#
# Adds a target that compiles each source to <build folder>/<target>.shaders/<file name>.<extension>, by default
# `spv`, and again whenever a file that it includes changes.
function(hachure_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 shaders "" "" "SOURCES;EXTENSIONS;OPTIONS")
  if(NOT shaders_EXTENSIONS)
    set(shaders_EXTENSIONS spv)
  endif()
  set(directory "${CMAKE_CURRENT_BINARY_DIR}/${target}.shaders")
  file(MAKE_DIRECTORY "${directory}")
  set(all "")
  foreach(source IN LISTS shaders_SOURCES)
    get_filename_component(path "${source}" ABSOLUTE)
    get_filename_component(name "${source}" NAME)
    list(TRANSFORM shaders_EXTENSIONS PREPEND "${directory}/${name}." OUTPUT_VARIABLE outputs)
    list(TRANSFORM outputs PREPEND "--output=" OUTPUT_VARIABLE flags)
    add_custom_command(
      OUTPUT ${outputs}
      COMMAND hachure::command "${path}" ${shaders_OPTIONS} ${flags} --depfile "${directory}/${name}.d"
      DEPENDS "${path}"
      DEPFILE "${directory}/${name}.d"
      VERBATIM)
    list(APPEND all ${outputs})
  endforeach()
  add_custom_target(${target} ALL DEPENDS ${all})
endfunction()
