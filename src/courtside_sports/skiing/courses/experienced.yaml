version: 1
slope: {length_m: 700, steepness_deg: 17, bends_m: 26, seed: 5}
width_m: 28
checkpoints: 3
gates: {spacing_m: 33, offset_m: 4, width_m: 6}
