version: 1
route: [[0, 0], [62, 0], [86, 34], [150, 34]]
width_m: 9
