cmake_minimum_required(VERSION 3.22)
project(dripstone VERSION 0.2.0 LANGUAGES C)

set(DRIP_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")
set(DRIP_ENGINE_LIBS "${PROJECT_SOURCE_DIR}/.deps/engines/lib" CACHE PATH "The folder of libraries loaded at run time")
option(DRIP_TESTS "Build the unit tests" ON)

set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_C_FLAGS_RELEASE "-O2 -flto=auto")
add_compile_definitions(_GNU_SOURCE PCRE2_CODE_UNIT_WIDTH=8)
add_compile_options(-Wall -Wextra -Wshadow -Wformat=2 -Wno-format-nonliteral -Wstrict-prototypes -Wmissing-prototypes
                    -Wno-missing-field-initializers)
# A newer compiler's warnings must not stop a user's install.
add_compile_options($<$<NOT:$<CONFIG:Release>>:-Werror>)
if(DRIP_SANITIZE)
  add_compile_options(-fsanitize=${DRIP_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  # The sanitizers' own libraries load libstdc++, and it must be the one that DuckDB came with.
  add_link_options(-fsanitize=${DRIP_SANITIZE} LINKER:--disable-new-dtags,-rpath,${DRIP_ENGINE_LIBS})
endif()

# pip comes straight here, not through the Makefile.
if(SKBUILD)
  execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/setup build COMMAND_ERROR_IS_FATAL ANY)
endif()

include(cmake/embed.cmake)
include(cmake/libraries.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
list(FILTER sources EXCLUDE REGEX "/src/cli/main\\.c$")
embed_folders(embedded_files macros assets)

add_library(dripstone STATIC ${sources} ${embedded_files})
target_include_directories(dripstone PUBLIC src)
target_compile_definitions(dripstone PUBLIC DRIP_VERSION="${PROJECT_VERSION}")
target_link_libraries(dripstone PUBLIC ${DRIP_LIBRARIES})

add_executable(drip src/cli/main.c)
target_link_libraries(drip PRIVATE dripstone)
# DuckDB allocates through the program's malloc too, and spends a tenth less time on small statements with this one.
if(NOT DRIP_SANITIZE)
  find_library(LIBRARY_mimalloc mimalloc REQUIRED)
  # To link-time optimization malloc is built in, so the library would look unused.
  target_link_libraries(drip PRIVATE -Wl,--push-state,--no-as-needed ${LIBRARY_mimalloc} -Wl,--pop-state)
endif()
include(cmake/install.cmake)

# drip looks for its engine libraries in lib/ beside itself.
file(CREATE_LINK ${DRIP_ENGINE_LIBS} ${PROJECT_BINARY_DIR}/lib SYMBOLIC)

if(DRIP_TESTS)
  enable_testing()
  add_subdirectory(tests/unit)
endif()
