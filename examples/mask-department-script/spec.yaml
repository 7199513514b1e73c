# The job of ../mask-department, by script. All else keeps its bytes, 20.0 included.
pipeline:
  - [script, mask.rhai]
