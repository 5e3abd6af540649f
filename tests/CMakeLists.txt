find_package(Qt6 REQUIRED COMPONENTS Test)
if(NOT BATCHSCOPE_DBUS)
    message(FATAL_ERROR "The tests need D-Bus. Add -DBUILD_TESTING=OFF to build without it.")
endif()

# Qt defines each test's folders as macros, which would cost it the shared header and the compiler cache.
get_target_property(definitions Qt6::Test INTERFACE_COMPILE_DEFINITIONS)
list(FILTER definitions EXCLUDE REGEX "QT_TESTCASE")
set_target_properties(Qt6::Test PROPERTIES INTERFACE_COMPILE_DEFINITIONS "${definitions}")
# Tests spend their time in the libraries, and compile several times faster so.
add_compile_options(-O0)

file(GLOB fixtures CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} fixtures/*.cpp fixtures/*.h)
add_library(batchscope_fixtures STATIC ${fixtures})
batchscope_compile_by_folder(batchscope_fixtures ${fixtures})
target_link_libraries(batchscope_fixtures PUBLIC batchscope_app Qt6::DBus Qt6::Test PkgConfig::httplib)
target_precompile_headers(batchscope_fixtures PRIVATE ${BATCHSCOPE_COMMON_HEADERS} <QtNetwork> <QtWidgets> <QtTest>)

# clang-tidy needs the .moc files that tests include.
add_custom_target(generated_sources)

function(batchscope_test_program name source)
    add_executable(${name} ${ARGN} ${source})
    target_link_libraries(${name} PRIVATE batchscope_fixtures)
    target_precompile_headers(${name} REUSE_FROM batchscope_fixtures)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    add_dependencies(${name} batchscope)
    add_dependencies(generated_sources ${name}_autogen)
endfunction()

set(isolated ${CMAKE_CURRENT_SOURCE_DIR}/cluster/isolated)

# Every tst_NAME.cpp is a test, named after its folder and NAME. Qt 6.4's moc cannot read a raw string
# with an odd number of quotes in it; the sign is a missing vtable.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} tst_*.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM program)
    string(REGEX REPLACE "tst_(.*)\\.cpp" "\\1" name ${source})
    batchscope_test_program(${program} ${source})
    set(launcher)
    if(name MATCHES "^cluster/")
        set(launcher ${isolated})
    endif()
    add_test(NAME ${name} COMMAND ${launcher} $<TARGET_FILE:${program}> WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
endforeach()
target_link_libraries(tst_plots PRIVATE Qt6::Svg)
target_link_libraries(tst_manual PRIVATE batchscope_manual)
file(GLOB subjects CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} fuzz/*subjects.cpp)
add_library(batchscope_fuzz_subjects OBJECT ${subjects})
batchscope_compile_by_folder(batchscope_fuzz_subjects ${subjects})
target_link_libraries(batchscope_fuzz_subjects PRIVATE batchscope_fixtures)
target_link_libraries(tst_properties PRIVATE batchscope_fuzz_subjects)

add_test(NAME layout/includes COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/layout/includes.py)

batchscope_test_program(simulatedcluster bench/simulatedcluster.cpp EXCLUDE_FROM_ALL)
set(commands)
file(GLOB sources CONFIGURE_DEPENDS bench/bench_*.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM program)
    batchscope_test_program(${program} ${source} EXCLUDE_FROM_ALL)
    add_dependencies(${program} simulatedcluster)
    # The offscreen platform's warnings would otherwise use up the lines that the results need.
    list(APPEND commands COMMAND
        ${CMAKE_COMMAND} -E env QTEST_FUNCTION_TIMEOUT=7200000 ${isolated} $<TARGET_FILE:${program}> -maxwarnings 0)
endforeach()
target_sources(bench_backlog PRIVATE bench/backlogcluster.cpp bench/downloads.cpp)
target_sources(bench_large PRIVATE bench/downloads.cpp)
# It makes a month of rows, which would take hours without optimization.
target_sources(bench_past PRIVATE bench/busymonth.cpp)
set_source_files_properties(bench/busymonth.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
add_custom_target(benchmarks ${commands} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} USES_TERMINAL)
