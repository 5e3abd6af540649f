set(BATCHSCOPE_MAINTAINER "Batchscope maintainers <maintainers@batchscope.example>"
    CACHE STRING "Who answers for the Debian package")
set(share ${CMAKE_INSTALL_DATADIR})
set(doc ${share}/doc/batchscope)

find_program(GZIP gzip REQUIRED)
function(install_compressed file destination)
    cmake_path(GET file FILENAME name)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    execute_process(COMMAND ${GZIP} -9nc ${file}
        OUTPUT_FILE ${CMAKE_CURRENT_BINARY_DIR}/${name}.gz COMMAND_ERROR_IS_FATAL ANY)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.gz DESTINATION ${destination})
endfunction()

# Debian wants a changelog in its own format. The one for users is CHANGELOG.md.
string(TIMESTAMP today "%a, %d %b %Y 00:00:00 +0000" UTC)
file(CONFIGURE OUTPUT changelog CONTENT "batchscope (@PROJECT_VERSION@) stable; urgency=medium

  * Version @PROJECT_VERSION@.

 -- @BATCHSCOPE_MAINTAINER@  @today@
" @ONLY)
install_compressed(${CMAKE_CURRENT_BINARY_DIR}/changelog ${doc})
install_compressed(${CMAKE_CURRENT_SOURCE_DIR}/batchscope.1 ${CMAKE_INSTALL_MANDIR}/man1)

install(FILES batchscope.desktop DESTINATION ${share}/applications)
install(FILES org.batchscope.Batchscope.metainfo.xml DESTINATION ${share}/metainfo)
install(FILES ../resources/icons/batchscope.svg DESTINATION ${share}/icons/hicolor/scalable/apps)
install(FILES completion.bash DESTINATION ${share}/bash-completion/completions RENAME batchscope)
install(FILES batchscope.service DESTINATION lib/systemd/user)
install(DIRECTORY exporter rbac DESTINATION ${share}/batchscope)
install(FILES copyright ../README.md ../CHANGELOG.md DESTINATION ${doc})
install(DIRECTORY ../docs DESTINATION ${doc})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME batchscope)
set(CPACK_PACKAGE_CONTACT ${BATCHSCOPE_MAINTAINER})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "dashboard for Kubernetes batch and GPU clusters")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Batchscope says why a job waits and when it will start, why one failed, and
what a drain or a change of quota would do. It shows real node and GPU load,
which Kueue integrations are used, and who used the GPUs. It installs nothing
in a cluster, and keeps credentials in the keychain.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded at run time, so dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "qt6-qpa-plugins, libqt6sql6-sqlite, libsecret-1-0, ca-certificates, fonts-inter, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS gnome-keyring)
include(CPack)
