batchscope_library(batchscope_models)

qt_add_resources(batchscope_models catalogue
    PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
    FILES ${PROJECT_SOURCE_DIR}/resources/frameworks.yaml ${PROJECT_SOURCE_DIR}/resources/log-patterns.yaml
        ${PROJECT_SOURCE_DIR}/resources/demo-stuck-jobs.yaml ${PROJECT_SOURCE_DIR}/resources/demo-devices.yaml
        ${PROJECT_SOURCE_DIR}/resources/gpu-exporters.yaml)

target_link_libraries(batchscope_models
    PUBLIC Qt6::Core Qt6::Concurrent Qt6::Network Qt6::Sql Qt6::WebSockets tl::expected
    PRIVATE Qt6Keychain::Qt6Keychain OpenSSL::Crypto simdjson::simdjson yaml-cpp ZLIB::ZLIB
        PkgConfig::httplib PkgConfig::prometheus PkgConfig::zstd)
if(BATCHSCOPE_DBUS)
    target_link_libraries(batchscope_models PRIVATE Qt6::DBus)
    target_compile_definitions(batchscope_models PRIVATE BATCHSCOPE_HAS_DBUS)
endif()
target_include_directories(batchscope_models SYSTEM PUBLIC ${PROTOZERO_INCLUDE_DIR})
target_compile_definitions(batchscope_models PRIVATE BATCHSCOPE_VERSION="${PROJECT_VERSION}")
target_precompile_headers(batchscope_models PRIVATE ${BATCHSCOPE_COMMON_HEADERS} <QtNetwork>)
