version: 1
slope: {length_m: 1150, steepness_deg: 22, bends_m: 40, seed: 8}
width_m: 22
checkpoints: 4
gates: {spacing_m: 40, offset_m: 4.5, width_m: 4.5}
