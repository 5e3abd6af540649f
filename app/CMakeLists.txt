batchscope_library(batchscope_app)
target_link_libraries(batchscope_app PUBLIC batchscope_widgets)

# The manual is linked only into the programs that show it, so that a change to a page does not relink every test.
file(GLOB_RECURSE manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*)
add_library(batchscope_manual OBJECT)
target_link_libraries(batchscope_manual PRIVATE Qt6::Core)
qt_add_resources(batchscope_manual manual PREFIX /manual BASE ${PROJECT_SOURCE_DIR}
    FILES ${manual} ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md)

add_executable(batchscope commands/main.cpp)
target_link_libraries(batchscope PRIVATE batchscope_app batchscope_manual batchscope_strict)
install(TARGETS batchscope)
