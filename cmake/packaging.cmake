include(GNUInstallDirs)
set(packaging ${PROJECT_SOURCE_DIR}/config/packaging)

# The server hands out the command that it finds beside itself, so they share a folder.
install(TARGETS benchwarmer benchwarmer-server)
install(FILES ${packaging}/benchwarmer.service DESTINATION lib/systemd/system)
install(FILES ${packaging}/completion.bash RENAME benchwarmer
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${packaging}/completion.zsh RENAME _benchwarmer
        DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
install(FILES ${packaging}/benchwarmer.env DESTINATION ${CMAKE_INSTALL_DATADIR}/benchwarmer)
install(DIRECTORY workflows runner DESTINATION ${CMAKE_INSTALL_DATADIR}/benchwarmer
        FILES_MATCHING PATTERN *.yml PATTERN *.sh REGEX "/runner/[a-z_]+$" EXCLUDE)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE RENAME copyright DESTINATION ${CMAKE_INSTALL_DOCDIR})

foreach(program benchwarmer benchwarmer-server)
  set(page ${PROJECT_BINARY_DIR}/${program}.1.gz)
  install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
    [[${PROJECT_SOURCE_DIR}/scripts/manual-page.sh]] [[$<TARGET_FILE:${program}>]] [[${page}]])")
  install(FILES ${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Benchwarmer contributors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "tells Lean 4 projects what each change costs")
set(CPACK_PACKAGE_DESCRIPTION "The benchwarmer command, and the server behind the GitHub App.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, git, passwd")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${packaging}/postinst ${packaging}/prerm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
