cmake_minimum_required(VERSION 3.20)
project(courtside)

include(packaging/wheels.cmake)
find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(builtin_interfaces REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(service_msgs REQUIRED)
find_package(sensor_msgs REQUIRED)
find_package(std_msgs REQUIRED)
repair_wheel_targets()
add_tf2_msgs_to_wheels()

file(GLOB interfaces CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" msg/*.msg srv/*.srv)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces}
  DEPENDENCIES builtin_interfaces geometry_msgs sensor_msgs std_msgs)
keep_numpy_headers_private()

install(DIRECTORY config examples launch DESTINATION share/${PROJECT_NAME}
  PATTERN __pycache__ EXCLUDE)

function(install_executable name module destination)
  configure_file(src/executable.in "executables/${name}" @ONLY)
  install(PROGRAMS "${PROJECT_BINARY_DIR}/executables/${name}" DESTINATION ${destination})
endfunction()

file(GLOB nodes CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/src" src/*_node)
foreach(node IN LISTS nodes)
  install_executable(${node} ${node}.node lib/${PROJECT_NAME})
endforeach()

# Under pip, pyproject.toml installs the Python packages and the command.
if(NOT SKBUILD)
  file(GLOB libraries CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/src" src/courtside_*)
  foreach(package IN LISTS libraries nodes)
    ament_python_install_package(${package} PACKAGE_DIR src/${package})
  endforeach()
  install_executable(courtside courtside_cli.commands bin)

  find_package(launch_testing_ament_cmake QUIET)
  if(BUILD_TESTING AND launch_testing_ament_cmake_FOUND)
    find_package(ament_cmake_ros REQUIRED)
    file(GLOB launch_tests CONFIGURE_DEPENDS test/graph/*_launch_test.py)
    foreach(launch_test IN LISTS launch_tests)
      add_launch_test("${launch_test}" TIMEOUT 240
        RUNNER "${ament_cmake_ros_DIR}/run_test_isolated.py")
    endforeach()
  endif()
endif()

ament_export_dependencies(rosidl_default_runtime)
ament_package()
