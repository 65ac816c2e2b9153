# Lets TARGET, and whatever links it, include the headers below these folders by their paths in the
# project. Each target has an include root of its own, so including a folder that is not linked
# fails the build.
function(deoptcheck_export_headers target)
  set(root ${PROJECT_BINARY_DIR}/include/${target})
  foreach(folder ${ARGN})
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${folder})
    get_filename_component(parent ${root}/${name} DIRECTORY)
    file(MAKE_DIRECTORY ${parent})
    file(CREATE_LINK ${folder} ${root}/${name} SYMBOLIC)
  endforeach()
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${root}>)
endfunction()

# deoptcheck_library(NAME [FOLDER_GLOB...]): the static library deoptcheck_NAME, from every source
# but main.cpp below those folders, or below this one.
function(deoptcheck_library name)
  set(folders ${CMAKE_CURRENT_SOURCE_DIR})
  if(ARGN)
    file(GLOB folders CONFIGURE_DEPENDS ${ARGN})
  endif()
  list(TRANSFORM folders APPEND /*.cpp OUTPUT_VARIABLE globs)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${globs})
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(deoptcheck_${name} STATIC ${sources})
  deoptcheck_export_headers(deoptcheck_${name} ${folders})
endfunction()

# For code that mostly waits for a VM, or runs once: optimizing it would only lengthen the build.
function(deoptcheck_build_quickly)
  foreach(target ${ARGN})
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-Og>)
  endforeach()
endfunction()

# For code that shares a process with a VM. A JDK may bring a newer libstdc++ than the system's,
# and could not load it if ours had loaded the older one first.
function(deoptcheck_private_cxx_runtime target)
  if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    target_link_options(${target} PRIVATE -static-libstdc++ LINKER:--exclude-libs,libstdc++.a)
  endif()
endfunction()
