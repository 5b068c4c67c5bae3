version: 1
slope: {length_m: 380, steepness_deg: 11.5, bends_m: 14, seed: 2}
width_m: 34
gates: {spacing_m: 32, offset_m: 3.5, width_m: 8}
