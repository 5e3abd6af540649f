batchscope_library(batchscope_app)
target_link_libraries(batchscope_app PUBLIC batchscope_widgets)
target_precompile_headers(batchscope_app PRIVATE ${BATCHSCOPE_COMMON_HEADERS} <QtWidgets>)

add_executable(batchscope main.cpp)
target_link_libraries(batchscope PRIVATE batchscope_app batchscope_strict)
install(TARGETS batchscope)
