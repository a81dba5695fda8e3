name: textdet2
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - detectron2=0.6=cpu*
  - py-opencv=*=headless*
  - onnxruntime=*=*cpu
  - onnx
  - onnxscript
  - timm
  - safetensors
  - shapely
  - pyclipper
  - scikit-image
  - scipy
  - rapidfuzz
  - pillow
  - tqdm
  - pybind11
  - pip
  - pytest
  - ruff
  - mypy
