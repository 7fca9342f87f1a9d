samestep_layer(core ONE_UNIT PUBLIC samestep::platform)

# One rounding per operation, in every file that includes these headers: most of the arithmetic is inline.
if(MSVC)
  target_compile_options(samestep_core PUBLIC /fp:strict)
else()
  target_compile_options(samestep_core PUBLIC -ffp-contract=off -fno-math-errno)
endif()
