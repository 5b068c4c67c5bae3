<!-- A crank and rocker. Pivot to pivot: crank 0.12 m, coupler 0.50 m, rocker 0.316 m, ground 0.40 m
     along and 0.18 m down. The cube is for a second user. -->
<mujoco model="four-bar linkage">
  <default>
    <joint axis="1 0 0" damping="0.01" armature="0.0005"/>
    <geom density="700"/>
    <default class="link">
      <!-- Links pass each other, and meet everything else. -->
      <geom type="capsule" size="0.016" contype="0"/>
    </default>
    <default class="pin">
      <geom type="cylinder" size="0.024" rgba="0.85 0.87 0.9 1" contype="0" conaffinity="0" mass="0"/>
    </default>
    <default class="frame">
      <geom type="box" rgba="0.3 0.34 0.42 1" contype="0"/>
    </default>
  </default>
  <worldbody>
    <geom class="frame" pos="-0.02 0.16 0.01" size="0.07 0.29 0.01"/>
    <geom class="frame" pos="0.01 0.36 0.17" size="0.012 0.025 0.17"/>
    <geom class="frame" pos="0.01 -0.04 0.08" size="0.012 0.025 0.08"/>
    <geom class="pin" fromto="-0.09 0.36 0.34 0.03 0.36 0.34"/>
    <geom class="pin" fromto="-0.05 -0.04 0.16 0.03 -0.04 0.16"/>
    <body name="crank" pos="-0.07 0.36 0.34">
      <joint name="crank" frictionloss="0.6" solreffriction="0.004 1" solimpfriction="0.999 0.999 0.001"/>
      <geom class="link" fromto="0 0 0 0 0 0.2" rgba="0.95 0.45 0.1 1"/>
      <geom class="link" fromto="0 0 0.2 -0.1 0 0.2" size="0.011" rgba="0.2 0.2 0.22 1"/>
      <site name="handle" pos="-0.1 0 0.2"/>
      <body name="coupler" pos="0.036 0 0.12">
        <joint name="coupler"/>
        <geom class="link" fromto="0 0 0 0 -0.5 0" rgba="0.2 0.75 0.35 1"/>
        <geom class="pin" fromto="-0.055 0 0 0.02 0 0"/>
        <geom class="pin" fromto="-0.055 -0.5 0 0.02 -0.5 0"/>
        <site name="coupler end" pos="0 -0.5 0"/>
      </body>
    </body>
    <body name="rocker" pos="-0.034 -0.04 0.16">
      <joint name="rocker"/>
      <geom class="link" fromto="-0.036 0 0 -0.036 -0.1 0.3" rgba="0.2 0.45 0.95 1"/>
      <site name="rocker end" pos="0 -0.1 0.3"/>
    </body>
    <body name="cube" pos="-0.08 -0.7 0.081" euler="0 0 20">
      <freejoint/>
      <geom type="box" size="0.08 0.08 0.08" density="150" rgba="0.65 0.3 0.85 1"/>
      <site name="handle of the cube" pos="0 0 0.095"/>
    </body>
  </worldbody>
  <equality>
    <connect site1="coupler end" site2="rocker end" solref="0.004 1" solimp="0.9999 0.9999 0.001"/>
  </equality>
</mujoco>
