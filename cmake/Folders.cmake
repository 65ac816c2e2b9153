# Lets TARGET, and whatever links it, include this folder's headers as "FOLDER/name.h". Each folder
# has an include root of its own, so including a folder that is not linked fails the build.
function(deoptcheck_export_headers target scope)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  set(root ${PROJECT_BINARY_DIR}/include/${folder})
  file(MAKE_DIRECTORY ${root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${folder} SYMBOLIC)
  target_include_directories(${target} ${scope} $<BUILD_INTERFACE:${root}>)
endfunction()

# Makes the static library deoptcheck_FOLDER from every source below this folder, except main.cpp.
function(deoptcheck_folder_library)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(deoptcheck_${folder} STATIC ${sources})
  deoptcheck_export_headers(deoptcheck_${folder} PUBLIC)
endfunction()

# For code that shares a process with a VM. A JDK may bring a newer libstdc++ than the system's,
# and could not load it if ours had loaded the older one first.
function(deoptcheck_private_cxx_runtime target)
  if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    target_link_options(${target} PRIVATE -static-libstdc++ LINKER:--exclude-libs,libstdc++.a)
  endif()
endfunction()
