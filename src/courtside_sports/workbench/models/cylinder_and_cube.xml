<!-- A cylinder for two hands, and a cube for one. -->
<mujoco model="cylinder and cube">
  <default>
    <geom density="150" condim="6" friction="1 0.02 0.005"/>
  </default>
  <worldbody>
    <body name="cylinder" pos="-0.14 0.42 0.071" euler="90 0 0">
      <freejoint/>
      <geom type="cylinder" size="0.07 0.18" rgba="0.95 0.45 0.1 1"/>
      <site name="handle at the top" pos="0 0 0.195"/>
      <site name="handle at the bottom" pos="0 0 -0.195"/>
    </body>
    <body name="cube" pos="-0.08 -0.7 0.081" euler="0 0 20">
      <freejoint/>
      <geom type="box" size="0.08 0.08 0.08" rgba="0.65 0.3 0.85 1"/>
      <site name="handle of the cube" pos="0 0 0.095"/>
    </body>
  </worldbody>
</mujoco>
