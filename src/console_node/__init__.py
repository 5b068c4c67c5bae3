"""The operator's page, and the study that is run from it. It idles until a browser asks."""
