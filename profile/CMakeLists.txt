find_package(ZLIB REQUIRED)
find_package(tsl-robin-map REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_builder.hpp REQUIRED)

deoptcheck_library(profile)
target_link_libraries(deoptcheck_profile PUBLIC deoptcheck_support
                      PRIVATE tsl::robin_map ZLIB::ZLIB)
target_include_directories(deoptcheck_profile SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})

# The agent links this library for the trace writer alone, and must not come to need zlib.
set_source_files_properties(trace/trace_writer.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_options(deoptcheck_profile INTERFACE LINKER:--as-needed)

# The HTML view is joined into one page, which html_writer.cpp includes as a string.
foreach(part page.html page.css chart.js page.js)
  string(MAKE_C_IDENTIFIER ${part} name)
  file(READ export/viewer/${part} ${name})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS export/viewer/${part})
endforeach()
string(CONFIGURE "${page_html}" page @ONLY)
file(CONFIGURE OUTPUT generated/viewer_page.inc CONTENT "R\"page(@page@)page\"\n" @ONLY)
target_include_directories(deoptcheck_profile PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

add_subdirectory(code)
