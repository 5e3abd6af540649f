batchscope_library(batchscope_widgets)
file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*)
qt_add_resources(batchscope_widgets icons
    PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons})
target_link_libraries(batchscope_widgets PUBLIC batchscope_models Qt6::Widgets PRIVATE Qt6::Charts Qt6::Svg)
