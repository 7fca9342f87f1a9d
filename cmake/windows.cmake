# What every target needs on Windows.

# windows.h would define min and max, and the C runtime calls standard functions unsafe.
add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS)

# The limits on the depth of trees and of JSON count on the 8 MiB of stack that a thread has on Linux.
set(stack_bytes 8388608)

if(MSVC)
  # A unit of many files has more sections than an ordinary object file can hold.
  add_compile_options(/bigobj /permissive-)
  add_link_options($<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:/STACK:${stack_bytes}>)
else()
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wa,-mbig-obj>)
  # Static, so that the program runs where MinGW's libraries are not installed.
  add_link_options(-static LINKER:--stack,${stack_bytes})
endif()
