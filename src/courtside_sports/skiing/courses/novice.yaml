version: 1
slope: {length_m: 380, steepness_deg: 11.5, bends_m: 14, seed: 2}
width_m: 34
gates: {spacing_m: 32, offset_m: 4.5, width_m: 7}
