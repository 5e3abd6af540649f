find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # The base folder lets checkouts share a cache; the sloppiness is what precompiled headers need.
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env
        CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
        CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
        ${CCACHE})
endif()

# What every target of ours is compiled with.
add_library(batchscope_options INTERFACE)
target_include_directories(batchscope_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(batchscope_options INTERFACE QT_NO_URL_CAST_FROM_STRING)
target_compile_options(batchscope_options INTERFACE
    -Wall -Wextra
    # A designated initializer leaves fields at their defaults on purpose.
    -Wno-missing-field-initializers
    # GCC 12 takes moving an empty std::optional or std::variant for a use of its contents.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>
    $<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>)

# What the source gets on top of that, and the tests do not.
add_library(batchscope_strict INTERFACE)
target_compile_definitions(batchscope_strict INTERFACE QT_NO_CAST_FROM_ASCII QT_NO_CAST_TO_ASCII)
target_compile_options(batchscope_strict INTERFACE -Wconversion)

set(BATCHSCOPE_COMMON_HEADERS
    <QtCore> <algorithm> <chrono> <functional> <memory> <optional> <ranges> <vector> <tl/expected.hpp>)

# batchscope_library(NAME): a static library of every source file in and below the current folder.
#
# Each folder is compiled as one unit, which spares most of the time that templates take. So two files of one
# folder cannot use the same private name. A subfolder belongs to its parent's unit.
function(batchscope_library name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp *.h)
    list(REMOVE_ITEM sources commands/main.cpp)
    add_library(${name} STATIC ${sources})
    target_link_libraries(${name} PUBLIC batchscope_options PRIVATE batchscope_strict)
    batchscope_compile_by_folder(${name} ${sources})
endfunction()

function(batchscope_compile_by_folder target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
        UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
    foreach(source IN LISTS ARGN)
        set(unit top)
        if(source MATCHES "^([a-z]+)/")
            set(unit ${CMAKE_MATCH_1})
        endif()
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${unit})
    endforeach()
endfunction()
