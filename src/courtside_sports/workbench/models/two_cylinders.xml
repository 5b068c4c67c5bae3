<!-- A cylinder for each of two users, with a handle at each end. -->
<mujoco model="two cylinders">
  <default>
    <geom type="cylinder" size="0.07 0.18" density="150" condim="6" friction="1 0.02 0.005"/>
  </default>
  <worldbody>
    <body name="orange cylinder" pos="-0.14 0.42 0.071" euler="90 0 0">
      <freejoint/>
      <geom rgba="0.95 0.45 0.1 1"/>
      <site name="handle 1" pos="0 0 0.195"/>
      <site name="handle 2" pos="0 0 -0.195"/>
    </body>
    <body name="green cylinder" pos="-0.14 -0.62 0.071" euler="90 0 0">
      <freejoint/>
      <geom rgba="0.2 0.75 0.35 1"/>
      <site name="handle 3" pos="0 0 0.195"/>
      <site name="handle 4" pos="0 0 -0.195"/>
    </body>
  </worldbody>
</mujoco>
