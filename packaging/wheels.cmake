# Lets ament build against ROS 2 from wheels. Against a ROS distribution it changes nothing.

find_package(Python3 REQUIRED COMPONENTS Interpreter)
execute_process(
  COMMAND "${Python3_EXECUTABLE}" -c
    "import importlib.metadata as m; print(m.distribution('ros-ament-cmake').locate_file('../../..').resolve())"
  OUTPUT_VARIABLE ROS_WHEEL_PREFIX OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(ROS_WHEEL_PREFIX)
  list(PREPEND CMAKE_PREFIX_PATH "${ROS_WHEEL_PREFIX}")
  set(ENV{AMENT_PREFIX_PATH} "${ROS_WHEEL_PREFIX}")
endif()

# The wheels' Python generator targets name include folders that the wheels do not contain.
function(repair_wheel_targets)
  if(ROS_WHEEL_PREFIX)
    get_directory_property(targets IMPORTED_TARGETS)
    list(FILTER targets INCLUDE REGEX "__rosidl_generator_py$")
    set_target_properties(${targets} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "")
  endif()
endfunction()

# CMake will not export a path inside the source tree, where ./run keeps NumPy's headers.
function(keep_numpy_headers_private)
  if(SKBUILD)
    set_target_properties(${PROJECT_NAME}__rosidl_generator_py
      PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "")
  endif()
endfunction()

# A ROS distribution has the real tf2_msgs, but there is no wheel of it.
function(add_tf2_msgs_to_wheels)
  if(ROS_WHEEL_PREFIX)
    include(ExternalProject)
    set(staged "${CMAKE_CURRENT_BINARY_DIR}/tf2_msgs_install")
    ExternalProject_Add(tf2_msgs
      SOURCE_DIR "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/tf2_msgs"
      CMAKE_ARGS "-DCMAKE_INSTALL_PREFIX=${staged}" "-DPython3_EXECUTABLE=${Python3_EXECUTABLE}"
        "-DCMAKE_BUILD_TYPE=Release" "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}" -Wno-dev)
    install(DIRECTORY "${staged}/" DESTINATION . USE_SOURCE_PERMISSIONS)
  endif()
endfunction()
