add_executable(fuzzer fuzzer.cpp)
target_link_libraries(fuzzer PRIVATE batchscope_models)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
# Beside the tests, the fuzzer is there only to be linted. Without them it needs just a few of their fixtures.
if(NOT BUILD_TESTING)
    find_package(Qt6 REQUIRED COMPONENTS Test)
    set(fixtures builtcluster draobjects failingjobs fakeserver objects pki playedcluster restlesscluster testing
        testserver waitingcluster)
    list(TRANSFORM fixtures REPLACE "(.+)" "../fixtures/\\1.cpp")
    file(GLOB subjects CONFIGURE_DEPENDS *subjects.cpp)
    target_sources(fuzzer PRIVATE ${subjects} ${fixtures})
    set_target_properties(fuzzer PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    target_link_libraries(fuzzer PRIVATE Qt6::Test Qt6::Widgets PkgConfig::httplib)
endif()
