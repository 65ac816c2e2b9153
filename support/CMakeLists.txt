deoptcheck_library(support)
target_link_libraries(deoptcheck_support PUBLIC Threads::Threads)
target_include_directories(deoptcheck_support SYSTEM PRIVATE ${UTF8CPP_INCLUDE_DIR})
# xxHash cannot be compiled with -Og.
target_compile_options(deoptcheck_support PRIVATE -O2)

# The shared libfmt would bring the system's libstdc++ into the VM's process. As headers alone it
# costs every file seconds, so the version whose needs are known is compiled once.
if(fmt_VERSION_MAJOR EQUAL 9)
  set_source_files_properties(fmt_library.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  get_target_property(fmt_headers fmt::fmt INTERFACE_INCLUDE_DIRECTORIES)
  target_include_directories(deoptcheck_support SYSTEM PUBLIC ${fmt_headers})
else()
  target_link_libraries(deoptcheck_support PUBLIC fmt::fmt-header-only)
endif()
