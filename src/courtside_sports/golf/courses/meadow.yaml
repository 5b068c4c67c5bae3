# Three holes in made-up parkland. Places are metres east and north of the first tee.
version: 1
holes:
  - par: 4
    line: [[0, 0], [215, 6], [335, 42]]
    bunkers: [{at: [228, -19], radius_m: 7}, {at: [316, 52], radius_m: 5}, {at: [331, 24], radius_m: 5.5}]
  - par: 3
    line: [[372, 95], [350, 232]]
    green_radius_m: 12
    bunkers: [{at: [337, 218], radius_m: 5}, {at: [368, 228], radius_m: 4.5}]
  - par: 5
    line: [[305, 270], [80, 235], [-60, 170], [-125, 110]]
    green_radius_m: 14
    bunkers: [{at: [70, 261], radius_m: 8}, {at: [-44, 147], radius_m: 6}, {at: [-123, 131], radius_m: 5}]
