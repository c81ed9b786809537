# bin/drip finds DuckDB in ../lib/drip. A wheel has the same layout, under the Python environment's prefix.
if(SKBUILD)
  set(program_folder ${SKBUILD_SCRIPTS_DIR})
  set(prefix ${SKBUILD_DATA_DIR}/)
else()
  set(program_folder bin)
endif()

# Otherwise CMake pads the built program's path with empty entries, and each means the current folder.
set_target_properties(drip PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/drip" BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS drip DESTINATION ${program_folder})

# mimalloc, DuckDB and the libraries that came with it each go under the name that it is asked for by.
install(CODE "set(from \"${DRIP_ENGINE_LIBS}\")\nset(prefix \"${prefix}\")")
install(CODE [[
  if(NOT prefix)
    set(prefix ${CMAKE_INSTALL_PREFIX})
  endif()
  file(REAL_PATH ${from} from)
  file(GET_RUNTIME_DEPENDENCIES LIBRARIES ${from}/libduckdb.so RESOLVED_DEPENDENCIES_VAR needed
       CONFLICTING_DEPENDENCIES_PREFIX ignored POST_INCLUDE_REGEXES "^${from}/" POST_EXCLUDE_REGEXES ".")
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES $<TARGET_FILE:drip> RESOLVED_DEPENDENCIES_VAR allocator
       PRE_INCLUDE_REGEXES mimalloc PRE_EXCLUDE_REGEXES ".")
  foreach(library ${allocator} ${from}/libduckdb.so ${needed})
    get_filename_component(name ${library} NAME)
    file(REAL_PATH ${library} file)
    file(INSTALL ${file} DESTINATION ${prefix}/lib/drip RENAME ${name} USE_SOURCE_PERMISSIONS)
  endforeach()
]])

install(FILES assets/completion/bash DESTINATION ${prefix}share/bash-completion/completions RENAME drip)
install(FILES assets/completion/zsh DESTINATION ${prefix}share/zsh/site-functions RENAME _drip)
