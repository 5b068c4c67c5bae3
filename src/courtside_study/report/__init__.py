"""A study's analysis as one page. Only this part needs SciPy and Matplotlib."""
