# Only the parsers' own files, so that the fuzz preset builds in a minute.
set(sources
    kubeconfig/context kubeconfig/entries kubeconfig/kubeconfig kubeconfig/writer metrics/exposition
    support/clock support/files support/format support/gzip support/quantity support/text support/yaml support/yamlparser)
list(TRANSFORM sources REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/models/\\1.cpp")
add_library(batchscope_parsers STATIC ${sources})
target_link_libraries(batchscope_parsers PUBLIC batchscope_options Qt6::Core tl::expected yaml-cpp ZLIB::ZLIB)
target_compile_definitions(batchscope_parsers PRIVATE BATCHSCOPE_VERSION="fuzz")

add_custom_target(fuzzers)
foreach(subject exposition quantity kubeconfig)
    add_executable(fuzz_${subject} fuzzer.cpp)
    target_compile_definitions(fuzz_${subject} PRIVATE PROPERTY=${subject}Holds)
    target_link_libraries(fuzz_${subject} PRIVATE batchscope_parsers)
    target_link_options(fuzz_${subject} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${subject})
endforeach()
