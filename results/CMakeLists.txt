deoptcheck_library(results)
target_link_libraries(deoptcheck_results PUBLIC deoptcheck_support
                      PRIVATE nlohmann_json::nlohmann_json)
deoptcheck_build_quickly(deoptcheck_results)

# The HTML report is joined into one page, which html_report.cpp includes as a string.
foreach(part report.html report.css report.js)
  string(MAKE_C_IDENTIFIER ${part} name)
  file(READ formats/page/${part} ${name})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS formats/page/${part})
endforeach()
string(CONFIGURE "${report_html}" page @ONLY)
file(CONFIGURE OUTPUT generated/report_page.inc CONTENT "R\"page(@page@)page\"\n" @ONLY)
target_include_directories(deoptcheck_results PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
