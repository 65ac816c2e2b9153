# scripts/check builds the program alone, so installing first builds what else it needs. This comes
# before every other install rule, and each of those that installs a built file needs its target here.
add_custom_target(installed_parts)
add_dependencies(installed_parts deoptcheck deoptcheck_embed)
install(CODE "
  execute_process(COMMAND [[${CMAKE_COMMAND}]] --build [[${PROJECT_BINARY_DIR}]] --target installed_parts
                  COMMAND_ERROR_IS_FATAL ANY)")
